"""Matches at the table, against their own downloaded deals, replayed and scored plainly."""

import contextlib
import csv
import functools
import io
import itertools
import math
import random
import re
import sqlite3
import statistics
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
from matplotlib.figure import Figure

import manille
import plain
from examples import BLUNDER
from manille.coach.sentences import Points
from manille.coach.themes import TITLES
from manille.web import grades
from manille.web.grades import choice_in
from pages import CARD, figures_in, in_order, parsed, rows_in, words_in

# Their shared fixtures take seconds.
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("rough_grades")]

SEATS = ["south", "west", "north", "east"]
SIDES = "You and Partner", "Left and Right"


class Played(NamedTuple):
    """A finished deal, with the user's seat in it and every page that he saw."""

    deal: manille.Deal
    seat: int
    score: str
    pages: list[str]


def downloaded(guest):
    text = guest.get(f"/review/deals/{guest.address.split('/')[-1]}/download").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def played_out(guest, pick):
    pages = [guest.page]
    while guest.step(pick):
        pages.append(guest.page)
        if 'class="count' in guest.page:
            row = downloaded(guest)[-1]
            deal = manille.Deal(None, row["after"], row["played"], rules=row["rules"])
            yield Played(deal, row["players"].split(", ").index("You"), row["score"], pages)
            pages = []


def progress_of(guest):
    return {name: figures_in(" ".join(cells)) for name, *cells in rows_in(guest.get("/practice/progress").text)}


@pytest.fixture(scope="module")
def matches(lasting_visitor):
    """A visitor, the deals of his two whole matches of random choices, and his progress after the first two deals."""
    guest, rng = lasting_visitor(), random.Random(1)
    first = played_out(guest.begin(level="club", tutor="on", short="on"), rng.choice)
    early, progress = [next(first), next(first)], guest.words_at("/practice/progress")
    deals = {"coinchee": [*early, *first]}
    deals["manillen"] = list(played_out(guest.begin(level="novice", rules="manillen"), rng.choice))
    return guest, deals, progress


def offered(guest):
    return [box.get("value") for box in parsed(guest.get("/").text).select("[checked], [selected]")]


def standing_on(page):
    return dict(re.findall(r"<dt>(\w+)[^<]*</dt><dd>(.*?)</dd>", page))


@pytest.mark.parametrize("rules", ["coinchee", "manillen"])
def test_a_match_adds_up_and_says_who_takes_each_manche(matches, rules):
    deals, score, won, carried, manches = matches[1][rules], [0, 0], [0, 0], False, []
    for number, (deal, seat, _, pages) in enumerate(deals):
        assert seat == (deals[0].seat - number) % 4 and max(won) < deal.rules.manches
        before = standing_on(pages[0])
        assert [before["Score"], before["Manches"]] == ["{}–{}".format(*pair) for pair in (score, won)]
        assert ("This is the belle" in pages[0]) == (won == [1, 1])
        scorers, points = (deal.result < 0) ^ seat % 2, abs(deal.result) * (1 + carried)
        score[scorers] += points
        won[scorers] += (is_home := score[scorers] >= deal.rules.target)
        carried = deal.rules.tie_doubles_next and not points
        after, count = standing_on(pages[-1]), words_in(parsed(pages[-1]).select_one(".count"))
        assert [after["Score"], after["Manches"]] == ["{}–{}".format(*pair) for pair in (score, won)]
        assert not points or f"{['Your side', 'The other side'][scorers]} scores {points}." in count
        is_over = won[scorers] == deal.rules.manches
        assert (f"{SIDES[scorers]} win the match" in count) == is_over == ("Next deal" not in count)
        assert (f"{SIDES[scorers]} take the manche" in count) == (is_home and not is_over) == ("manche" in count)
        assert f"{SIDES[seat % 2]} took {deal.points} of" in count
        manches += [list(score)] * is_home
        assert ("belle" in count) == (is_home and won == [1, 1]) and ("tie doubles" in count) == carried
        score = [0, 0] if is_home else score
    finale = parsed(pages[-1]).select_one(".finale")
    assert is_over and rows_in(finale)[1:] == [[SIDES[side], *(str(each[side]) for each in manches)] for side in (0, 1)]
    assert sum("finale" in page for played in deals for page in played.pages) == 1


