"""Races that advance together end as each would alone."""

import functools

import pytest

from manille import Rules
from manille.game.auction import legal_part
from manille.game.players import Player, Seating
from manille.game.question import Question
from manille.notation.cards import read_hand
from manille.search.races import ChoiceRace, run_together
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.search.totals import appraisal_of
from manille.search.values import until_values_are_precise

MIXED = Seating.by_sides(Player(), Player(skill=0.5, doubling=5))
CASES = [
    ("10AK7.108.Q.9", "", Settings(precision=1.0, seed=1)),
    ("Q9.K87.J.J7", "", Settings(precision=0.7, seed=2)),
    ("10A.10K8.7.Q9", "hearts", Settings(precision=1.5, seed=3)),
    ("10A.10K8.7.Q9", "hearts", Settings(MIXED, precision=1.5, seed=3)),
    ("K98.A7.10J.Q", "pass", Settings(MIXED, deals=5000, seed=4)),
    ("AQ97.108.K.A", "spades coinche", Settings(deals=77, seed=5)),
]


def fresh_races():
    return [
        ChoiceRace(simulation(Question(read_hand(hand), legal_part(after.split(), Rules())), settings))
        for hand, after, settings in CASES
    ]


def figures(race):
    choices = range(len(race.simulation.question.choices))
    return [(race.total_of(choice).deals, appraisal_of(race, choice)) for choice in choices]


@pytest.mark.slow
def test_a_race_has_the_same_digits_in_company_as_alone():
    alone, together = fresh_races(), fresh_races()
    for race in alone:
        run_together({race: functools.partial(until_values_are_precise, race)})
    run_together({race: functools.partial(until_values_are_precise, race) for race in together})
    assert list(map(figures, together)) == list(map(figures, alone))
    assert len({deals for deals, _ in figures(together[0])}) > 1, "some choices should have been dropped early"
