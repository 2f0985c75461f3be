import collections
import itertools
import math
import random

import numpy as np
import pytest

import manille
import plain
from manille.engine.beliefs.layouts import TrumpTilt, possible_layouts
from manille.notation.questions import call_question, card_question

H = "10AK7.108.Q.9"


def test_suit_lengths_under_a_fact_match_exact_counts():
    ways = {spades: math.comb(4, spades) * math.comb(20, 8 - spades) for spades in (2, 3, 4)}
    assert manille.analyse(H, given="left spades>=2", deals=2).layouts == sum(ways.values()) * math.comb(16, 8)
    frame = manille.sample(H, given=["left spades>=2"], deals=60_000)
    shares = frame.west.str.split(".").str[0].str.len().value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({spades: count / sum(ways.values()) for spades, count in ways.items()}, abs=0.006)


def test_every_layout_fits_every_fact():
    given = ["north has A♥ 10♦", "west lacks 10♣ A♣", "right hearts=0", "partner clubs<2", "left ♦>=3"]
    for row in manille.sample(H, given=given, deals=300).itertuples():
        south, west, north, east = hands = [plain.from_dotted(hand) for hand in row[1:5]]
        assert sorted(itertools.chain(*hands)) == sorted(plain.PACK)
        assert south == plain.from_dotted(H) and all(len(hand) == 8 for hand in hands)
        assert {"A♥", "10♦"} <= set(north) and not {"10♣", "A♣"} & set(west)
        assert "♥" not in "".join(east) and "".join(north).count("♣") < 2 and "".join(west).count("♦") >= 3


def test_even_one_possible_layout_is_drawn_at_once():
    result = manille.analyse(H, given=["west has Q9.AK7.A7.J", "north has J.QJ.10KJ.A8"], deals=1000)
    assert (result.layouts, result.effective_deals) == (1, 1000)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["partner has 10♠"], "10♠ is in your own hand"),
        (["partner harts>=3"], "'harts'.* is not a suit"),
        (["partner hearts>=3 please"], "is not a fact"),
        (["uncle has A♥"], "'uncle' is not a seat"),
        (["partner spades>=5"], "No deal fits 'north spades>=5' together"),
        (["left spades>=3", "north has A♥", "right spades>=3"], "fits 'west spades>=3' and 'east spades>=3' together"),
        (["west has A♥", "east has A♥"], "'west has A♥' and 'east has A♥'"),
        (["south lacks 10♠"], "not true of your hand"),
        (["west hearts>8"], "0 to 8"),
    ],
)
def test_facts_that_cannot_hold_are_named(given, message):
    with pytest.raises(manille.ManilleError, match=message):
        manille.analyse(H, given=given)


def layouts_by_replay(deal, dealt):
    """Every way to hand out the unseen cards under which each card played was legal."""
    others = [seat for seat in range(4) if seat != deal.seat]
    unseen = {card for seat in others for card in deal.hands[seat]}
    for first in itertools.combinations(unseen, len(deal.hands[others[0]])):
        for second in itertools.combinations(unseen - set(first), len(deal.hands[others[1]])):
            hands = list(dealt)
            for seat, held in zip(others, (first, second, unseen - {*first, *second}), strict=True):
                hands[seat] = [*held, *(card for card in dealt[seat] if card in deal.played)]
            replay = plain.Deal(hands, deal.trump, deal.rules)
            for card in deal.played:
                if card not in replay.legal():
                    break
                replay = replay.play(card)
            else:
                yield tuple(map(plain.mask, hands))


@pytest.mark.slow
@pytest.mark.parametrize("switches", plain.PLAY_SWITCHES[:8])
def test_deduction_leaves_exactly_the_layouts_that_replay_legally_and_draws_them_evenly(switches):
    rules, rng = manille.Rules(**switches), random.Random(str(switches))
    for played, contract in zip((21, 22, 22, 23, 24), plain.CONTRACTS, strict=True):
        dealt = plain.shuffled(rng)
        deal = plain.Deal(dealt, plain.CONTRACTS[contract], rules).played_at_random(played, rng)
        expected = set(layouts_by_replay(deal, dealt))
        layouts = possible_layouts(card_question(deal.hand, contract, deal.played, (), rules, "en"))
        assert layouts.count == len(expected)
        hands = layouts.draw(np.random.default_rng(1), 400 * len(expected))
        counts = collections.Counter(map(tuple, hands.T.tolist()))
        assert set(counts) == expected
        assert all(abs(count - 400) < 5 * math.sqrt(400) for count in counts.values())


def test_a_biased_proposal_reports_the_odds_that_undo_it():
    layouts, rng = possible_layouts(call_question(H, "", (), manille.Rules(), "en")), np.random.default_rng(2)
    hands, bias = layouts.splits.proposal(1 + 3.0 * (layouts.splits.splits[:, 1] >> 7)).draw(rng, 200_000)
    west_has_the_last_manille = hands[1] >> 31
    assert west_has_the_last_manille.mean() > 0.55
    assert np.average(west_has_the_last_manille, weights=1 / bias) == pytest.approx(1 / 3, abs=0.006)


def test_so_does_the_quick_proposal():
    layouts, factors = (
        possible_layouts(call_question("10AK7.108.Q.9", "", (), manille.Rules(), "en")),
        np.ones((4, 256)),
    )
    factors[1] = 1 + np.bitwise_count(np.arange(256)) ** 2
    hands, bias = layouts.quick_proposal(TrumpTilt(1, factors))(np.random.default_rng(2), 200_000)
    assert (np.bitwise_count(hands) == 8).all() and (np.bitwise_or.reduce(hands) == 2**32 - 1).all()
    hearts = np.bitwise_count(hands[1] >> 8 & 255)
    exact = [math.comb(6, count) * math.comb(18, 8 - count) / math.comb(24, 8) for count in range(7)]
    assert hearts.mean() > 2.5 and np.bincount(hearts, 1 / bias) / 200_000 == pytest.approx(exact, abs=0.004)