def test_no_page_shows_a_hidden_card_or_a_card_before_it_is_played(matches):
    for deal, seat, _, pages in [*matches[1]["coinchee"], *matches[1]["manillen"]]:
        own = set(plain.from_dotted(deal.hands[seat]))
        for page in pages:
            named, backs = set(re.findall(CARD, re.sub("</?span[^>]*>", "", page))), page.count('class="back"')
            shown = [card for card in deal.played if card not in own][: 24 - backs]
            assert named <= {*own, *shown} and named >= set(shown[-1:])


def test_the_pace_waits_longer_after_a_trick_and_never_moves_for_the_user(matches):
    pauses = {}
    for page in matches[1]["manillen"][0].pages:
        pause = re.search(r'data-after="(\d+)"', page)
        assert bool(pause) != ("data-next" in page)
        pauses.setdefault('class="trick over"' in page, set()).add(int(pause[1]) if pause else 0)
    assert max(pauses[True]) > max(pauses[False]) > 0


def test_each_card_is_spoken_and_drawn_as_new_once(matches):
    deal, seat, _, pages = matches[1]["manillen"][0]
    new = [card for page in pages for card in re.findall(r' newest">.*?aria-label="(.*?)"', page, re.DOTALL)]
    spoken = dict.fromkeys(said for page in pages for said in re.findall(r'data-say="(\w+) played (.*?)"', page))
    chairs = ["You", "Left", "Partner", "Right"]
    holders = {card: chairs[(place - seat) % 4] for place in range(4) for card in plain.from_dotted(deal.hands[place])}
    assert new == list(deal.played) and list(spoken)[:31] == [(holders[card], card) for card in deal.played[:31]]


@pytest.mark.parametrize(("rules", "level", "other"), [("coinchee", "club", "novice"), ("manillen", "novice", "club")])
def test_the_others_play_at_the_chosen_level(matches, rules, level, other):
    agrees = {level: [], other: []}
    for deal, seat, _, _ in matches[1][rules][:3]:
        table = plain.Deal(map(plain.from_dotted, deal.hands), plain.CONTRACTS[deal.view("south").trump], deal.rules)
        for card in deal.played:
            if table.seat != seat and len(table.legal()) > 1:
                for play, found in agrees.items():
                    # Any of `club`'s members may have played the deal.
                    found.append(
                        any(
                            card == manille.choose_card(table.hand, deal.after, table.played, play, seed, rules=rules)
                            for seed in range(6 if play == level else 1)
                        )
                    )
            table = table.play(card)
    assert statistics.fmean(agrees[level]) > 0.9 > 0.8 > statistics.fmean(agrees[other])


@functools.cache
def users_costs(deal, seat, score):
    """The library's review of his own hand, with the others left unknown."""
    hands = [hand if place == seat else None for place, hand in enumerate(deal.hands)]
    score = tuple(map(int, re.findall(r"\d+", score)))
    own = manille.Deal(hands, deal.after, deal.played[:28], score=score, rules=deal.rules)
    table = manille.review(own, precision=grades.GRADING.precision).table
    return table[table.seat == SEATS[seat]]


KINDS = {"naming": "Naming", "doubling": "Doubling", "lead": "The lead", "cards": "Later cards"}


def test_progress_shows_what_a_review_of_the_same_deals_finds_and_no_rate_from_two_deals(matches):
    table = pd.concat([users_costs(*played[:3]) for played in matches[1]["coinchee"][:2]])
    themes = (
        table[table.theme != "other"].groupby("theme").cost.agg(["sum", "count"]).sort_values("sum", ascending=False)
    )
    lines = [f"{TITLES[theme]} {count} mistake" for theme, count in themes["count"].items()]
    assert len(lines) > 2 and in_order(lines, matches[2]) and "±" not in matches[2]
    assert f"In 2 deals your choices gave away about {round(table.cost.sum())} points" in matches[2]


