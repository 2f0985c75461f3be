"""What commit 16a3dc3 stored opens whole.

That commit wrote every file read here, but for the player E, who was added by hand. A `.txt` file is what it printed.
"""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import manille
from manille.models.fitted import Models
from pages import figures_in, in_order, one_line, parsed, words_in
from stored import checks
from stored.checks import holds

DATA = Path(__file__).parents[1] / "data/release-16a3dc3"
ANALYSES = ["call-styles-and-players", "call-styles", "card-players"]


def record_of(name):
    return json.loads((DATA / f"{name}.json").read_text("utf-8"))


def seats_in(record):
    """What an analysis in JSON says of each seat, whether under `players` or under `styles`."""
    players, styles = record.get("players", {}), record.get("styles", {})
    return {seat: players.get(seat, {}) | ({"style": styles[seat]} if seat in styles else {}) for seat in checks.SEATS}


@pytest.mark.parametrize("name", ANALYSES)
def test_its_analyses_keep_their_question_their_figures_and_their_players(cli, name):
    written = record_of(name)
    shown = json.loads(cli("show", DATA / f"{name}.json", "--format", "json").stdout)
    question = ["hand", "after", "played", "given", "seat", "score", "manches", "play", "seed"]
    answer = ["deals", "effective_deals", "complete", "best", "options"]
    assert holds(shown, {key: written[key] for key in question + answer if key in written})
    assert holds(seats_in(shown), seats_in(written))


@pytest.mark.parametrize("name", ANALYSES)
def test_its_analyses_load_with_their_tables_and_explanations(name):
    written, loaded = record_of(name), manille.load(DATA / f"{name}.json")
    insight = written["insight"]
    assert holds(loaded.table.reset_index().to_dict("records"), written["options"])
    assert loaded.layouts == written["layouts"] and loaded.why == insight["lesson"]["texts"]["en"]
    reasons = [
        {"rival": insight["reasons"]["rival"], "fact": fact["fact"]}
        | {name: fact[name][0] for name in ("chance", "gain_if", "gain_else")}
        | {f"{name}_error": fact[name][1] for name in ("chance", "gain_if", "gain_else")}
        for fact in insight["reasons"]["facts"]
    ]
    assert reasons and holds(loaded.reasons.to_dict("records"), reasons)
    tables = {
        table: {"best": cost["best"], "cost": cost["points"][0], "cost_error": cost["points"][1]}
        for table, cost in insight["other_tables"].items()
    }
    assert holds(loaded.other_tables.to_dict("index"), tables)


@pytest.mark.parametrize("name", ANALYSES)
def test_its_analyses_show_every_figure_and_the_explanation_in_each_language(cli, name):
    shown, printed = cli("show", DATA / f"{name}.json").stdout, (DATA / f"{name}.txt").read_text("utf-8")
    # The figures come in the same order, and others may have come between them.
    figures = iter(figures_in(shown))
    assert all(figure in figures for figure in figures_in(re.sub("± is a 95%.*", "", printed)))
    for lang, text in record_of(name)["insight"]["lesson"]["texts"].items():
        assert one_line(text) in one_line(cli("show", DATA / f"{name}.json", "--lang", lang).stdout)


@pytest.mark.parametrize(
    ("name", "assumed"),
    [
        (
            "call-styles-and-players",
            {
                "South": ["cautious"],
                "North": ["bold", "doubl", "novice"],
                "East": ["name|naming", "no.trump", "slip|skill"],
            },
        ),
        ("call-styles", {"West": ["timid"], "North": ["bold"], "East": ["timid"]}),
        ("card-players", {"West": ["bold", "novice"], "North": [r"\bB\b", "novice"]}),
    ],
)
def test_its_analyses_still_say_who_sat_where(cli, name, assumed):
    shown = one_line(cli("show", DATA / f"{name}.json").stdout)
    for seat, habits in assumed.items():
        said = " ".join(re.findall(rf"{seat}((?:(?!South|West|North|East)[^.])*)", shown))
        assert all(re.search(habit, said) for habit in habits), (seat, said)


@pytest.mark.parametrize("name", ANALYSES)
def test_its_analyses_have_no_model_error_and_are_shown_the_same_once_saved_again(tmp_path, name):
    loaded = manille.load(DATA / f"{name}.json")
    assert (loaded.table[["model_error", "gap_model_error"]] == 0).all(axis=None) and "sampling only" in str(loaded)
    loaded.save(tmp_path / "again.json")
    assert str(manille.load(tmp_path / "again.json")) == str(loaded)


def test_its_file_of_players_opens_whole(tmp_path):
    written = tomllib.loads((DATA / "players.toml").read_text("utf-8"))["players"]
    known = manille.load_players(DATA / "players.toml")
    assert list(known) == list(written) == list("ABCDE")
    assert holds(known.table.to_dict("index"), {name: written[name] for name in "ABCD"})
    known.save(tmp_path / "again.toml")
    assert holds(tomllib.loads((tmp_path / "again.toml").read_text("utf-8"))["players"], written)


def test_its_survey_of_a_kind_of_hand_opens_whole():
    rows, settings = pd.read_parquet(DATA / "survey"), record_of("survey/_survey")
    survey = manille.load_survey(DATA / "survey")
    assert survey.complete and len(rows) == settings["hands"] and survey.table[rows.columns].equals(rows)
    assert (survey.table[["coinche_model_error", "pass_model_error"]] == 0).all(axis=None)
    assert (survey.share, survey.share_error) == (settings["share"], settings["share_error"])
    assert survey.choices.value.to_dict() == pytest.approx(rows[["coinche", "pass"]].mean().to_dict())
    assert in_order(settings["given"], one_line(survey))
    printed = re.findall(r"\S+ ± \S+", (DATA / "survey.txt").read_text("utf-8"))
    assert len(printed) == 7 and in_order(printed, one_line(survey))


