"""Deals that are uploaded or entered: their lists, and their review move by move."""

import collections
import csv
import functools
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlencode

import pandas as pd
import pytest

import manille
import plain
from examples import AFTER, PLAYED
from manille.web import grades
from pages import as_shown, in_order, parsed, words_in

SEATS = ["South", "West", "North", "East"]
NAMES = ["Anne", "Bruno", "Chloé", "Didier"]
DEAL = manille.Deal(None, AFTER, PLAYED)
MOVES = [*AFTER.split(), *DEAL.played]
CALLERS = [0, 2, 1, 3, 2, 0]


@pytest.fixture(scope="module")
def guest(lasting_visitor):
    guest = lasting_visitor()
    guest.upload(
        "after;played;players;score;south",
        f"{AFTER};{PLAYED};{', '.join(NAMES)};;",
        f"{AFTER};10♠ 7♠ 9♠ 7♦ 10♥;;12-40;{DEAL.hands[0]}",
    )
    guest.graded("/review/deals/1")
    return guest


def cards_in(part):
    return [face["aria-label"] for face in part.select("svg.card")]


@pytest.mark.slow
def test_the_table_shows_each_step_of_a_deal_as_it_was(guest):
    table, tricks, taken = plain.Deal(map(plain.from_dotted, DEAL.hands), "♦", DEAL.rules), [[]], [0, 0]
    for step in range(len(MOVES) + 1):
        page = parsed(guest.get(f"/review/deal/1?step={step}&seat=0").text)
        turn = CALLERS[step] if step < len(CALLERS) else table.seat if table.hand else None
        laid = dict(tricks[-1])
        winner = table.seat if len(laid) == 4 else None
        said = {seat: call for seat, call in zip(CALLERS[:step], MOVES, strict=False) if call != "pass" or not laid}
        said |= {2: "diamonds"} if step > 1 else {}
        for seat, place in enumerate(("bottom", "left", "top", "right")):
            chair, card = page.select_one(f".chair.{place}"), page.select_one(f".trick .{place}")
            name = [NAMES[seat], *["dealer"] * (seat == 0), said.get(seat, "")]
            assert chair.p.get_text(" ").replace("♦", "").split() == " ".join(name).split()
            assert ("on-turn" in chair["class"]) == (seat == turn) and not chair.select(".back")
            # Trumps come first, and the colours alternate.
            suits = "♦♠♥♣" if step > 1 else "♠♥♣♦"
            assert cards_in(chair) == sorted(table.hands[seat], key=lambda held: suits.index(held[-1]))
            assert (card and cards_in(card)[0]) == laid.get(seat)
            assert bool(card and "wins" in card["class"]) == (seat == winner)
        standing = f"Trumps {'♦ diamonds' if step > 1 else '–'} Stake ×{1 + (step > 3)} This deal {taken[0]}–{taken[1]}"
        assert words_in(page.dl) == standing and bool(page.select("#play-on")) == (turn is not None)
        assert not page.select("button[name=move]") and bool(page.select(".trick.over")) == (len(laid) == 4)
        is_card = len(CALLERS) <= step < len(MOVES)
        has_choice = len(table.legal()) > 1 if is_card else turn is not None
        assert bool(page.select("[data-load*=values]")) == has_choice
        if is_card:
            assert words_in(page.h2) == f"{NAMES[turn]} played {MOVES[step]}"
            tricks += [[]] * (len(laid) == 4)
            tricks[-1].append((turn, MOVES[step]))
            table = table.play(MOVES[step])
            if not table.trick:
                taken[table.seat % 2] += 1 + sum(plain.POINTS.get(card[:-1], 0) for _, card in tricks[-1])
    assert guest.get(f"/review/deal/1?step={len(MOVES) + 1}").status_code == 400


def test_closed_and_unknown_hands_show_their_backs(guest):
    def hands(address):
        return [
            (len(cards_in(chair)), len(chair.select(".back")))
            for chair in parsed(guest.get(address).text).select(".chair")
        ]

    assert hands("/review/deal/1?step=1&hands=closed") == [(0, 8), (0, 8), (8, 0), (0, 8)]
    assert hands("/review/deal/1?step=8&hands=closed") == [(0, 7), (0, 7), (8, 0), (0, 8)]
    assert hands("/review/deal/2?step=11") == [(7, 0), (0, 7), (0, 7), (0, 6)]
    assert (
        "12–40" in guest.words_at("/review/deal/2?step=0") and "values" not in guest.get("/review/deal/2?step=1").text
    )
    assert not guest.get("/review/deal/2/values?step=1").text and not guest.get("/review/deal/1/values?step=38").text
    assert guest.post("/review/deal/1/play-on?step=38").status_code == 400


