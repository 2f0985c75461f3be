"""Verdicts, tables and screens allow for how far another training may put a value. The figures are made up."""

from dataclasses import replace

import pytest

import manille
from manille.advice.insight import Insight
from manille.advice.screen import verdict_html
from manille.engine.stats.estimate import Estimate
from manille.practice.finding import _leads_by
from manille.search.findings import Cost, Option
from pages import one_line, words_in


@pytest.fixture(scope="module")
def findings():
    return manille.analyse("AQ97.108.K.A", "hearts", deals=50).findings


def made_up(findings, gap, gap_model_error, **insight):
    """An analysis whose coinche trails the pass by a gap with a sampling error of 0.3."""
    best = Option("pass", 6.137, 0.03, 0, 0, 0.5, 0, 0.5, model_error=0.4)
    other = Option("coinche", 6.137 - gap, 0.3, gap, 0.3, 0.5, 0, 0.5, model_error=0.4, gap_model_error=gap_model_error)
    return manille.Analysis(replace(findings, options=(best, other)), Insight(**insight))


@pytest.mark.parametrize(("gap", "model_error", "is_real"), [(0.45, 0, True), (0.45, 0.4, False), (0.55, 0.4, True)])
def test_a_gap_is_real_only_beyond_both_errors_together(findings, gap, model_error, is_real):
    result = made_up(findings, gap, model_error)
    assert ("A tie between" not in str(result)) == result.findings.options[1].is_worse == is_real
    assert result.findings.plain_cost("coinche").is_at_least(0) == is_real
    assert _leads_by(result.findings, 1, "coinche", 0, 1) == is_real


def test_at_a_score_the_manche_and_the_points_each_have_their_model_error():
    level = Option("pass", 0, 0, 2, 0.1, 1, 0, 0, manche=0.5, manche_gap=0.01, counted_gap=2)
    assert not level.ties_with_best
    assert (level := replace(level, manche_gap_model_error=0.02)).ties_with_best and level.is_worse
    assert not replace(level, counted_gap_model_error=3).is_worse


def test_the_table_keeps_the_errors_apart_and_every_screen_shows_them_as_one(findings):
    result = made_up(findings, 2.26, 0.4)
    assert result.table.loc["coinche", "error":"gap_model_error"].tolist() == [0.3, 0.4, 2.26, 0.3, 0.4]
    for text in (one_line(result), words_in(result._repr_html_())):
        assert "pass +6.1 ± 0.4" in text and "coinche +3.9 ± 0.5 2.3 ± 0.5" in text and "simulator's training" in text
    assert "pass +6.1 ± 0.4 coinche +3.9 ± 0.5" in words_in(verdict_html(result.findings, Insight()))
    ax = result.plot()
    assert [text.get_text() for text in ax.texts] == ["+6.1 ± 0.4", "+3.9 ± 0.5"]
    (low, _), (high, _) = ax.collections[0].get_segments()[1]
    assert high - low == pytest.approx(1)


@pytest.mark.parametrize(("model_error", "depends"), [(0, True), (4, False)])
def test_another_table_changes_the_verdict_only_beyond_both_errors_and_a_file_keeps_them(
    findings, tmp_path, model_error, depends
):
    tables = {"novice": Cost("coinche", Estimate(3, 0.1), 0, model_error)}
    (result := made_up(findings, 2, 0.4, other_tables=tables)).save(tmp_path / "kept.json")
    loaded = manille.load(tmp_path / "kept.json")
    assert ("It depends on the table" in str(loaded)) == depends and str(loaded) == str(result)
    assert loaded.findings.options == result.findings.options
    assert loaded.other_tables.cost_model_error["novice"] == model_error