def test_progress_over_many_deals_sets_the_last_twenty_beside_them_all(visitor, tmp_path, monkeypatch):
    rng = random.Random(1)
    lost = pd.DataFrame([[rng.choice([0, 1, 4, 9]) for _ in KINDS] for _ in range(31)], columns=list(KINDS))
    (tmp_path / "data").mkdir()
    with contextlib.closing(sqlite3.connect(tmp_path / "data/manille.sqlite3")) as file, file:
        file.executescript((Path(__file__).parents[1] / "data/store-format-1.sql").read_text("utf-8"))
        [deal] = file.execute("SELECT collection, deal, players, seat, finished FROM deals WHERE id = 1")
        file.execute("UPDATE deals SET finished = 0")
        for number, costs in enumerate(lost.to_dict("records"), 1000):
            file.execute("INSERT INTO deals VALUES (?, ?, ?, ?, ?, ?)", (number, *deal))
            rows = [(number, step, kind, cost) for step, (kind, cost) in enumerate(costs.items()) if cost]
            file.executemany("INSERT INTO costs VALUES (?, ?, ?, ?)", rows)
    charts, save = [], Figure.savefig
    monkeypatch.setattr(
        Figure, "savefig", lambda chart, *file, **how: charts.append(chart) or save(chart, *file, **how)
    )
    shown, lost = progress_of(visitor()), lost.rename(columns=KINDS)
    assert shown["decision"] == [31, 20]
    for kind, column in lost.assign(**{"In all": lost.sum(axis=1)}).items():
        # Student's quantiles, with 30 and 19 degrees of freedom.
        expected = [column.mean(), 2.042 * column.sem(), column[-20:].mean(), 2.093 * column[-20:].sem()]
        assert shown[kind] == pytest.approx(expected, abs=0.51 if min(expected[1::2]) >= 0.95 else 0.051)
    [ax] = charts[0].axes
    assert [bars.get_label() for bars in ax.containers] == list(lost) and ax.get_ylim()[0] == 0 and not ax.lines
    for bars, kind in zip(ax.containers, lost, strict=True):
        assert [bar.get_center()[0] for bar in bars] == pytest.approx(range(1, 32))
        assert [bar.get_height() for bar in bars] == lost[kind].tolist()
        assert [bar.get_y() + bar.get_height() for bar in bars] == lost.cumsum(axis=1)[kind].tolist()


def test_the_tutor_stops_after_the_real_mistakes_and_the_end_lists_them_all_by_cost(matches):
    guest, stops = matches[0], 0
    for played in matches[1]["coinchee"][:1]:
        table, stopped = users_costs(*played[:3]), sum('value="stand"' in page for page in played.pages)
        assert stopped == table.grade.isin(["mistake", "blunder"]).sum()
        stops += stopped
        lessons = parsed(guest.get(parsed(played.pages[-1]).select_one("[data-load]")["data-load"]).text).select(
            "div.lesson"
        )
        wrong = table[table.grade != "good"].sort_values("cost", ascending=False)
        for lesson, row in zip(lessons, wrong.itertuples(), strict=True):
            when, text = "Auction" if pd.isna(row.trick) else f"Trick {row.trick}", words_in(lesson)
            assert re.match(f"(?i){when} · (. )?{row.choice}: {row.grade} ", text)
            assert (
                f"was better by {Points(row.cost, math.hypot(row.cost_error, row.cost_model_error))}" in text
                and row.why in text
                and len(lesson.select("p")) <= 4
            )
            moves = [*played.deal.after.split(), *played.deal.played]
            assert moves[int(lesson.a["href"].split("step=")[1])] == row.choice
    assert stops and not any('value="stand"' in page for played in matches[1]["manillen"] for page in played.pages)


