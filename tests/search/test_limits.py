"""The limits of a search: the precisions that are taken, and the timing of a slow player."""

import pytest

import manille
from manille.engine.play.card_players import HonestPlayer
from manille.engine.play.fast_players import NOVICE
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
