import re

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

import manille
from pages import as_shown, words_in

mpl.use("Agg")
H = "AQ97.108.K.A"


def test_the_chart_draws_each_choice_with_its_interval_on_the_axes_given():
    result, ax = manille.analyse(H, deals=500), Figure().subplots()
    assert result.plot(ax) is ax
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(result.table.value.tolist())
    whiskers = ax.collections[0].get_segments()
    errors = (result.table.error**2 + result.table.model_error**2) ** 0.5
    assert [(right[0] - left[0]) / 2 for left, right in whiskers] == pytest.approx(errors.tolist())


def test_with_a_score_the_chart_shows_the_manche():
    result = manille.analyse(H, score=(50, 90), deals=500)
    assert [bar.get_width() for bar in result.plot().patches] == pytest.approx((100 * result.table.manche).tolist())


def test_a_result_draws_itself_and_users_text_stays_text():
    def quiet(hand, after, score):
        return {"pass": 1}

    quiet.__name__ = "<script>"
    result = manille.analyse(H, "hearts", players={"east": manille.Player(style=quiet)}, deals=100)
    html = result._repr_html_()
    assert "A<br>♠" in html and as_shown(*result.table.iloc[0][:3], most=2, sign="+") in words_in(html)
    assert "&lt;script&gt;" in html and "<script>" not in html


def test_at_a_score_every_chart_shows_the_manche_and_a_choice_keeps_its_colour():
    result = manille.analyse(H, "hearts pass", score=(99, 40), deals=2000)
    bars, lines = result.plot(), result.plot(kind="convergence").lines
    assert [line.get_ydata()[-1] for line in lines] == pytest.approx((100 * result.table.manche).tolist())
    assert [mpl.colors.to_rgb(line.get_color()) for line in lines] == [bar.get_facecolor()[:3] for bar in bars.patches]
    assert max(bars.get_xticks()) == 100


def test_a_score_of_nothing_has_a_bar_of_its_own():
    result = manille.analyse("10AK.10A.10A.9", deals=2000)
    heights, edges, _ = result.plot(kind="spread").patches[0].get_data()
    assert heights[edges.searchsorted(0) - 1] == pytest.approx(result.table.tie.iloc[0])


@pytest.mark.slow
def test_a_narrow_terminal_breaks_no_number(python):
    wide, narrow = (
        python("-m", "manille", "bid", H, "--deals", "300", COLUMNS=width).stdout for width in ("200", "40")
    )
    figures = [sorted(re.findall(r"[-+]?[\d.]+ ± [\d.]+|\d+%", screen)) for screen in (wide, narrow)]
    assert figures[0] == figures[1] and max(map(len, narrow.splitlines())) <= 40


def test_every_chart_and_table_says_what_it_is_of():
    result = manille.analyse(H, "hearts", score=(85, 60), players={"south": "bold"}, rules="tournoi", deals=200)
    for kind in ("choices", "spread", "split", "convergence"):
        title = " ".join(result.plot(Figure().subplots(), kind=kind).get_title("left").split())
        assert all(words in title for words in ("A Q 9 7", "'hearts'", "tournoi", "85–60", "south=bold"))
        said = {"hand": H, "after": "hearts", "rules": "tournoi", "score": "85-60", "players": "south=bold"}
        assert said.items() <= result.plot_data(kind).attrs.items()


def test_the_grid_of_scores_is_a_frame_of_analyses():
    grid = manille.analyse(H, "hearts", deals=200).plot_data("scores").set_index(["us", "them", "choice"])
    alone = manille.analyse(H, "hearts", deals=200, score=(75, 20)).table
    assert len(grid) == 49 * 2 and grid.manche[75, 20, "coinche"] == alone.manche["coinche"]
