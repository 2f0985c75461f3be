"""Reading the hidden hands seat by seat, against going through whole layouts."""

import functools
import itertools

import numpy as np
import pytest

import manille
from manille.engine.beliefs import hand_tables, play_belief, seat_by_seat
from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.engine.beliefs.posterior import BLOCK
from manille.engine.beliefs.record import leniently
from manille.engine.bidding.bidders import likelihood
from manille.engine.play.dealing import members_of
from manille.engine.play.pack import SPLITS, Pack
from manille.engine.stats.tally import Tally
from manille.game.players import DEFAULT_SEATING, Player, Seating
from manille.game.question import Question
from manille.game.standing import Standing
from manille.models.fitted import Models
from manille.search.settings import Settings
from manille.search.simulation import belief_of

MODELS = Models(manille.Rules())


def questions(play, deals, turns):
    for row in manille.self_play(deals, play, seed=12).itertuples():
        states = manille.Deal(after=row.after, played=row.played).state.steps()
        yield from (state.question() for state, _ in states if state.history and len(state.played) in turns)


@functools.cache
def by_whole_layouts(question):
    """Each layout of a shuffled pack in order, and its likelihood as each member reads it."""
    believed = belief_of(question, Settings())
    hands, _ = believed.layouts.every()
    return in_order(hands, believed.likelihoods(hands))


def in_order(hands, weights):
    order = np.lexsort(hands)
    return hands[:, order], weights[:, order]


@pytest.mark.parametrize("after", ["hearts pass pass", "pass no-trump pass coinche pass surcoinche", "clubs coinche"])
@pytest.mark.parametrize("score", [None, (90, 40)])
def test_the_kernel_reads_calls_as_the_bidders_make_them(after, score):
    players = Seating(Player(naming=3), Player(style="naive"), Player(style="points"), Player(doubling=-4))
    auction, standing = manille.Deal(after=after).state.auction.finished(), Standing(score)
    styles, hands = MODELS.styles(score), Layouts(Knowledge((0,) * 4, (0,) * 4)).draw(np.random.default_rng(1), 700)
    unknown_hand = Question(0, auction, (), (), standing)
    found = belief_of(unknown_hand, Settings(players)).likelihood(hands)
    bidders = [leniently(bidder) for bidder in styles.bidders(players, standing)]
    assert found == pytest.approx(likelihood(bidders, auction, None, hands), rel=1e-4, abs=0)


@pytest.mark.slow
def test_the_tables_list_every_layout_once_with_its_likelihood():
    for question in questions("random", 6, range(15, 28, 2)):
        hands, weights = in_order(*belief_of(question, Settings()).every_layout(10**6))
        assert np.array_equal(hands, by_whole_layouts(question)[0])
        np.testing.assert_allclose(weights, by_whole_layouts(question)[1], rtol=1e-5)


def test_a_carried_belief_has_the_digits_of_a_fresh_one_and_weighs_no_card_twice(monkeypatch):
    skipped, tabulate = [], hand_tables.tabulate
    monkeypatch.setattr(hand_tables, "tabulate", lambda *given: (skipped.append(given[3]), tabulate(*given)))
    one_deal = list(questions("novice", 1, range(12, 28)))
    # Backwards, nothing can be carried.
    fresh = [belief_of(question, Settings(seed=3))._tables for question in reversed(one_deal)][::-1]
    assert not any(skipped[4:])
    skipped.clear()
    for question, expected in zip(one_deal, fresh, strict=True):
        tables = belief_of(question, Settings(seed=3))._tables
        assert np.array_equal(tables.hands, expected.hands) and np.array_equal(tables.chances, expected.chances)
    assert [turns // 4 for turns in skipped[4:]] == [len(each.history.played) // 4 - 1 for each in one_deal[4:]]


def test_nothing_is_carried_into_another_line_of_play():
    (question,) = questions("novice", 1, [12])
    hands, auction = question.dealt, str(question.auction)
    row = manille.self_play(1, "novice", seed=12).iloc[0]
    deal = manille.Deal(manille.Deal(after=row.after, played=row.played).hands, auction)
    while len(deal.played) < 16 or deal.state.turn != question.seat:
        deal = deal.then(deal.choices[-1])
    other = deal.state.question()
    assert other.dealt == hands and other.history.played[:12] != question.history.played
    belief_of(question, Settings())
    believed = belief_of(other, Settings())
    assert np.sort(believed.every_layout(10**6)[1]) == pytest.approx(np.sort(by_whole_layouts(other)[1]), rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["tables", "no tables", "tables later", "pack"])
def test_drawn_layouts_hold_each_card_as_often_as_all_layouts_do(way, monkeypatch):
    if way in ("no tables", "tables later"):
        monkeypatch.setattr(play_belief, "_FEW_HANDS", 0)
        monkeypatch.setattr(seat_by_seat, "_FIRST_BLOCKS", 1 if way == "tables later" else 8)
    pack = Pack(np.random.default_rng(2).uniform(0.3, 3, SPLITS)) if way == "pack" else None
    misses = []
    for seed, question in enumerate(questions("club", 8, (14, 17))):
        layouts = Layouts(Knowledge.of(question), pack)
        believed = play_belief.PlayBelief(question, layouts, DEFAULT_SEATING, MODELS.styles(), MODELS.club())
        (hands, weights), drawn = by_whole_layouts(question), believed.deals(seed).deals(0, 2 * BLOCK)
        weights = weights * pack.odds(hands) if pack else weights
        # Each member counts for what the sampler's pilot gave him.
        shares = np.bincount(members_of(drawn.tie_breaks), drawn.weights) / drawn.weights.sum()
        assert 0.05 < shares.min() < shares.max() < 0.35
        weights = shares @ (weights / weights.sum(axis=1, keepdims=True))
        assert set(zip(*drawn.hands.tolist(), strict=True)) <= set(zip(*hands.tolist(), strict=True))
        for seat, card in np.ndindex(4, 32):
            if 0.05 < (exact := (hands[seat] >> card & 1) @ weights) < 0.95:
                value, error = Tally.of([drawn.hands[seat] >> card & 1], drawn.weights).estimate(0)
                misses.append(abs(value - exact) / error)
    assert len(misses) > 200 and 0.9 < np.mean(np.less(misses, 1)) < 0.99 and max(misses) < 2.2


def test_a_deal_has_its_number_however_the_deals_are_asked_for():
    for question in questions("club", 1, (2, 10)):
        whole, in_steps = (belief_of(question, Settings()).deals(5) for _ in range(2))
        stops = [0, 100, 700, BLOCK + 1, 2 * BLOCK]
        parts = [in_steps.deals(start, stop) for start, stop in itertools.pairwise(stops)]
        for array, *pieces in zip(whole.deals(0, stops[-1]), *parts, strict=True):
            assert np.array_equal(array, np.concatenate(pieces, axis=-1))
