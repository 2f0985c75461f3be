"""The kernels that play on from a position agree with a table that is played card by card."""

import functools

import numpy as np
import pytest

import manille
from manille.engine.play.fast_players import candidate_cards, with_skills
from manille.engine.play.referee import branched_out, play_card_by_card, played_on
from manille.engine.play.table import table_at
from manille.game.cards import Card, bit, cards_in
from manille.kernels.play_on import Plan
from manille.models.fitted import shipped_club
from manille.search.settings import Settings
from manille.search.simulation import belief_of

PLAYER = with_skills(shipped_club("coinchee"), [1, 0.5, 1, 0.5])


@functools.cache
def position(turn, count):
    """The first position of North's or South's from this turn on where he has a choice, with layouts that fit it."""
    for row in manille.self_play(20, "random", seed=4).itertuples():
        for state, _ in manille.Deal(after=row.after, played=row.played).state.steps():
            if state.history and len(state.played) // 4 == turn // 4 and state.turn % 2 == 0 and state.has_choice:
                question = state.question()
                deals = belief_of(question, Settings()).deals(1).deals(0, count)
                return question.history, list(map(Card, question.choices)), deals.hands, deals.tie_breaks
    raise AssertionError


def course(cards):
    return sum(int(card) << 5 * step for step, card in enumerate(cards)) + (1 << 5 * len(cards))


def lines(history, hands, tie_breaks, seat, stop_turn):
    """For one deal, the cards and the outcome of every way that the seat may play his candidates before that turn."""
    table = table_at(history, hands, tie_breaks)
    if table.turn == 32:
        return [(history.played, table.outcomes()[0])]
    is_his = history.on_turn == seat and table.turn < stop_turn
    cards = (candidate_cards if is_his else PLAYER.choose)(table.views())[0]
    return [
        line for card in cards_in(int(cards)) for line in lines(history.then(card), hands, tie_breaks, seat, stop_turn)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("turn", [0, 9, 18, 25])
def test_playing_on_gives_the_cards_and_outcomes_of_playing_card_by_card(turn):
    history, cards, hands, tie_breaks = position(turn, 300)
    quickly, _ = played_on(PLAYER, history, cards, hands, tie_breaks)
    recorded, gone = played_on(PLAYER, history, cards, hands, tie_breaks, record=True)
    for number, card in enumerate(cards):
        play_card_by_card(PLAYER, table := table_at(history.then(card), hands, tie_breaks))
        assert quickly[number].tolist() == recorded[number].tolist() == table.outcomes().tolist()
        assert (np.diff(gone[number], axis=0) == np.array(table.played)[:, :300]).all()


@pytest.mark.slow
@pytest.mark.parametrize(("turn", "stop_turn"), [(1, 8), (16, 28)])
def test_the_branches_of_a_deal_are_all_the_ways_to_play_the_seats_candidates(turn, stop_turn):
    history, cards, hands, tie_breaks = position(turn, 150)
    tree = branched_out(PLAYER, history, cards[:1], hands, tie_breaks, stop_turn)
    owners = np.concatenate([np.arange(150), tree.deals[150:]])
    for deal in range(0, 150, 19):
        every = lines(history.then(cards[0]), hands[:, [deal]], tie_breaks[[deal]], history.on_turn, stop_turn)
        assert sorted(tree.outcomes[owners == deal]) == sorted(outcome for _, outcome in every)
    assert len(owners) > 200 and (owners[tree.parents[150:]] == owners[150:]).all()


@pytest.mark.slow
def test_a_plan_changes_the_seats_card_after_its_course_and_nowhere_else():
    history, cards, hands, tie_breaks = position(16, 300)
    now, seat = len(history.played), history.on_turn
    one = hands[:, :1], tie_breaks[:1]
    (usual, _), *others = *lines(history.then(cards[0]), *one, seat, 0), *lines(history.then(cards[0]), *one, seat, 24)
    other = next(line for line, _ in others if line != usual)
    turn = next(turn for turn in range(32) if other[turn] != usual[turn])
    plan = Plan(bit(cards[0]), 24, np.array([course(usual[now:turn])]), np.array([int(other[turn])]))
    before, after = (
        np.diff(played_on(PLAYER, history, cards, hands, tie_breaks, record=True, **options)[1], axis=1)
        for options in ({}, {"plan": plan})
    )
    follows = (before[:, now:turn] == np.array(list(map(bit, usual[now:turn])))[:, None]).all(axis=1)
    assert after[0, :, 0].tolist() == list(map(bit, other))
    assert (after[:, turn][follows] == bit(other[turn])).all()
    assert (after == before).all(axis=1)[~follows].all() and (~follows).sum() > 100