@pytest.mark.slow
def test_its_surveys_in_the_usual_folder_block_no_new_survey_or_chart_and_still_open(cli, tmp_path, monkeypatch):
    """It finished the survey after hearts, and was interrupted in the dealer's."""
    folder = shutil.copytree(DATA / "surveys", tmp_path / "surveys") / "coinchee"
    rows = {name: pd.read_parquet(folder / name) for name in ("dealer", "hearts")}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Models, "digest", lambda models: "retrained")
    assert len(manille.load_survey().table) == 8 and not manille.load_survey().complete

    survey = cli("survey", "--hands", 3)
    assert survey.exit_code == 0 and f"kept in {Path('surveys/coinchee/dealer/_earlier-1')}" in one_line(survey.stderr)
    chart = cli("chart", "--deals", 100)
    assert chart.exit_code == 0 and "hearts is left out" in one_line(chart.stderr)
    assert list(manille.load_survey().table.fit) == ["retrained"] * 3
    assert manille.load_survey(folder / "hearts").table[rows["hearts"].columns].equals(rows["hearts"])

    assert cli("survey", "--after", "hearts", "--hands", 4).exit_code == 0
    assert list(manille.load_survey(folder).table.fit) == ["retrained"] * 7
    for name, written in rows.items():
        assert manille.load_survey(folder / name / "_earlier-1").table[written.columns].equals(written)


@pytest.mark.slow
def test_every_deal_of_its_matches_uploads_and_entries_opens_whole(page, stored):
    assert stored("PRAGMA user_version") == [(2,)]
    checks.check_every_deal_opens(page, stored)
    assert in_order(["B, timid", "novice", "Tuesday", "Monday", "evening.csv"], page("/review"))
    ((notices,),) = stored("SELECT notices FROM collections WHERE name = 'Monday'")
    assert json.loads(notices)[0] in words_in(page("/review/deals/2"))


def test_its_grades_keep_their_lessons(page, stored):
    grades = stored("SELECT deal, grade FROM grades JOIN reviews USING (deal)")
    lessons = [(deal, lesson) for deal, grade in grades if (lesson := json.loads(grade)[1])]
    shown = {deal: words_in(page(f"/review/deal/{deal}")) for (deal,) in stored("SELECT deal FROM reviews")}
    assert {deal for deal, _ in lessons} == set(shown) == {11, 12, 13, 14}
    assert all(lesson["texts"]["en"] in shown[deal] for deal, lesson in lessons)
    assert "You had a hint for 1 of your 6 choices" in shown[14] and "forgotten in trick 7" in shown[12]


@pytest.mark.parametrize(
    ("address", "printed"),
    [
        ("/review/deals/2", ["A and C 12, B and D 46", "Your costliest", "41 decisions: 13 were wrong", "82.5 ± 0.8"]),
        ("/review/deals/4", ["Left and Right 96", "26 decisions: 10 were wrong", "42.8 ± 0.9", "1 of the wrong"]),
        ("/practice/progress", ["2 mistakes, which cost 21 or 22", "3 of 6", "In 3 deals", "about 50", "hint: 1"]),
    ],
)
def test_its_grades_add_up_to_what_it_showed(page, address, printed):
    assert in_order(printed, words_in(page(address)))


def test_its_people_can_still_be_picked_and_advice_assumes_their_traits(page, stored):
    offered = {option.text: option["value"] for option in parsed(page("/")).select("#left option")}
    assert {f"{name} – evening.csv" for (name,) in stored("SELECT name FROM people")} < set(offered)
    asked = f"/advice?hand=J9.10K8.A7.Q&after=hearts&right={offered['B – evening.csv']}"
    assert re.search(r"South \(B\)[^.]*novice", words_in(page(asked)))


def test_its_problems_come_back_with_their_attempts(page, stored):
    attempts = stored(
        "SELECT problem, number, choice, saved FROM attempts JOIN answers ON deal = problem AND line LIKE '%' || choice"
    )
    assert len(attempts) == 6
    for problem, number, choice, saved in attempts:
        shown = words_in(page(f"/practice/{problem}?attempt={number}"))
        assert f"{choice} ← chosen" in shown
        for option in json.loads(saved)["options"]:
            assert (f"{100 * option['manche']:.2f}" if "manche" in option else f"{option['value']:+.2f}") in shown
        assert "An earlier version of Manille gave these grades" in shown
    for kind in ("doubling", "cards"):
        checks.check_own_problem_comes_back(page, stored, kind)


def test_its_matches_stand_where_they_were_left_and_go_on(page, stored):
    assert "Left and Right win the match" in page("/play/4") and "Take it back" in page("/play/6")
    assert "/play/5" in page("/") and "dealt 4-4" in page("/play/5")
    checks.check_match_goes_on(page, stored, 5, "Left – B; Partner – expert; Right – club (timid)")


@pytest.mark.parametrize(("number", "name"), [(4, "download-match.csv"), (2, "download-upload.csv")])
def test_its_downloads_come_out_the_same_from_its_store_and_after_an_upload(page, number, name):
    checks.check_download(page, number, DATA / name)
