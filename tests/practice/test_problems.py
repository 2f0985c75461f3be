import json
from dataclasses import replace

import pytest

import manille
from manille.notation.questions import card_question
from manille.practice.api import found_problems
from manille.practice.finding import Problem
from manille.practice.kinds import read_theme_and_kinds
from manille.practice.maxims import maxim_in
from manille.practice.sheet import problems_result
from pages import one_line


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
def test_doubling_problems_are_not_all_passes_nor_leads_all_trumps_or_all_after_partner_named():
    assert (manille.problems(4, kind="doubling", seed=1).best == "pass").sum() == 2
    leads = manille.problems(4, kind="lead", seed=1)
    trumps = [manille.Card(row.best).suit in row.after for row in leads.itertuples()]
    assert sum(trumps) == 2 and (leads.played == "").all()
    assert leads.after.str.startswith("pass").sum() == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("theme", "own_move"),
    [
        ("light-double", "pass"),
        ("missed-double", "coinche|surcoinche"),
        ("no-trump", "no-trump"),
        ("short-trumps", "pass"),
        ("long-trumps", "spades|hearts|diamonds|clubs"),
    ],
)
def test_a_themes_own_call_is_right_in_half_its_problems_and_tempting_in_the_others(theme, own_move):
    found = manille.problems(2, theme=theme, seed=1).sort_values("near_miss")
    assert found.near_miss.tolist() == found.tempting.str.fullmatch(own_move).tolist() == [False, True]
    assert found.best.str.fullmatch(own_move).tolist() == [True, False]


@pytest.mark.slow
def test_where_nobody_may_pass_the_long_suit_is_set_against_a_shorter_one():
    found = manille.problems(2, theme="long-trumps", rules="manillen", seed=1).sort_values("near_miss")
    assert found.near_miss.tolist() == (found.best == "no-trump").tolist() == [False, True]


@pytest.mark.slow
def test_a_near_miss_for_keeping_trumps_is_one_in_which_a_trump_is_best():
    found = manille.problems(4, theme="keep-trumps", seed=1)
    assert found.near_miss.sum() == 2
    for row in found.itertuples():
        best = manille.analyse_play(row.hand, row.after, row.played, deals=4000, seed=9).table.index[0]
        assert (manille.Card(best).suit in row.after) == row.near_miss != (manille.Card(row.tempting).suit in row.after)


# Each position is the hand that is left, the calls, and the cards so far.
LEAD, DOUBLED = ("109.A8.K.10Q7", "spades", ""), ("109.A8.K.10Q7", "spades coinche", "")
THIRD_HAND = "98.A7.K8.J7", "spades", "10H 8H"
DISCARD = "-.A8.K.10QJ97", "no-trump", "10S"


