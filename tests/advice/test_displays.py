import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

import manille

mpl.use("Agg")
H = "AQ97.108.K.A"


def test_the_chart_draws_each_choice_with_its_interval_on_the_axes_given():
    result, ax = manille.analyse(H, deals=500), Figure().subplots()
    assert result.plot(ax) is ax
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(result.table.value.tolist())
    whiskers = ax.collections[0].get_segments()
    assert [(right[0] - left[0]) / 2 for left, right in whiskers] == pytest.approx(result.table.error.tolist())


def test_with_a_score_the_chart_shows_the_manche():
    result = manille.analyse(H, score=(50, 90), deals=500)
    assert [bar.get_width() for bar in result.plot().patches] == pytest.approx((100 * result.table.manche).tolist())


def test_a_result_draws_itself_and_users_text_stays_text():
    def quiet(hand, after, score):
        return {"pass": 1}

    quiet.__name__ = "<script>"
    result = manille.analyse(H, "hearts", styles={"east": quiet}, deals=100)
    html = result._repr_html_()
    assert "A<br>♠" in html and f"{result.table.value.iloc[0]:+.2f}" in html
    assert "&lt;script&gt;" in html and "<script>" not in html