def test_playing_on_seats_the_user_with_the_last_trick_and_the_points_from_his_side(guest):
    page = parsed(guest.sit_down("/review/deal/1/play-on?step=16", level="novice").page)
    # East took two tricks, of 6 and 11 points, and has led to the third. South has followed, so the user is West.
    assert [
        page.select_one(f".chair.{place} .name").get_text(" ").split()[:1]
        for place in ("bottom", "left", "top", "right")
    ] == [["You"], ["Left"], ["Partner"], ["Right"]]
    trick = page.select(".last-trick li")
    assert [(cards_in(each)[0], each.contents[-1]) for each in trick] == [
        ("10♥", "Partner"),
        ("A♥", "Right"),
        ("J♥", "You"),
        ("8♥", "Left"),
    ]
    assert ["wins" in each.get("class", []) for each in trick] == [True, False, False, False]
    assert "This deal 17–0" in words_in(page.dl) and "simulated players: novice" in words_in(page)


@pytest.mark.slow
def test_the_moves_and_their_values_are_graded_as_the_library_grades_them(guest):
    review = manille.review(DEAL)
    rows = {MOVES.index(row.choice) if pd.notna(row.trick) else row.Index: row for row in review.table.itertuples()}
    marks, moves = (
        {"inaccuracy": "?!", "mistake": "?", "blunder": "??"},
        parsed(guest.get("/review/deal/1?step=9").text).select_one(".moves"),
    )
    assert [words_in(link).split()[-1] for link in moves.select("a")] == [
        move + (marks.get(rows[step].grade, "") if step in rows else "") for step, move in enumerate(MOVES)
    ]
    assert moves.select_one("[aria-current]")["href"].endswith("step=9&hands=open")
    closed = parsed(guest.get("/review/deal/1?step=0&hands=closed").text).select(".moves a")
    assert closed and all(link["href"].endswith("hands=closed") for link in closed)
    assert as_shown(*review.deals.loc[1, ["par", "par_error", "par_model_error"]], sign="+") in guest.words_at(
        "/review/deal/1"
    )
    kinds = {(row.grade == "good", str(row.luck)): step for step, row in rows.items() if pd.notna(row.trick)}
    assert len(kinds) == 4
    for step in kinds.values():
        row, text = rows[step], words_in(parsed(guest.get(f"/review/deal/1?step={step}").text).select_one(".lesson"))
        assert text.startswith("Good" if row.grade == "good" else f"{row.choice}: {row.grade}")
        assert f"{row.choice} ← chosen" in guest.words_at(f"/review/deal/1/values?step={step}") and "Deal 1" not in text
        assert ("unlucky" in text, "Lucky" in text) == (row.luck == "unlucky", row.luck == "lucky")
        assert (f"it lost {row.hindsight:.0f} point" in text) == (row.hindsight > 0)


def test_an_upload_is_listed_under_its_name_with_each_deals_result(guest):
    assert "evening.csv 2 deals" in guest.words_at("/review")
    parts = ["Deal 1 · ♦ diamonds, coinched", "Bruno and Didier +6", "Deal 2"]
    assert in_order(parts, listed := guest.words_at("/review/deals/1")) and "Back to the table" not in listed
    assert ", ".join(NAMES) in guest.get("/review/deals/1/download").content.decode()


def test_delete_removes_one_collection_with_its_deals_and_no_other(visitor):
    guest = visitor()
    for name in ("first.csv", "second.csv"):
        guest.upload("after;played", f"{AFTER};{PLAYED}", name=name)
    guest.begin()
    listed = words_in(guest.post("/review/deals/1/delete").text)
    assert "second.csv" in listed and "first.csv" not in listed
    assert [guest.get(f"/review/{part}").status_code for part in ("deals/1", "deal/1", "deal/2")] == [404, 404, 200]
    guest.post("/review/deals/3/delete")
    assert guest.get("/play/3").status_code == 404 and "Go on with" not in guest.words_at("/")


