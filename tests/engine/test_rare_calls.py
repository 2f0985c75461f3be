"""After rare calls, the layouts drawn are those of a plain weighing of all that are possible."""

import itertools

import numpy as np
import pytest

import manille
import plain
from manille.engine.arrays import hands_of
from manille.engine.bidding.bidders import likelihood
from manille.game.auction import Auction
from manille.models.fitted import shipped_bidder
from manille.notation.questions import call_question

pytestmark = pytest.mark.slow
SEATS = ["south", "west", "north", "east"]


def every_hand(cards):
    hands = np.zeros(1, np.uint32)
    for card in cards:
        hands = np.append(hands, hands[np.bitwise_count(hands) < 8] | np.uint32(plain.mask([card])))
    return hands[np.bitwise_count(hands) == 8]


def test_the_few_hands_that_explain_a_call_get_their_share():
    hand = "108.Q.10K.10Q7"
    hands = every_hand(card for card in plain.PACK if card not in plain.from_dotted(hand))
    chances = shipped_bidder("coinchee").chances(hands, Auction(manille.Rules()).then("pass"))[-1]
    is_likely = chances > chances.max() / 100
    assert is_likely.sum() < len(hands) / 5000
    frame = manille.sample(hand, "pass no-trump", deals=4000)
    found = np.average(np.isin(hands_of(frame.north), hands[is_likely]), weights=frame.weight)
    # South's pass, which is left out here, says little about North's hand.
    assert found == pytest.approx(chances[is_likely].sum() / chances.sum(), abs=0.04)


def test_two_rare_calls_and_facts_about_every_seat_agree_with_weighing_each_layout():
    hand, after = "987.98.87.7", "no-trump coinche pass"
    known = {"south": "10♣ J♣ K♦ Q♠", "west": "10♠ 10♥ A♦ A♣", "east": "7♥"}
    given = [f"{seat} has {cards}" for seat, cards in known.items()]
    question = call_question(hand, after, given, manille.Rules(), "en")
    south, west, east = (fact.has for fact in question.facts)
    free = [1 << card for card in range(32) if not (question.hand | south | west | east) >> card & 1]
    fours = np.array(list(map(sum, itertools.combinations(free, 4))), np.uint32)
    first, second = (fours[places] for places in np.nonzero(fours[:, None] & fours == 0))
    own = np.full_like(first, question.hand)
    hands = np.array([first | south, second | west, own, sum(free) ^ first ^ second | east])
    weights = likelihood([shipped_bidder("coinchee")] * 4, question.auction, question.seat, hands)
    assert weights.mean() < 5e-4

    frame = manille.sample(hand, after, given, deals=20_000)
    for of_seat, seat in zip(hands, SEATS, strict=True):
        drawn = hands_of(frame[seat])
        for card in range(32):
            expected = np.average(of_seat >> card & 1, weights=weights)
            assert np.average(drawn >> card & 1, weights=frame.weight) == pytest.approx(expected, abs=0.015)


def test_facts_that_the_exact_draws_hardly_ever_fit_are_still_answered():
    given = [
        "south lacks 10♠ A♠ K♠ Q♠ J♠ 10♣ A♣ K♣",
        "west lacks 10♥ A♥ K♥ Q♥ J♥ 7♥ Q♣ J♣",
        "east lacks 10♦ A♦ K♦ Q♦ J♦ 9♦ 9♣ 8♣",
    ]
    result = manille.analyse("987.98.87.7", "no-trump coinche pass", given, deals=1000)
    assert np.isfinite(result.table.value).all() and result.effective_deals > 500


def test_threads_change_no_digit():
    one, two = (manille.analyse("987.98.87.7", "no-trump coinche pass", deals=12_000, threads=n) for n in (1, 2))
    assert one.table.equals(two.table)
