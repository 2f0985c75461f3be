"""Fitting the bidding to the score, and the chance of the manche to that bidding, by turns.

The fitted values rank the hands for each call. The score only moves the point in that ranking where no
turns into yes, and that leaning is found by best response on one pool of played deals. It answers people, who
now and then forget the score. The chance of the manche is that between players who never do.
"""

import itertools
from collections.abc import Callable

import numpy as np

from manille.engine.bidding.bidders import SITUATIONS, FittedBidder, situation, soft_chances
from manille.engine.bidding.manche import ENDINGS, WINS, Manche, bands, ends_after, results
from manille.engine.bidding.styles import FORGOTTEN_SHARE
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import drawn, random_bits, shuffled
from manille.engine.play.referee import played_out
from manille.engine.runner import in_order
from manille.game.auction import PASS, Auction
from manille.game.cards import CONTRACTS, NO_TRUMP, SUITS
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.kernels.bidding.thresholds import A_LINE, LINES, PASSING, STEPS, CallGains, PlayedDeals, weigh_calls

DEALS_A_CHUNK = 16384
_STEPS_A_POINT = 4
# The value of a call that the rules don't allow.
_NEVER = -8 * STEPS
_SWEEPS, _RESPONSES_A_SWEEP, _DAMPING = 4, 4, 0.5
# A leaning is taken only as far as its gain exceeds this many standard errors.
_CAUTION = 1.0
_STATES_A_SIDE = 5
_DRAW_ITERATIONS = 40


def _played_chunk(rules: Rules, player: CardPlayer, bidder: FittedBidder, rng: np.random.Generator) -> PlayedDeals:
    """Deal one chunk, with the value of each call and the result of each contract that might be named."""
    hands, tie_breaks = shuffled(rng, DEALS_A_CHUNK), random_bits(rng, DEALS_A_CHUNK)
    values = np.full((DEALS_A_CHUNK, SITUATIONS), _NEVER / _STEPS_A_POINT)
    values[:, : PASSING : 2 * A_LINE] = 0
    played = np.zeros((DEALS_A_CHUNK, LINES, A_LINE), np.uint16)

    def fill_line(auction: Auction, which: Array) -> None:
        some = hands.take(which, axis=1)
        line = situation(auction, auction.choices[0])[0] // A_LINE
        under = Contracts.of(auction)._replace(ending=np.arange(A_LINE)[:, None])
        outcomes = played_out(player, under, some, tie_breaks[which])
        played[which, line] = results(rules).of_outcome[outcomes, under.doublings].T
        for decision in auction.decisions:
            values[which, situation(decision, decision.choices[0])[0]] = bidder.values(some[decision.seat], decision)[0]

    for naming in (auction for auction in Auction(rules).decisions if auction.contract is None):
        of_calls = bidder.values(hands[naming.seat], naming)
        of_suits, best_suit = of_calls[: len(SUITS)], of_calls[: len(SUITS)].max(axis=0)
        for call, value in zip(naming.choices[len(SUITS) :], of_calls[len(SUITS) :], strict=True):
            values[:, situation(naming, call)[0]] = value - best_suit
            if call != PASS:
                fill_line(naming.then(CONTRACTS[NO_TRUMP]), np.arange(DEALS_A_CHUNK))
        suits = drawn(soft_chances(of_suits), rng.random(DEALS_A_CHUNK))
        for suit, call in enumerate(SUITS):
            fill_line(naming.then(call), np.flatnonzero(suits == suit))
    attentive = (rng.random(values.shape) >= FORGOTTEN_SHARE).astype(np.int8)
    return PlayedDeals(np.ceil(values * _STEPS_A_POINT).astype(np.int16), played, attentive)


def _gains_of_calls(rules: Rules, pool: PlayedDeals, leanings: Array, worth: Array) -> CallGains:
    gains = CallGains(np.zeros((SITUATIONS, STEPS, 2)), np.zeros(len(results(rules).scores)))
    weigh_calls(pool, np.rint(leanings).astype(np.int64), worth, gains)
    return gains