@pytest.mark.slow
def test_a_long_list_goes_on_over_pages_that_miss_nothing(visitor):
    guest = visitor()

    def pages():
        address, found = "/review", []
        while address:
            page = guest.get(address).text
            found.append([int(number) for number in re.findall(r"(\d+)\.csv", page.split('class="rows')[1])])
            address = (older := re.search(r"/review\?before=\d+", page)) and older[0]
        return found

    for number in range(102):
        guest.upload("after;played", "spades;", name=f"{number}.csv")
        if number >= 99:
            newest_first = list(range(number, -1, -1))
            assert pages() == [page for page in (newest_first[:100], newest_first[100:]) if page]


def test_an_upload_with_no_good_row_is_refused_with_its_causes(visitor):
    guest = visitor()
    reply = guest.upload("after;played", "spades;AS AS", "trumpets;")
    assert reply.status_code == 400 and in_order(["Row 2: ", "Row 3: "], reply.text)
    assert "evening.csv" not in guest.words_at("/review")
    assert "Deal 500" in guest.upload("after;played", *["spades;"] * 500).text


def test_a_deal_is_entered_card_by_card_and_kept_once_it_tells_the_hands(visitor):
    guest = visitor()

    def address(played, **others):
        return "/review/enter?" + urlencode({"after": AFTER, "played": " ".join(played), **others})

    part = parsed(guest.get(address(DEAL.played[:5])).text)
    assert "South plays" in words_in(part) and "Add your own hand" in part.select_one("#lacks").text
    assert guest.post(address(DEAL.played[:5])).url.path == "/review/enter"
    # A card that was played before is marked to be changed, and what follows it stays.
    wrong = parsed(guest.get(address([*DEAL.played[:5], "10♠", "A♥"])).text)
    assert wrong.select("#played-error") and wrong.select_one(".refused")["id"] == "card-5" and wrong.select("#card-6")
    assert guest.post(address(DEAL.played, score="1-200")).url.path == "/review/enter"
    assert not parsed(guest.get(address(DEAL.played)).text).select("#lacks")
    kept = guest.post(address(DEAL.played, score="12-40"))
    assert (
        kept.url.path == "/review/deal/1"
        and "12–40" in guest.words_at("/review/deal/1?step=0")
        and "entered by hand" in guest.words_at("/review")
    )
    assert ",".join(DEAL.hands[:3]) in guest.get("/review/deals/1/download").text


def test_a_deal_opens_on_its_mistakes_by_cost_with_the_better_choice_and_why(guest):
    wrong = manille.review(DEAL).table.query("grade != 'good'").sort_values("cost", ascending=False)
    notes = parsed(guest.get("/review/deal/1").text).select(".lesson")
    assert len(wrong) > 3
    for note, row in zip(notes, wrong.itertuples(), strict=True):
        assert in_order([NAMES[SEATS.index(row.seat.title())], row.grade, "was better by", row.why], words_in(note))
        assert MOVES[int(note.a["href"].split("=")[1])] == row.choice


@pytest.mark.slow
def test_nothing_is_graded_twice_by_two_tabs_by_stepping_or_after_a_restart(visitor, monkeypatch):
    guest, work = visitor(), collections.Counter()
    for name in ("grade_move", "quick_answer", "graded_deal"):
        counted = functools.partial(
            lambda real, *asked, **how: work.update([real]) or real(*asked, **how), getattr(grades, name)
        )
        monkeypatch.setattr(grades, name, counted)
    guest.upload("after;played", f"{AFTER};{PLAYED}")
    with ThreadPoolExecutor(2) as tabs:
        list(tabs.map(guest.get, ["/review/deal/1/grade", "/review/deals/1/grade"]))
    for tab in (guest, guest, visitor()):
        for end in ("", "/grade", "?step=10", "/values?step=10"):
            assert tab.get(f"/review/deal/1{end}").is_success
    assert sorted(work.values()) == [1, 1, len(manille.review(DEAL, precision=9).table)]


def test_rows_keep_their_numbers_and_a_refused_one_its_reason(visitor):
    guest = visitor()
    guest.upload("after;played", "spades;", "spades;AS AS", "hearts;")
    assert in_order(["Row 3: ", "Deal 1 · ♠", "Deal 3 · ♥"], visitor().words_at("/review/deals/1"))
    assert "Deal 3" in guest.words_at("/review/deal/2")