def test_finished_matches_are_listed_and_none_is_offered_to_go_on_with(matches):
    guest, deals, _ = matches
    lobby = parsed(guest.get("/").text)
    assert "Go on with" not in lobby.text and offered(guest) == ["novice"] * 3 + ["manillen", "shuffled"]
    library, listed = guest.words_at("/review"), words_in(guest.graded("/review/deals/1"))
    assert f"against club {len(deals['coinchee'])} deals" in library and "Back to the table" in listed
    for deal, seat, _, _ in deals["coinchee"]:
        side = "You and Partner" if (deal.result > 0) != seat % 2 else "Left and Right"
        assert not deal.result or f"{side} +{abs(deal.result)}" in listed
    guest.act(action="deal")
    assert len(downloaded(guest)) == len(deals["manillen"]) and "New match" in guest.page
    # His own deal is reviewed from his own chair.
    second = parsed(guest.get("/review/deals/1").text).select(".rows a")[1]["href"]
    end = len(deals["coinchee"][1].deal.after.split()) + 32
    bottom = parsed(guest.get(f"{second}?step={end}").text).select_one(".chair.bottom .name")
    assert bottom.b.text == "You"


def test_an_unfinished_match_is_offered_and_its_deal_cannot_be_looked_at(visitor):
    guest = visitor()
    assert offered(guest) == ["club", "expert", "club", "coinchee", "shuffled", None]
    guest.begin(level="expert", tutor="on")
    assert offered(guest) == ["expert"] * 3 + ["coinchee", "shuffled", None]
    assert guest.get("/review/deals/1/download").status_code == 400
    assert guest.post("/play", data={"level": "open"}).status_code == 400
    guest.begin().until("Next deal")
    assert "Go on with your game" in guest.words_at("/") and guest.get("/review/deal/2").status_code == 200
    guest.act(action="take-back")
    assert "Next deal" in guest.page
    guest.step()
    assert f"Score {standing_on(guest.page)['Score']}" in guest.words_at("/") and len(downloaded(guest)) == 1
    # The other numbers are the deal under way, and his mistakes, kept as problems.
    for number, end in itertools.product([1, *range(3, 15)], ["", "/grade", "/values", "/mistakes"]):
        assert guest.get(f"/review/deal/{number}{end}").status_code == 404
    before = guest.page
    for action in ("deal", "stand", "no such action"):
        guest.act(action=action)
        assert guest.page == before
    assert not guest.get(f"{guest.address}/lesson").text


@pytest.mark.parametrize("switches", [0, 1, 2])
def test_the_tutors_switch_decides_whether_he_speaks(tempted, switches):
    for _ in range(switches):
        tempted.act(action="tutor")
    is_on = switches != 1
    assert f'aria-checked="{str(is_on).lower()}"' in tempted.page
    tempted.act(move="Q♥")
    tempted.step()
    assert ('value="stand"' in tempted.page) == is_on


def test_a_lesson_gives_the_better_card_and_why_and_the_card_can_be_taken_back(tempted):
    assert tempted.choices == ["K♦", "Q♥"] and "Play K♦" in tempted.words_at(f"{tempted.address}/hint")
    tempted.act(move="Q♥")
    # The tutor looks sooner than the next player would play.
    assert int(re.search(r'data-after="(\d+)"', tempted.page)[1]) < 500
    assert not tempted.get(f"{tempted.address}/hint").text
    tempted.step()
    lesson = tempted.words_at(f"{tempted.address}/lesson")
    assert re.match(
        r"Q♥: blunder You played Q♥, but K♦ was better by [\w ]+ points\. Ruff: .*? With K♦ your side takes this trick",
        lesson,
    )
    tempted.act(action="take-back")
    tempted.act(move="K♦")
    tempted.step()
    assert 'value="stand"' not in tempted.page
    tempted.until("New match")
    assert downloaded(tempted)[0]["played"].split(" / ")[6].startswith("JC QS KD")
    assert "position played on against club" in tempted.words_at("/review")
    assert "Points lost" not in tempted.words_at("/practice/progress")


