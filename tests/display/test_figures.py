"""No figure on a screen has a digit finer than its ±."""

import pytest

from manille.display.figures import rounded, rounded_alike
from manille.display.words import chance_text
from manille.engine.stats.estimate import Appraisal, Estimate
from manille.text.language import figure, speaking


@pytest.mark.parametrize(
    ("errors", "text"),
    [
        ((0, 0), "+6.14 ± 0.00"),
        ((0.001, 0), "+6.14 ± 0.01"),
        ((0.03, 0.04), "+6.14 ± 0.05"),
        ((0.097, 0), "+6.1 ± 0.1"),
        ((0.02, 0.3), "+6.1 ± 0.3"),
        ((0.6, 0.8), "+6 ± 1"),
        ((3, 4), "+6 ± 5"),
        ((14, 0), "+6 ± 14"),
    ],
)
def test_a_figure_ends_at_the_first_digit_of_both_its_errors_together(errors, text):
    assert f"{rounded(Appraisal(6.137, *errors)):+.2f}" == text
    assert f"{rounded(Appraisal(6.137, *errors)).alone:+.2f}" == text.split()[0]


def test_a_column_shares_its_decimals_but_one_unsure_row_leaves_the_others_their_tenths():
    column = rounded_alike([Estimate(0.714, error) for error in (0, 0.02, 0.3, 2)])
    assert [f"{each:.2f}" for each in column] == ["0.7 ± 0.0", "0.7 ± 0.1", "0.7 ± 0.3", "1 ± 2"]


def test_a_chance_is_rounded_in_percent_and_in_the_language():
    chance = rounded(Appraisal(0.61576, 0.003, 0.004))
    assert (figure("{:.2%}", chance), chance_text(chance)) == ("61.6% ± 0.5%", "61.6 ± 0.5%")
    with speaking("fr"):
        assert chance_text(chance).split() == ["61,6", "±", "0,5", "%"]
