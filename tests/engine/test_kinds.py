"""Reading a seat with doubt about who he is."""

import numpy as np
import pytest

import manille
from manille.engine.beliefs.kinds import PARTNER, STRANGER
from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.engine.beliefs.play_belief import PlayBelief
from manille.game.cards import dotted
from manille.game.players import DEFAULT_SEATING
from manille.models.fitted import Models

MODELS = Models(manille.Rules())


def late_questions(players, count):
    """South's, in the sixth trick."""
    for row in manille.self_play(count, players=players, seed=8).itertuples():
        states = (state for state, _ in manille.Deal(after=row.after, played=row.played).state.steps())
        yield next(state.question() for state in states if len(state.played) >= 20 and state.turn == 0)


def belief(question, of_west):
    layouts = Layouts(Knowledge.of(question))
    return PlayBelief(question, layouts, DEFAULT_SEATING, MODELS.styles(), MODELS.club(), (PARTNER, of_west) * 2)


@pytest.mark.parametrize(("play", "skill"), [("club", 1), ("novice", 0)])
def test_a_stranger_comes_to_seem_what_he_is(play, skill):
    seeming = [belief(each, STRANGER).skills[1] for each in late_questions({"them": play}, 40)]
    assert np.mean(abs(np.subtract(seeming, skill)) <= 0.5) > 0.6 and len(set(seeming)) > 2


def test_the_likelihood_is_the_sum_over_each_seats_kinds_and_is_never_zero():
    for question in late_questions({"them": "random"}, 3):
        hands = (layouts := Layouts(Knowledge.of(question))).every()[0]
        each_pair = sum(
            west.prior
            * east.prior
            * PlayBelief(question, layouts, DEFAULT_SEATING, MODELS.styles(), MODELS.club(), kinds).likelihoods(hands)
            for west in STRANGER
            for east in STRANGER
            for kinds in [(PARTNER, (west._replace(prior=1),), PARTNER, (east._replace(prior=1),))]
        )
        assert belief(question, STRANGER).likelihoods(hands) == pytest.approx(each_pair, rel=1e-5, abs=0)
        assert each_pair.min() > 0


def test_advice_plays_a_seat_out_as_the_novice_that_he_seems_unless_his_skill_is_given(tmp_path):
    for question in late_questions({"them": "novice"}, 40):
        asked = dotted(question.hand), str(question.auction), question.history.played
        if belief(question, STRANGER).seeming_novices == (1,) and len(question.choices) > 1:
            doubted, told = (
                manille.analyse_play(*asked, players=who, deals=2000) for who in (None, {"west": "skill=1"})
            )
            if abs(doubted.table.value - told.table.value).max() > 0.3:
                break
    else:
        pytest.fail("No value hangs on how West is played out.")
    said = "West has played like a novice so far"
    doubted.save(tmp_path / "saved.json")
    assert said in str(doubted) and said in str(manille.load(tmp_path / "saved.json")) and said not in str(told)
