"""Deals that are uploaded or entered: their lists, and their review move by move."""

import re
from urllib.parse import urlencode

import pandas as pd
import pytest

import manille
import plain
from pages import in_order, parsed, words_in

SEATS = ["South", "West", "North", "East"]
NAMES = ["Anne", "Bruno", "Chloé", "Didier"]
AFTER = "pass diamonds pass coinche pass pass"
PLAYED = "10♠ 7♠ 9♠ 7♦ 10♥ A♥ J♥ 8♥ 10♣ 9♣ 7♣ 9♦ 8♠ 10♦ K♠ J♠ 7♥ 8♦ K♥ 9♥ A♦ J♦ Q♦ 8♣ J♣ Q♠ Q♥ A♣ K♣ Q♣ A♠ K♦"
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
    return guest


def cards_in(part):
    return [face["aria-label"] for face in part.select("svg.card")]


def test_the_table_shows_each_step_of_a_deal_as_it_was(guest):
    table, tricks, taken = plain.Deal(map(plain.from_dotted, DEAL.hands), "♦", DEAL.rules), [[]], [0, 0]
    for step in range(len(MOVES) + 1):
        page = parsed(guest.get(f"/review/deal/1?step={step}").text)
        turn = CALLERS[step] if step < len(CALLERS) else table.seat if table.hand else None
        laid = dict(tricks[-1])
        winner = table.seat if len(laid) == 4 else None
        said = {seat: call for seat, call in zip(CALLERS[:step], MOVES, strict=False) if call != "pass" or not laid}
        said |= {2: "diamonds"} if step > 1 else {}
        for seat, place in enumerate(("bottom", "left", "top", "right")):
            chair, card = page.select_one(f".chair.{place}"), page.select_one(f".trick .{place}")
            name = [NAMES[seat], SEATS[seat], *["dealer"] * (seat == 0), said.get(seat, "")]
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
            assert words_in(page.h2) == f"{SEATS[turn]} played {MOVES[step]}"
            tricks += [[]] * (len(laid) == 4)
            tricks[-1].append((turn, MOVES[step]))
            table = table.play(MOVES[step])
            if not table.trick:
                taken[table.seat % 2] += 1 + sum(plain.POINTS.get(card[:-1], 0) for _, card in tricks[-1])
    assert guest.get(f"/review/deal/1?step={len(MOVES) + 1}").status_code == 400
    assert guest.get("/review/deal/1").text == guest.get("/review/deal/1?step=0").text


def test_closed_and_unknown_hands_show_their_backs(guest):
    def hands(address):
        return [
            (len(cards_in(chair)), len(chair.select(".back")))
            for chair in parsed(guest.get(address).text).select(".chair")
        ]

    assert hands("/review/deal/1?step=1&hands=closed") == [(0, 8), (0, 8), (8, 0), (0, 8)]
    assert hands("/review/deal/1?step=8&hands=closed") == [(0, 7), (0, 7), (8, 0), (0, 8)]
    assert hands("/review/deal/2?step=11") == [(7, 0), (0, 7), (0, 7), (0, 6)]
    assert "12–40" in guest.words_at("/review/deal/2") and "values" not in guest.get("/review/deal/2?step=1").text
    assert not guest.get("/review/deal/2/values?step=1").text and not guest.get("/review/deal/1/values?step=38").text
    assert guest.post("/review/deal/1/play-on?step=38").status_code == 400


def test_playing_on_seats_the_user_with_the_last_trick_and_the_points_from_his_side(guest):
    page = parsed(guest.sit_down("/review/deal/1/play-on?step=16", level="novice").page)
    # East took two tricks, of 6 and 11 points, and has led to the third. South has followed, so the user is West.
    assert [
        page.select_one(f".chair.{place} .name").get_text(" ").split()[:2]
        for place in ("bottom", "left", "top", "right")
    ] == [
        ["You", "West"],
        ["Left", "North"],
        ["Partner", "East"],
        ["Right", "South"],
    ]
    trick = page.select(".last-trick li")
    assert [(cards_in(each)[0], each.contents[-1]) for each in trick] == [
        ("10♥", "Partner"),
        ("A♥", "Right"),
        ("J♥", "You"),
        ("8♥", "Left"),
    ]
    assert ["wins" in each.get("class", []) for each in trick] == [True, False, False, False]
    assert "This deal 17–0" in words_in(page.dl) and "simulated players: novice" in words_in(page)


def test_the_moves_and_their_values_are_graded_as_the_library_grades_them(guest):
    review = manille.review(DEAL)
    rows = {MOVES.index(row.choice) if pd.notna(row.trick) else row.Index: row for row in review.table.itertuples()}
    marks, moves = (
        {"inaccuracy": "?!", "mistake": "?", "blunder": "??"},
        parsed(guest.get("/review/deal/1/moves?step=9").text),
    )
    assert [words_in(link).split()[-1] for link in moves.select("a")] == [
        move + (marks.get(rows[step].grade, "") if step in rows else "") for step, move in enumerate(MOVES)
    ]
    assert moves.select_one("[aria-current]")["href"].endswith("step=9&hands=open")
    assert "hands=closed" in guest.get("/review/deal/1/moves?hands=closed").text
    assert f"{review.deals.par[1]:+.1f} ± " in words_in(moves)
    kinds = {(row.grade == "good", str(row.luck)): step for step, row in rows.items() if pd.notna(row.trick)}
    assert len(kinds) == 4
    for step in kinds.values():
        row, text = rows[step], guest.words_at(f"/review/deal/1/values?step={step}")
        assert text.startswith(row.grade.title()) and f"As {row.seat.title()} saw it" in text
        assert f"{row.choice} ← chosen" in text and "Deal 1" not in text
        assert ("unlucky" in text, "Lucky" in text) == (row.luck == "unlucky", row.luck == "lucky")
        assert (f"it lost {row.hindsight:.0f} point" in text) == (row.hindsight > 0)


def test_an_upload_is_listed_under_its_name_with_each_deals_result(guest):
    assert "evening.csv 2 deals" in guest.words_at("/review")
    parts = ["Deal 1 · ♦ diamonds, coinched", "took 31 of 68", "defenders score 6.", "Deal 2", "stops before the end"]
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


def test_a_long_list_goes_on_over_pages_that_miss_nothing(visitor):
    guest = visitor()

    def pages():
        address, found = "/review", []
        while address:
            page = guest.get(address).text
            found.append([int(number) for number in re.findall(r"(\d+)\.csv", page.split('class="rows"')[1])])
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
    assert "South plays" in words_in(part) and part.select_one("#keep").has_attr("disabled")
    assert guest.post(address(DEAL.played[:5])).url.path == "/review/enter"
    # A card that was played before is refused, and so is all that follows it.
    wrong = parsed(guest.get(address([*DEAL.played[:5], "10♠", "A♥"])).text)
    assert wrong.select("#played-error") and wrong.select_one("[data-query]")["data-query"] == part.div["data-query"]
    assert guest.post(address(DEAL.played, score="1-200")).url.path == "/review/enter"
    assert not parsed(guest.get(address(DEAL.played)).text).select_one("#keep").has_attr("disabled")
    kept = guest.post(address(DEAL.played, score="12-40"))
    assert kept.url.path == "/review/deal/1" and "12–40" in kept.text and "entered by hand" in guest.words_at("/review")
    assert ",".join(DEAL.hands[:3]) in guest.get("/review/deals/1/download").text