def _best_leanings(gains: CallGains) -> Array:
    """The leaning that gains most in each situation, in steps: k turns the values from 1 − k up to 0 into a yes."""
    # Leaning by `leanings[i]` says yes from step i on.
    leanings = STEPS // 2 + 1 - np.arange(STEPS)
    from_step_on = gains.sums[:, ::-1].cumsum(axis=1)[:, ::-1]
    gain, variance = np.moveaxis(from_step_on - from_step_on[:, leanings == 0], -1, 0)
    nearest_first = np.argsort(np.abs(leanings), kind="stable")
    cautious = (gain - _CAUTION * np.sqrt(np.abs(variance)))[:, nearest_first]
    return leanings[nearest_first][cautious.argmax(axis=1)]  # type: ignore[no-any-return]


def _manche_ends(rules: Rules, chances: Array) -> Array:
    """The chance of each ending from every score, worked back from the `chances[band, band, carried, result]`."""
    band, carrying = bands(rules), chances.shape[2]
    ends = np.zeros((rules.target, rules.target, carrying, ENDINGS))
    scoreless = np.flatnonzero(results(rules).scores == 0)
    for total in reversed(range(2 * rules.target - 1)):
        points = np.arange(max(total - rules.target + 1, 0), min(total, rules.target - 1) + 1)
        dealers, carried = (grid.ravel() for grid in np.meshgrid(points, range(carrying)))
        others = total - dealers
        here = chances[band[dealers], band[others], carried]
        scored = np.einsum("sr,sre->se", here, ends_after(rules, ends, np.array([dealers, others, carried])))
        # A deal that scores nothing leads back to this same total, with the sides swapped.
        for _ in range(_DRAW_ITERATIONS):
            again = ends[others[:, None], dealers[:, None], results(rules).carries[scoreless], ::-1]
            ends[dealers, others, carried] = scored + np.einsum("sr,sre->se", here[:, scoreless], again)
    return ends


def _typical_states(rules: Rules, cell: tuple[int, int, int]) -> Array:
    """A few scores that stand for one pair of bands."""
    spans = (np.flatnonzero(bands(rules) == band) for band in cell[:2])
    dealers, others = (np.unique(np.linspace(span[0], span[-1], _STATES_A_SIDE).round().astype(int)) for span in spans)
    return np.array(list(itertools.product(dealers, others, [cell[2]]))).T


def fit_manche(
    rules: Rules,
    player: CardPlayer,
    bidder: FittedBidder,
    chunks: int,
    rng: np.random.Generator,
    threads: int,
    report: Callable[[float], None],
) -> Manche:
    with in_order(lambda rng: _played_chunk(rules, player, bidder, rng), rng.spawn(chunks), threads) as parts:
        pool = PlayedDeals(*map(np.concatenate, zip(*parts, strict=True)))
    attentive = pool._replace(attentive=np.ones_like(pool.attentive))
    count = int(bands(rules).max()) + 1
    grid = count, count, 1 + rules.tie_doubles_next
    cells = [(dealers, others, carried) for dealers, others, carried in np.ndindex(grid)]
    leanings = np.zeros((*grid, SITUATIONS))
    counts = np.tile(
        _gains_of_calls(rules, pool, leanings[cells[0]], np.zeros(len(results(rules).scores))).counts, (*grid, 1)
    )

    def respond(cell: tuple[int, int, int]) -> None:
        worth = (ends_after(rules, ends, _typical_states(rules, cell)) * WINS).sum(axis=-1).mean(axis=0)
        for _ in range(_RESPONSES_A_SWEEP):
            leanings[cell] += _DAMPING * (
                _best_leanings(_gains_of_calls(rules, pool, leanings[cell], worth)) - leanings[cell]
            )
        counts[cell] = _gains_of_calls(rules, attentive, leanings[cell], worth).counts

    for sweep in range(_SWEEPS):
        ends = _manche_ends(rules, counts / len(pool.values))
        with in_order(respond, cells, threads) as responses:
            for done, _ in enumerate(responses, 1):
                report((sweep + done / len(cells)) / _SWEEPS)
    ends = _manche_ends(rules, counts / len(pool.values))
    return Manche(rules, ends.astype(np.float32), (np.rint(leanings) / _STEPS_A_POINT).astype(np.float32))
