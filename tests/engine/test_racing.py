"""Which choices a race drops."""

from manille.engine.stats.estimate import Estimate
from manille.engine.stats.racing import Race


def test_a_choice_is_dropped_once_it_trails_by_so_many_intervals_unless_it_is_spared():
    race = Race(5)
    race.total = "the totals so far"
    gaps = [Estimate(0, 0), Estimate(1.9, 1), Estimate(2.1, 1), Estimate(9, 1), Estimate(0.1, 0)]
    race.drop_trailing(dict(enumerate(gaps)), 2, spared=3)
    race.total = "later totals"
    assert race.running == [0, 1, 3]
    assert (race.total_of(1), race.total_of(2)) == ("later totals", "the totals so far")
