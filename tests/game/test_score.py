import itertools

import pytest

import manille
import plain


@pytest.mark.parametrize(
    ("after", "points", "tricks", "score"),
    [
        ("hearts", 38, 4, 4),
        ("hearts coinche", 30, 4, -8),
        ("hearts pass coinche surcoinche", 38, 4, 16),
        ("hearts coinche", 34, 4, 0),
        ("no-trump", 68, 8, 68),
        ("no-trump", 60, 7, 0),
        ("no-trump coinche", 30, 4, -16),
    ],
)
def test_the_worked_examples(after, points, tricks, score):
    assert manille.deal_score(points, tricks, after) == score


def test_every_switch_scores_as_the_plain_rules_do():
    for trick_points, no_trump, capot, cap in itertools.product((0, 1), ("slam", "doubled"), (False, True), (1, 4, 8)):
        rules = manille.Rules(trick_points=trick_points, no_trump=no_trump, capot_doubles=capot, max_multiplier=cap)
        total = 60 + 8 * trick_points
        results = [(0, 0), (total, 8), (trick_points, 1), (total - trick_points, 7), (total // 2, 4), (20, 3), (45, 5)]
        doubles = enumerate(["", "pass coinche", "coinche pass surcoinche"])
        for result, contract, (doublings, calls) in itertools.product(results, ("clubs", "no-trump"), doubles):
            expected = plain.score(*result, contract == "no-trump", doublings, rules)
            assert manille.deal_score(*result, f"{contract} {calls}", rules=rules) == expected


@pytest.mark.parametrize(
    "arguments", [(69, 8, "hearts"), (68, 7, "hearts"), (3, 0, "hearts"), (30.5, 4, "hearts"), (38, 4, "pass")]
)
def test_results_that_cannot_happen(arguments):
    with pytest.raises(manille.ManilleError):
        manille.deal_score(*arguments)