def test_a_mistake_is_practised_under_its_own_kind_and_a_second_click_changes_nothing(stopped):
    assert "your own deals" not in stopped.words_at("/practice/next?kind=lead")
    page = parsed(stopped.get("/practice/next?kind=cards").text)
    assert "your own deals" in page.text and "Right so far" not in page.text
    address, form = page.form["action"], {"version": page.form.input["value"]}
    assert "not one of your choices" in stopped.post(address, data=form | {"move": "A♠"}).text
    for move in ("Q♥", "K♦"):
        answer = words_in(stopped.post(address, data=form | {"move": move}).text)
        assert "Not the best" in answer and "Q♥ ← chosen" in answer and "Right so far: 0 of 1." in answer
    answer = words_in(stopped.post(address, data={"version": 1, "move": "K♦"}).text)
    assert "Right!" in answer and "Right so far: 1 of 2." in answer and answer.count("Which card") == 0


@pytest.mark.parametrize(
    ("card", "news"),
    [
        (
            "K♦",
            {
                (0, 0): "You and Partner take the manche.",
                (0, 1): "You and Partner take the manche. Now for the belle.",
                (1, 0): "You and Partner win the match!",
            },
        ),
        (
            "Q♥",
            {
                (0, 0): "Left and Right take the manche.",
                (1, 0): "Left and Right take the manche. Now for the belle.",
                (1, 1): "Left and Right win the match.",
            },
        ),
    ],
)
def test_the_end_of_a_deal_is_told_at_each_count_of_manches(tempted, tmp_path, card, news):
    tempted.act(move=card)
    tempted.until("New match")
    for manches, words in news.items():
        with contextlib.closing(sqlite3.connect(tmp_path / "data/manille.sqlite3")) as file, file:
            change = "UPDATE deals SET deal = json_set(deal, '$.score', json('[99, 99]'), '$.manches', json(?))"
            file.execute(change, [str(list(manches))])
        assert parsed(tempted.get(tempted.address).text).select_one(".count b").text == words


@pytest.mark.parametrize("step", [6, 7, 8, 9])
def test_a_take_back_undoes_the_replies_too_in_every_seat(visitor, step):
    guest = visitor()
    guest.upload("after;played", BLUNDER)
    guest.sit_down(f"/review/deal/1/play-on?step={step}").act(action="tutor")
    while len(guest.choices) < 2:
        guest.step()
    before = words_in(guest.page)
    guest.step()
    guest.until("data-next").act(action="take-back")
    assert words_in(guest.page) == before


def test_a_cost_belongs_to_its_position_and_a_mistake_taken_back_is_shown_as_such(stopped):
    stopped.act(action="take-back")
    stopped.act(move="K♦")
    stopped.until("New match")
    notes = stopped.words_at("/review/deal/2/mistakes")
    assert "Trick 7 · taken back · Q♥: blunder" in notes and "Well played" not in notes and "K♦:" not in notes
    # The deal's earlier mistakes were made before he took over.
    assert notes.count("was better by") == 1


def test_playing_on_starts_where_he_took_over_and_keeps_a_problem_once(tempted):
    assert 'value="take-back"' not in tempted.page
    tempted.act(action="take-back")
    assert tempted.choices == ["K♦", "Q♥"]
    for _ in range(2):
        tempted.sit_down("/review/deal/1/play-on?step=32").act(move="Q♥")
        tempted.step()
    assert tempted.site.store.one("SELECT count(*) FROM problems")[0] == 1
    lobby = parsed(tempted.get("/").text)
    assert lobby.text.count("Go on with your game") == 1 and len(lobby.select("details:not([open]) a")) == 2
    assert len(re.findall(r"begun \d{4}-\d\d-\d\d", lobby.text)) == 3


