"""A card is valued with the seat's own later cards well chosen, from what he will then have seen."""

import collections

import numpy as np
import pytest

import manille
from manille.engine.play.referee import play_card_by_card, played_on
from manille.engine.play.table import table_at
from manille.game.cards import Card, cards_in
from manille.game.history import replay
from manille.game.players import Player, Seating
from manille.models.fitted import Models
from manille.search.costs import CostSearch, MadeChoice, checked_costs
from manille.search.settings import Settings
from manille.search.simulation import simulation

CLUBS = Settings(Seating.of(Player(skill=1)), deals=2)


def steps(play, deals, turns):
    for row in manille.self_play(deals, play, seed=8).itertuples():
        for state, move in manille.Deal(after=row.after, played=row.played).state.steps():
            if len(state.played) in turns and state.history and len(set(state.question().lowest_equals.values())) > 1:
                yield state.question(), move


def with_the_next_card_well_chosen(ready, deals, card):
    """The card's value with `club` to follow, with the best card for all that look alike, and with open cards."""
    question, club = ready.question, Models(ready.question.rules).club()
    worth = ready.payoffs[0, :, question.auction.doublings]
    play_card_by_card(club, table := table_at(question.history.then(card), deals.hands, deals.tie_breaks))
    alike, hand = collections.defaultdict(list), question.hand & ~(1 << int(card))
    for deal in range(table.size):
        cards = table.cards_played(deal)
        alike[tuple(cards[: next(turn for turn, each in enumerate(cards) if hand >> int(each) & 1)])].append(deal)
    honest = clairvoyant = 0
    for seen, some in alike.items():
        history, these = replay(question.auction, seen), deals.part(np.array(some))
        ends, _ = played_on(club, history, list(cards_in(history.playable(hand))), these.hands, these.tie_breaks)
        honest += (worth[ends] @ these.weights).max()
        clairvoyant += worth[ends].max(axis=0) @ these.weights
    return np.array([worth[table.outcomes()] @ deals.weights, honest, clairvoyant]) / deals.weights.sum()


@pytest.mark.slow
def test_in_the_sixth_trick_the_next_card_is_the_best_for_what_he_has_seen_and_no_better():
    found, expected = [], []
    for question, _ in steps("random", 8, (22, 23)):
        deals = (ready := simulation(question, CLUBS)).posterior.deals(0, ready.deals_a_round)
        found += np.average(ready.values(deals), axis=1, weights=deals.weights).tolist()
        expected += [with_the_next_card_well_chosen(ready, deals, Card(card)) for card in question.choices]
    usual, honest, clairvoyant = np.transpose(expected)
    assert np.all(found <= honest + 1e-9) and (clairvoyant - honest).sum() > 0.3
    assert (found - usual).sum() > 0.9 * (honest - usual).sum() > 0.3


@pytest.mark.slow
def test_a_large_cost_is_checked_with_stronger_play_and_advice_checks_the_same_card():
    settings, relief = Settings(CLUBS.players, deals=20_000), []
    for question, move in steps("random", 25, range(4, 16)):
        if CostSearch(simulation(question, Settings(CLUBS.players, 1000), ()), move).cost().points.value < 6:
            continue
        ((cost, _),) = checked_costs([MadeChoice(question, settings, move)])
        relief.append(CostSearch(simulation(question, settings, ()), move).cost().points.value - cost.points.value)
        assert CostSearch(simulation(question, settings), move).cost() == cost
    assert len(relief) >= 3 and max(relief) > 1 and min(relief) > -0.2


def test_a_seat_that_is_said_to_play_otherwise_gets_no_plan():
    questions = [question for question, _ in steps("club", 4, range(19, 23))]
    novices = Settings(Seating.of(Player("novice")), deals=2)
    assert any(simulation(question, CLUBS).has_a_plan for question in questions)
    assert not any(simulation(question, novices).has_a_plan for question in questions)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "after", "played", "good"),
    [
        (".K97..K", "pass hearts pass coinche", "10S 7S QS 9S 8D JD 10D KD 8C 10C QC JC AD 9D 7D QD AS 8S KS", "7♥"),
        ("J87..10.", "no-trump", "10H 7D QH 9H 10C KC 9C 8C AH 8D 7H 9D KH 9S QD JC JH JD", "J♠"),
        (".10AK.10.", "no-trump", "AC 7C 8C 8S KC 7D QC 9S 10C 7H JD 8H JC 9D QH JS 9C QS 9H", "K♥"),
    ],
)
def test_a_card_that_is_good_with_good_play_to_follow_is_no_mistake(hand, after, played, good):
    row = manille.analyse_play(hand, after, played, deals=2).table.loc[good]
    assert row.gap < max(2, np.hypot(row.gap_error, row.gap_model_error))
