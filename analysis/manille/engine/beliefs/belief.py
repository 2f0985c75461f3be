"""What one seat should believe about the hidden hands, from what the others chose."""

import functools

import numpy as np

from manille.engine.beliefs.layouts import Knowledge, Layouts, TrumpTilt
from manille.engine.beliefs.posterior import STRANGE_CALLS, Evidence, NumberedDeals, Posterior
from manille.engine.bidding.bidders import Bidder, Bidders, likelihood
from manille.engine.bidding.styles import BidderFactory
from manille.engine.play.dealing import Purpose, filled_up, stream
from manille.game.auction import Auction
from manille.game.cards import NO_TRUMP, PACK, SEATS, SUIT_SIZE, partner, suit_cards
from manille.game.players import Seating
from manille.game.question import Question
from manille.game.standing import Standing
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import HOLDINGS

# A rare explanation of the calls is drawn more often than it happens, so that its weight stays small.
_HANDS_A_HOLDING, _LEAST_FIT, _TILT_POWER = 48, 0.003, 0.75
# How many layouts can be drawn and weighed by the calls in the time of one play-out.
_DRAWS_A_PLAY_OUT = 8
_DRAWS_AT_A_GLANCE, _SURELY_COMMON = 256, 50 * STRANGE_CALLS


class Belief:
    """One seat's posterior over the hidden hands during the auction, and the sampler that draws from it.

    Each of the possible `layouts` is weighted by the chance that the `players` would have called as they did.
    `PlayBelief` goes on from here once the auction is over.
    """

    def __init__(self, question: Question, layouts: Layouts, players: Seating, styles: BidderFactory) -> None:
        self._question, self.layouts, self._players, self.styles = question, layouts, players, styles
        # In a recorded deal even the hand on turn may be unknown. Then its moves are evidence like any other's.
        self._own_seat = question.seat if question.hand else None
        self._others = set(range(len(SEATS))) - {self._own_seat}

    @property
    def doubted_skills(self) -> tuple[tuple[int, float], ...]:
        """Each seat of whose play nothing was known and whose cards fall short of `club`'s, with his seeming skill."""
        return ()

    @property
    def seeming_novices(self) -> tuple[int, ...]:
        """Those of them who look more like `novice` than like `club`."""
        return tuple(seat for seat, skill in self.doubted_skills if skill < 1 / 2)

    @functools.cached_property
    def _bidders(self) -> list[Bidder]:
        return self.styles.bidders(self._players, self._question.standing, self._question.seat)

    @property
    def _tilt(self) -> TrumpTilt | None:
        return _trump_tilt(self._question.auction, self._question.seat, self.styles.fitted)

    def likelihood(self, hands: Array) -> Array:
        """For each layout of `hands` [seat, deal], as dealt, the chance of all that the other seats did."""
        return likelihood(self._bidders, self._question.auction, self._own_seat, hands)

    @property
    def evidence(self) -> Evidence:
        """What the calls say about the hidden hands."""
        question, held = self._question, self.layouts.knowledge.held
        evidence = _evidence_of_calls(self._bidders, question.auction, self._own_seat, self._tilt)
        unknown = {seat for seat in self._others if not held[seat]}
        unknown.difference_update(evidence.seats, *(fact.seats for fact in question.facts))
        # Luck cancels when cards change sides. Between two opponents it would only repeat.
        # An unshuffled pack gives neighbours the cards that lay together, so its hands can't be swapped at all.
        may_rotate = question.hand and partner(question.seat) in unknown and len(unknown) > 1 and not self.layouts.pack
        return evidence._replace(ring=tuple(sorted(unknown)) if may_rotate else ())

    def deals(self, seed: int, *, may_enumerate: bool = False) -> NumberedDeals:
        """Make an endless run of weighted deals. With `may_enumerate`, late in the play it lists all layouts."""
        return Posterior(self.layouts, self.evidence, seed)


def _chance_of_calls(bidder: Bidder, auction: Auction, seat: int, hands: Array) -> Array:
    """For each of the hands, the chance that this bidder would have made the seat's calls with it."""
    chances = np.ones(len(hands))
    for before, call in auction.steps:
        if before.seat == seat:
            chances *= bidder.chances(hands, before)[before.choices.index(call)]
    return chances


def _evidence_of_calls(bidders: Bidders, auction: Auction, own_seat: int | None, tilt: TrumpTilt | None) -> Evidence:
    """What the calls of all seats but `own_seat` say about their hands."""

    def of_hands(seat: int, hands: Array) -> Array:
        return _chance_of_calls(bidders[seat], auction, seat, hands)

    speakers = {before.seat for before, _ in auction.steps if before.seat != own_seat}
    of_layouts = functools.partial(likelihood, bidders, auction, own_seat)
    return Evidence(of_layouts, speakers, _DRAWS_A_PLAY_OUT, tilt, (), None if own_seat is None else of_hands)


@functools.lru_cache(maxsize=256)
def _trump_tilt(auction: Auction, own_seat: int, bidder: Bidder) -> TrumpTilt | None:
    """Make a tilt towards the trump holdings on which the others would call as they did, or None without trumps."""
    if (suit := auction.contract) is None or suit == NO_TRUMP:
        return None
    rng, hands = stream(0, Purpose.PILOT), np.zeros((2, HOLDINGS * _HANDS_A_HOLDING), np.uint32)
    hands[0] = np.arange(HOLDINGS).repeat(_HANDS_A_HOLDING) << suit * SUIT_SIZE
    some, fits = filled_up(rng, hands, PACK ^ suit_cards(suit), (0, 1))[0], np.ones((len(SEATS), hands.shape[1]))
    for seat in set(range(len(SEATS))) - {own_seat}:
        fits[seat] = _chance_of_calls(bidder, auction, seat, some)
    means = fits.reshape(len(SEATS), HOLDINGS, -1).mean(axis=-1)
    return TrumpTilt(suit, (means / means.max(axis=1, keepdims=True) + _LEAST_FIT) ** _TILT_POWER)


@functools.lru_cache(maxsize=64)
def are_calls_strange(
    auction: Auction, seat: int, hand: int, standing: Standing, players: Seating, styles: BidderFactory
) -> bool:
    """Whether the other three would hardly ever have called like this, against the eight cards of this seat."""
    layouts = Layouts(Knowledge(tuple(hand * (each == seat) for each in range(len(SEATS))), (0,) * len(SEATS)))
    bidders = styles.bidders(players, standing, seat)
    # Most auctions show themselves to be common in a few draws, without the search for a rare explanation.
    hands = layouts.draw(stream(0, Purpose.PILOT), _DRAWS_AT_A_GLANCE)
    if likelihood(bidders, auction, seat, hands).mean() > _SURELY_COMMON:
        return False
    evidence = _evidence_of_calls(bidders, auction, seat, _trump_tilt(auction, seat, styles.fitted))
    return Posterior(layouts, evidence, 0).is_strange