def test_a_hinted_deal_is_not_called_flawless_and_does_not_count(visitor):
    guest = visitor().begin()
    while "Next deal" not in guest.page:
        if guest.choices[1:]:
            best = parsed(guest.get(f"{guest.address}/hint").text).select_one(".bars th").text.split()[-1]
            guest.act(move=best)
        else:
            guest.step()
    notes, progress = guest.words_at("/review/deal/1/mistakes"), guest.words_at("/practice/progress")
    assert re.search(r"a hint for (\d+) of your \1 choices", notes) and "Well played" not in notes
    assert "Choices made after a hint" in progress and "gave away" not in progress
    summary = guest.graded("/review/deals/1")
    assert re.search(r"a hint for (\d+) of your \1 choices", words_in(summary))
    assert {row[0] for row in rows_in(summary)} & {"You", "Left", "Partner", "Right"} == {"Left", "Partner", "Right"}


def test_a_take_back_past_a_forced_card_says_where_it_leads(visitor):
    guest = visitor().begin().until("Back to ")
    trick = re.search(r"in trick (\d)|the auction", words_in(parsed(guest.page).select_one("#take-back")))[1]
    guest.act(action="take-back")
    assert len(parsed(guest.page).select(".bottom .hand .card")) == 9 - int(trick or 1)


def test_the_end_of_a_match_leads_to_his_costliest_mistake_of_all_its_deals(matches):
    guest, deals = matches[0], matches[1]["coinchee"]
    assert parsed(deals[-1].pages[-1]).select_one(".count #summary")["href"] == "/review/deals/1"
    page = parsed(guest.graded("/review/deals/1"))
    link = page.select_one(".lesson a")
    costs = {
        f"/review/deal/{row['deal']}?step={graded.step}": graded
        for row in guest.site.store.all(
            "SELECT * FROM grades JOIN deals ON grades.deal = id WHERE tried AND collection = 1"
        )
        for graded in [choice_in(guest.site.store, row)]
    }
    assert link["href"] == max(costs, key=lambda address: costs[address].cost.points)
    assert words_in(page).index(str(costs[link["href"]].lesson)) < words_in(page).index("Points lost a deal")
    ends = [standing_on(played.pages[-1])["Score"] for played in deals]
    assert all(score in words_in(row) for score, row in zip(ends, page.select(".rows li"), strict=True))
    manches = standing_on(deals[-1].pages[-1])["Manches"]
    assert in_order([f"{SIDES[manches.endswith('2')]} won the match.", f"manches stand {manches}"], words_in(page))


def test_every_score_is_worked_out_and_the_sum_is_right(matches):
    sums = [parsed(played.pages[-1]).select_one(".sum") for deals in matches[1].values() for played in deals]
    for text in (each.text for each in sums if each):
        taken, half, *factors, score = map(int, re.findall(r"\d+", text))
        assert (taken - half) * math.prod(factors) == score
    assert any("for the coinche" in each.text for each in sums if each)
    assert not any(name.title() in words_in(matches[1]["coinchee"][0].pages[-1]) for name in SEATS)


def test_his_rules_and_target_are_remembered(visitor):
    guest = visitor()
    guest.post("/play", data={"level": "novice", "rules": "tournoi", "short": "on"}, follow_redirects=False)
    checked = [(box["name"], box.get("value")) for box in parsed(guest.get("/").text).select("[checked]")]
    assert checked == [("rules", "tournoi"), ("short", None)]
    assert "Score, to 50" in guest.words_at("/play/1") and "tournoi, to 50" in guest.words_at("/advice")


def test_an_own_mistake_under_other_rules_names_them_and_shows_who_played_what(visitor):
    guest = visitor()
    guest.upload("after;played;rules", f"{BLUNDER};coinchee manches=1")
    guest.sit_down("/review/deal/1/play-on?step=32").act(move="Q♥")
    guest.step()
    page = guest.get("/practice/next").text
    assert "Rules coinchee, with house rules" in words_in(page)
    assert rows_in(page)[0][1:5] == ["Partner", "Right", "You", "Left"] and len(rows_in(page)) == 8
