"""The limits of a search: the precisions that are taken, the pieces of work, and the timing of a slow player."""

import pytest

import manille
from manille.engine.play.card_players import HonestPlayer
from manille.engine.play.fast_players import NOVICE
from manille.notation.questions import call_question
from manille.search.settings import read_settings
from manille.search.simulation import simulation
from manille.search.timing import seconds_a_play_out


@pytest.mark.parametrize("precision", [0.0009, 100.5, -1, float("nan"), "fine"])
def test_a_precision_out_of_range_is_refused(precision):
    with pytest.raises(manille.ManilleError, match=r"from 0\.001 to 100"):
        manille.analyse("10A.10K8.7.Q9", "hearts", precision=precision)


def test_the_coarsest_precision_is_taken():
    assert manille.analyse("10A.10K8.7.Q9", "hearts", precision=100).deals < 10_000


def test_a_player_is_timed_on_the_rest_of_the_deal_alone():
    turns = []

    class Noting(HonestPlayer):
        def choose(self, views):
            turns.append(views.turn)
            return NOVICE.choose(views)

    assert seconds_a_play_out(manille.Rules(), Noting(), 27) > 0
    # One short deal warms him up, and then at most a hundred are timed.
    timed = turns[turns.index(31) + 1 :]
    assert timed == [27, 28, 29, 30, 31] * (len(timed) // 5) and 5 <= len(timed) <= 500


@pytest.mark.parametrize("play", ["club", "open", "expert"])
def test_no_piece_of_work_parts_the_deals_that_share_their_cards(play):
    question = call_question("10A.10K8.7.Q9", "", (), manille.Rules(), "en")
    ready = simulation(question, read_settings(play, 60_000, None, 1, 1))
    pieces = list(ready.chunks(range(60_000)))
    assert [deal for piece in pieces for deal in piece] == list(range(60_000))
    # The dealer's three hidden hands go round the table.
    assert {len(piece) % 3 for piece in pieces} == {0}