@pytest.mark.parametrize(
    ("theme", "seen", "advised", "shunned"),
    [
        ("draw-trumps", LEAD, "10♠ 9♠", "A♥ 8♥ K♦ 10♣ Q♣ 7♣"),
        ("keep-trumps", LEAD, "A♥ 8♥ K♦ 10♣ Q♣ 7♣", "10♠ 9♠"),
        ("cash", LEAD, "10♠ 10♣", "9♠ A♥ 8♥ K♦ Q♣ 7♣"),
        ("keep-master", LEAD, "9♠ A♥ 8♥ K♦ Q♣ 7♣", "10♠ 10♣"),
        ("make-void", LEAD, "K♦", "10♠ 9♠ A♥ 8♥ 10♣ Q♣ 7♣"),
        ("lead-to-partner", LEAD, "A♥ 8♥ K♦", "10♠ 9♠ 10♣"),
        ("leave-suit", LEAD, "10♠ 9♠ 10♣ Q♣ 7♣", "A♥ 8♥ K♦"),
        ("into-coincher", DOUBLED, "10♠ 9♠ 8♥ 10♣ Q♣ 7♣", "A♥ K♦"),
        ("through-coincher", DOUBLED, "A♥ 8♥ K♦", "10♠ 9♠ 10♣ Q♣ 7♣"),
        ("force-ruff", ("109.A8.K.Q7", "spades", "10C 8C 9C JC"), "Q♣ 7♣", "10♠ 9♠ A♥ 8♥ K♦"),
        ("avoid-ruff", ("109.A8.K.Q7", "spades", "10C 8C 9C JC"), "10♠ 9♠ A♥ 8♥ K♦", "Q♣ 7♣"),
        ("load", THIRD_HAND, "A♥", "7♥"),
        ("unblock", ("98.A7.K8.J7", "no-trump", "10H 8H"), "A♥", "7♥"),
        ("play-low", ("98.A7.K8.J7", "spades", "10H"), "7♥", "A♥"),
        ("take-trick", ("98.A9.K8.J7", "spades", "8H"), "A♥", "9♥"),
        ("set-up", ("98.A9.K8.J7", "spades", "8H"), "A♥", "9♥"),
        ("guard", DISCARD, "K♦ 10♣ Q♣ J♣ 9♣ 7♣", "8♥"),
        ("discard", DISCARD, "K♦", "A♥ 8♥ 10♣ Q♣ J♣ 9♣ 7♣"),
        ("run-suit", ("109.A8.K.10Q7", "no-trump", ""), "10♣", "10♠ 9♠ A♥ 8♥ K♦"),
        *((theme, LEAD, "", "") for theme in ("load", "guard", "run-suit", "into-coincher", "avoid-ruff", "no-trump")),
        ("to-coincher", DOUBLED, "", ""),
        ("to-coincher", ("109.A8.K.Q7", "spades pass coinche", "8C 10C 9C JC"), "A♥ 8♥ K♦ Q♣ 7♣", "10♠ 9♠"),
        ("keep-entry", ("109.A8.K.10Q7", "no-trump", ""), "9♠ A♥ 8♥ K♦ Q♣ 7♣", "10♠ 10♣"),
        ("keep-stopper", ("98.A7.K8.J7", "no-trump", "10H"), "7♥", "A♥"),
        ("draw-trumps", THIRD_HAND, "", ""),
    ],
)
def test_a_maxim_is_what_the_theme_would_play_at_a_glance(theme, seen, advised, shunned):
    maxim = maxim_in(card_question(*seen, (), manille.Rules(), "en"), theme) or ((), ())
    assert [set(side) for side in maxim] == [set(advised.split()), set(shunned.split())]


def test_problems_are_new_each_time_and_the_printed_seed_sets_them_again(cli):
    command = "problems", "--count", 1, "--kind", "doubling"
    first, second = (json.loads(cli(*command, "--format", "json").stdout) for _ in range(2))
    assert first["seed"] != second["seed"] and first["problems"][0]["seed"] == first["seed"]
    again = one_line(cli(*command, "--seed", first["seed"]).stdout)
    assert first["problems"][0]["why"] in again and again.endswith(f"seed {first['seed']}")


def test_the_screen_says_who_played_each_card_and_gives_both_of_two_equal_cards():
    found = found_problems(1, "load", None, 1, 1, "coinchee")
    ((_, lesson),) = found.problems
    deal = manille.Deal([None, "987.A87.K.J", None, None], "spades", "10H").state
    lesson = replace(lesson, choice="A♥", cost=replace(lesson.cost, best="7♥"))
    screen = problems_result(found._replace(problems=[Problem(deal, lesson)]), with_answers=True).screen
    lines = [text for paragraph in screen for block in paragraph for text in getattr(block, "texts", ())]
    assert "Trick 1: South 10♥." in lines and any(line.startswith("1. Play 8♥ or 7♥, not A♥.") for line in lines)


@pytest.mark.slow
def test_a_seed_fixes_the_problems_on_any_threads():
    one, two = (manille.problems(3, theme="Load", seed=1, threads=threads) for threads in (1, 2))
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


def test_a_mixed_set_has_no_doubles_where_a_double_changes_nothing():
    assert read_theme_and_kinds(None, None, manille.Rules(max_multiplier=1)) == (None, ["naming", "lead", "cards"])
