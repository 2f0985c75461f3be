import json

import pytest

import manille
from manille.practice.kinds import read_theme_and_kinds


@pytest.fixture(scope="module")
def mixed():
    return manille.problems(8, seed=2)


@pytest.mark.slow
def test_a_problem_has_a_clear_best_and_a_tempting_choice_that_loses(mixed):
    assert mixed.kind.value_counts().tolist() == [2] * 4
    for row in mixed.itertuples():
        asked = (row.hand, row.after) if row.kind in ("naming", "doubling") else (row.hand, row.after, row.played)
        result = (manille.analyse if len(asked) == 2 else manille.analyse_play)(*asked, deals=10_000, seed=9)
        assert result.table.gap[row.best] < 0.1 and result.table.gap[row.tempting] > 1.2 and row.why


@pytest.mark.slow
def test_doubling_problems_are_not_all_passes_nor_leads_all_trumps():
    assert (manille.problems(4, kind="doubling").best == "pass").sum() == 2
    leads = manille.problems(4, kind="lead")
    trumps = [manille.Card(row.best).suit in row.after for row in leads.itertuples()]
    assert sum(trumps) == 2 and (leads.played == "").all()


@pytest.mark.slow
def test_a_seed_fixes_the_problems_on_any_threads():
    one, two = (manille.problems(3, theme="Load", threads=threads) for threads in (1, 2))
    assert one.equals(two) and (one.theme == "load").all() and one.played.nunique() == 3
    assert not one.equals(manille.problems(3, theme="load", seed=2))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"theme": "finesse"}, "not a theme"),
        ({"kind": "bids"}, "not a kind"),
        ({"theme": "load", "kind": "naming"}, "of the kind cards"),
        ({"theme": "no-trump", "rules": "tournoi no_trump=off"}, 'with no_trump = "off"'),
        ({"theme": "short-trumps", "rules": "manillen"}, "with may_pass = false"),
        ({"theme": "light-double", "rules": "coinchee max_multiplier=1"}, "with max_multiplier = 1"),
        ({"kind": "doubling", "rules": "coinchee max_multiplier=1"}, "with max_multiplier = 1"),
        ({"count": 0}, "from 1 to 1,000"),
    ],
)
def test_what_cannot_be_found_is_refused_at_once(arguments, words):
    with pytest.raises(manille.ManilleError, match=words):
        manille.problems(**arguments)


def test_the_sheet_has_the_answers_on_their_own_page(cli, tmp_path):
    command = "problems", "--count", 2, "--theme", "short-trumps"
    screen = cli(*command, "--out", tmp_path / "sheet.html").stdout
    questions, answers = (tmp_path / "sheet.html").read_text("utf-8").split("break-before:page")
    assert "too few" not in screen + questions and questions.count("Which call?") == 2
    for problem in json.loads(cli(*command, "--format", "json").stdout)["problems"]:
        assert problem["why"] in answers


def test_a_mixed_set_has_no_doubles_where_a_double_changes_nothing():
    assert read_theme_and_kinds(None, None, manille.Rules(max_multiplier=1)) == (None, ["naming", "lead", "cards"])
