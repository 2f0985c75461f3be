"""The page that is played without a server, as its text. tests/web/test_practice.py opens it in a browser."""

import json
import re

import pytest

import manille
from examples import BLUNDER
from manille.reviews import exercises
from pages import parsed, rows_in, words_in


def answers_in(exercise):
    """What a tap on each choice shows."""
    return {each["value"]: words_in(each.find_next(class_="answer")) for each in exercise.select("input")}


@pytest.mark.slow
def test_the_page_of_problems_answers_every_legal_choice_and_needs_nothing_else(cli, tmp_path):
    command = "problems", "--count", 2, "--theme", "load", "--seed", 1
    screen = cli(*command, "--out", tmp_path / "sheet.html").stdout
    page = parsed(html := (tmp_path / "sheet.html").read_text("utf-8"))
    assert "Answers" not in screen and not re.search(r"<script|<link|src=|url\(|href=\"[^#]", html)
    assert "Rules coinchee · seed 1" in words_in(html).split("1. Which card?")[0]
    problems = json.loads(cli(*command, "--format", "json").stdout)["problems"]
    for problem, exercise, key in zip(problems, page.select(".exercise"), page.select(".key li"), strict=True):
        gaps = manille.analyse_play(problem["hand"], problem["after"], problem["played"], deals=4000, seed=9).table.gap
        answers, right = answers_in(exercise), set(gaps.index[gaps < 0.1])
        assert answers.keys() == set(gaps.index)
        assert {choice for choice, answer in answers.items() if answer.startswith("Right!")} == right
        assert set(re.findall(r"\w+[♠♥♦♣]", words_in(key).split(", not")[0])) == right
        assert re.match(rf"{problem['tempting']}: \w+ \S+ was better by", answers[problem["tempting"]])
        assert all(("near miss" in text) == problem["near_miss"] for text in (*answers.values(), key.text))


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    path = tmp_path_factory.mktemp("evening") / "evening.csv"
    path.write_text(f"after;played;players\n{BLUNDER};A, B, <i>C, D", "utf-8")
    return path


@pytest.fixture(scope="module")
def review(evening):
    return manille.review(evening)


def written(review, path, *player):
    review.practice(path, *player)
    return parsed(path.read_text("utf-8"))


@pytest.mark.slow
def test_a_players_page_has_his_real_mistakes_and_recalls_each_only_after_a_tap(review, tmp_path):
    page = written(review, tmp_path / "mine.html", "<I>c")
    his = review.table.query("player == '<i>C' and grade in ('mistake', 'blunder')").sort_values("cost")[::-1]
    assert len(page.select(".exercise")) == len(his) > 0 and "<i>C" in page.h1.text and not page.select("i")
    for row, exercise in zip(his.itertuples(), page.select(".exercise"), strict=True):
        answers = answers_in(exercise)
        assert answers[row.best].startswith("Right!") and row.grade in answers[row.choice]
        assert row.why in answers[row.choice]
        assert all(re.search(f"You .*{row.choice}.* at the table", answer) for answer in answers.values())
        assert "at the table" not in exercise.select_one(".story").text
    worst = page.select_one(".exercise")
    assert rows_in(worst)[0][1:5] == ["A", "B", "You", "D"] and rows_in(worst)[7][1:5] == ["▸J♣", "Q♠", "", ""]
    assert "Your partner is A." in words_in(worst)


@pytest.mark.slow
def test_a_page_with_too_many_mistakes_keeps_the_costliest_and_says_so(review, tmp_path, monkeypatch):
    monkeypatch.setattr(exercises, "MOST_MISTAKES", 1)
    page, real = written(review, tmp_path / "all.html"), review.table.query("grade in ('mistake', 'blunder')")
    worst = real.sort_values("cost").iloc[-1]
    assert f"These are 1 of {len(real)} mistakes." in page.text and len(page.select(".exercise")) == 1
    assert f"{worst.player} played {worst.choice} at the table" in words_in(page)


def test_the_command_writes_a_seats_page_and_says_if_there_is_no_mistake_or_the_record_has_gaps(cli, tmp_path):
    for played, words in (("10H", "no mistake of 2 points"), ("10C JC _C QC 10H AH", "has been filled in")):
        deal = "--after", "spades", "--played", played, "--hand", "west=987.A87.K.J"
        assert cli("review", *deal, "--practice", tmp_path / "a.html", "--for", "West").exit_code == 0
        assert words in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "words"),
    [(("--for", "A"), "give both"), (("--practice", "a.html", "--for", "E"), "Their players are A, B, <i>C, D.")],
)
def test_a_name_that_cannot_be_used_is_refused(cli, evening, tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    result = cli("review", evening, *options)
    assert result.exit_code == 2 and words in result.output and not list(tmp_path.iterdir())
