"""Whether advice for an unshuffled pack comes true on a pack that is really carried from deal to deal."""

import itertools
import math

import numpy as np
from common import SEED, in_processes, markdown_table, write_page

from manille.engine.arrays import suit_lengths, suit_strengths
from manille.engine.bidding.doubles import Doubling
from manille.engine.bidding.whole_deals import carried_packs
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.referee import played_out
from manille.engine.play.scoring import score_table
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import mean_of
from manille.game.auction import opening
from manille.game.cards import HAND_SIZE, PACK_SIZE, SEATS, SOUTH, SUITS
from manille.game.question import Question
from manille.game.rules import DEALINGS, Rules
from manille.models.fitted import Models
from manille.search.settings import Settings
from manille.search.simulation import simulation

PACKS, SKIPPED, COUNTED = 7680, 3, 24
LENGTHS = 3, 4, 5
HANDS, LAYOUTS = 100, 1920

METHOD = f"""
{PACKS:,} packs are bid, played by `club`, gathered, cut and dealt again, and {COUNTED} deals of each are counted.
In each, the dealer is made to name his longest suit, and the others double as usual. Two things are measured
against the same dealer's hands with the other 24 cards shuffled, which is what the default advice assumes: how far the
real score moves, and how far the advised value moves under the rule `dealing` (on {HANDS} hands of each length).
Their difference is the error of the advice. The model of the pack was fitted with another seed.
"""


def scores(hands: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The dealer's score in each deal, if he names his longest suit and the others double as usual."""
    models, suits = Models(Rules()), suit_strengths(hands[SOUTH]).argmax(axis=1)
    doubling, tie_breaks = Doubling([models.bidder()] * len(SEATS)), random_bits(rng, len(suits))
    (endings,) = doubling([opening(Rules()).then(SUITS[0])], hands, suits.astype(np.uint8)[None], tie_breaks)
    under = Contracts(Rules(), suits, SOUTH, endings)
    return score_table(Rules())[played_out(models.club(), under, hands, tie_breaks), under.doublings]


def with_the_rest_shuffled(own: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    cards = np.uint32(1) << np.arange(PACK_SIZE, dtype=np.uint32)
    order = (rng.random((len(own), PACK_SIZE)) - (own[:, None] & cards != 0)).argsort(axis=1)
    return np.ascontiguousarray(np.bitwise_or.reduce(cards[order].reshape(len(own), len(SEATS), HAND_SIZE), axis=2).T)


def advised(hand: int, rules: Rules, seed: int) -> float:
    ready = simulation(Question(hand, opening(rules)), Settings(deals=LAYOUTS, seed=seed))
    deals, suit = ready.posterior.deals(0, LAYOUTS), SUITS[suit_strengths(np.array([hand], np.uint32)).argmax()]
    return float(np.average(ready.values(deals, [suit])[0], weights=deals.weights))


def rows_for(dealing: str) -> tuple[list[str], list[list[str]]]:
    models, rng = Models(rules := Rules(dealing=dealing)), stream(SEED, Purpose.MEASUREMENT, *dealing.encode())
    deals = carried_packs(rules, [models.bidder()] * len(SEATS), models.club(), rng, PACKS, range(PACKS))
    hands = np.concatenate([batch.hands for batch, _ in itertools.islice(deals, SKIPPED, SKIPPED + COUNTED)], axis=1)
    lengths, real = suit_lengths(hands[SOUTH]), scores(hands, rng)
    moved, rows = real - scores(with_the_rest_shuffled(hands[SOUTH], rng), rng), []
    for length in LENGTHS:
        some = np.flatnonzero(lengths.max(axis=1) == length)
        picks = enumerate(hands[SOUTH, rng.choice(some, HANDS)].tolist(), SEED)
        shift = mean_of(np.array([advised(hand, rules, seed) - advised(hand, Rules(), seed) for seed, hand in picks]))
        truth = mean_of(moved[some])
        error = Estimate(shift.value - truth.value, math.hypot(shift.error, truth.error))
        rows.append([dealing, length, *(f"{each:+.2f}" for each in (mean_of(real[some]), truth, shift, error))])
    shapes = lengths.min(axis=1) == 0, lengths.max(axis=1) >= max(LENGTHS)
    return [dealing, *(f"{mean_of(each):.1%}" for each in shapes)], rows


def main() -> None:
    shapes, values = zip(*in_processes(rows_for, DEALINGS[1:], "Dealing"), strict=True)
    headings = ["dealing", "trumps", "real score", "it moves by", "the advice moves by", "error of the advice"]
    write_page(
        "pack",
        "An unshuffled pack",
        METHOD,
        markdown_table(headings, itertools.chain(*values)),
        markdown_table(["dealing", "dealers with a void", "with a suit of five or more"], shapes),
    )


if __name__ == "__main__":
    main()