@pytest.mark.slow
def test_an_upload_counts_for_progress_once_he_says_who_he_was_and_deleting_says_so(visitor):
    guest = visitor()
    guest.upload("after;played;players", f"{AFTER};{PLAYED};{', '.join(NAMES)}")
    assert "progress." not in parsed(guest.graded("/review/deals/1")).select("form")[-1]["data-confirm"]
    assert not parsed(guest.get("/practice/progress").text).select(".themes li")
    page = guest.post("/review/deals/1", data={"me": "Chloé", "name": "<b>Monday"}).text
    assert (
        "Your costliest mistakes" in page and "no longer count for your progress" in page and "&lt;b&gt;Monday" in page
    )
    his = manille.review(DEAL).table.query("seat == 'north' and cost >= 2").sort_values("cost").iloc[-1]
    link = parsed(guest.get("/practice/progress").text).select_one(".themes a")["href"]
    assert link == f"/practice?theme={his.theme}"
    problem = guest.get(link.replace("?", "/next?")).text
    assert "your own deals" in problem
    answer = guest.post(
        parsed(problem).form["action"],
        data={"version": 0, "move": re.search(r'name="move" value="([^"]+)"[^>]*data-next', problem)[1]},
    )
    assert guest.get(parsed(answer.text).div["data-address"]).text == answer.text and "← chosen" in answer.text
    assert re.search("Problems right: . of 1", guest.words_at("/practice/progress"))


@pytest.mark.slow
def test_a_saved_deal_is_edited_in_place_and_graded_anew(visitor):
    guest = visitor()
    half = PLAYED.replace("7♥", "_♥").replace("9♥", "_♥")
    guest.post("/review/enter?" + urlencode({"after": AFTER, "played": half, "name": "Monday", "seat": "north"}))
    assert "Your play in this deal" in guest.graded("/review/deal/1")
    form = parsed(guest.get("/review/deal/1/edit").text)
    query = dict(parse_qsl(form.div["data-query"]))
    assert (
        query["played"].count("_H") == 2
        and query["name"] == "Monday"
        and "_H" in guest.get("/review/deals/1/download").text
    )
    saved = guest.post("/review/enter?" + urlencode(query | {"after": "pass diamonds", "name": "Tuesday"}))
    assert saved.url.path == "/review/deal/1" and "Grading" in saved.text and "Tuesday" in saved.text
    assert "coinche?" not in words_in(guest.graded("/review/deal/1")) and "Monday" not in guest.words_at("/review")


def test_an_edit_that_leaves_the_calls_alone_makes_no_fact_of_a_guessed_doubler(visitor):
    guest = visitor()
    guest.upload("contract,coinche,played", f"diamonds,yes,{PLAYED}")
    query = dict(parse_qsl(parsed(guest.get("/review/deal/1/edit").text).div["data-query"]))

    def calls_after_saving(**changes):
        assert guest.post("/review/enter?" + urlencode(query | changes)).url.path == "/review/deal/1"
        (row,) = csv.DictReader(guest.get("/review/deals/1/download").text.lstrip("\ufeff").splitlines())
        return row["after"], row["or_after"]

    by_west, by_east = "diamonds coinche pass pass", "diamonds pass coinche pass pass"
    assert calls_after_saving(players=", ".join(NAMES)) == (by_west, by_east)
    assert calls_after_saving(after=by_east) == (by_east, "")


def test_other_rules_or_calls_keep_every_card_that_was_entered(visitor):
    for changes in ({"rules": "manillen"}, {"after": ""}, {"after": "hearts"}):
        page = parsed(visitor().get("/review/enter?" + urlencode({"after": AFTER, "played": PLAYED} | changes)).text)
        assert [words_in(card) for card in page.select(".entered button")] == PLAYED.split() and page.select(".error")


def test_his_own_hand_is_enough_for_a_deal_that_he_half_remembers(visitor):
    guest, entry = visitor(), {"after": AFTER, "played": " ".join(DEAL.played[:12]), "seat": "north"}
    assert "you have 2" in guest.words_at("/review/enter?" + urlencode(entry | {"hand": "AS QS"}))
    assert guest.post("/review/enter?" + urlencode(entry | {"hand": DEAL.hands[2]})).url.path == "/review/deal/1"
    assert "Your play in this deal" in guest.graded("/review/deal/1")
