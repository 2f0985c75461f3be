"""Correcting what was entered or uploaded, and all that follows from it."""

import csv
import random
import re
from urllib.parse import parse_qsl, urlencode

import pytest

import manille
import plain
from examples import AFTER, PLAYED
from manille.game.players import Player, Record
from manille.web.others import keep_people
from manille.web.progress import keep_uploaded_mistakes
from pages import CARD, in_order, parsed, words_in

CARDS = PLAYED.split()
HANDS = manille.Deal(None, AFTER, PLAYED).hands


def form(guest, cards, after=AFTER, **others):
    return parsed(guest.get("/review/enter", params={"after": after, "played": " ".join(cards), **others}).text)


def fields_at(guest, address):
    return dict(parse_qsl(parsed(guest.get(address).text).div["data-query"]))


def save(guest, fields, **changes):
    return guest.post("/review/enter?" + urlencode(fields | changes)).url.path


def downloaded(guest, address):
    return list(csv.DictReader(guest.get(f"{address}/download").text.lstrip("\ufeff").splitlines()))


def marked_in(page):
    """The place of the one card that is marked, which the message must name before any other."""
    (button,) = page.select(".entered .refused")
    assert re.search(f"{CARD}|_[♠♥♦♣]", words_in(page.select_one("#played-error")))[0] == words_in(button)
    return int(button["id"].removeprefix("card-"))


@pytest.mark.slow
def test_a_skipped_card_is_found_near_where_it_was_skipped(visitor):
    guest, rng, distances = visitor(), random.Random(1), []
    while len(distances) < 12:
        cards = plain.Deal(plain.shuffled(rng), "♥", manille.Rules()).played_at_random(32, rng).played
        del cards[skipped := rng.randrange(28)]
        if (page := form(guest, cards, "hearts")).select(".error"):
            distances.append(abs(marked_in(page) - skipped))
            assert [words_in(card) for card in page.select(".entered button")] == cards
    assert sum(distance < 4 for distance in distances) >= 11


@pytest.mark.parametrize(
    ("cards", "place", "words"),
    [
        ([*CARDS[:5], "Q♣", *CARDS[6:]], 5, "wrong card"),
        ([*CARDS[:16], "_♥", *CARDS[17:19], "_♥", *CARDS[21:]], 20, "missing"),
        ([*CARDS[:9], CARDS[8], *CARDS[9:]], 9, "too many"),
        ([*CARDS[:12], CARDS[13], CARDS[12], *CARDS[14:]], 12, "after the next card"),
    ],
)
def test_each_kind_of_slip_is_named_and_marked_where_it_was_made(visitor, cards, place, words):
    page = form(visitor(), cards)
    assert marked_in(page) == place == int(page.select_one("#mend")["value"]) and words in words_in(page)


def test_where_no_one_slip_explains_it_the_card_that_is_blamed_is_marked(visitor):
    # His seat is not said, and his A♣ on a spade shows who he is and that he has not followed suit.
    page = parsed(visitor().get("/advice?hand=AQ97.108.K.A&after=hearts&played=10S+AC+8S+JS").text)
    assert marked_in(page) == 1


def test_small_cards_in_his_own_hand_are_saved_and_edited_as_such(visitor):
    guest, hand = visitor(), re.sub("[789]", "_", HANDS[2])
    entry = {"after": AFTER, "played": " ".join(CARDS[:2]), "seat": "north", "hand": hand}
    assert "_" in hand and save(guest, entry) == "/review/deal/1"
    assert downloaded(guest, "/review/deal/1")[0]["north"] == hand
    assert fields_at(guest, "/review/deal/1/edit")["hand"].count("_") == hand.count("_")
    assert "No small card is left" in words_in(form(guest, [], hand="7S _S _S _S"))


def test_advice_takes_a_small_card_for_the_lowest_that_fits(visitor):
    def hand_shown(query):
        page = parsed(visitor().get(f"/advice?hand=AQ__.10_.K.A&{query}").text)
        assert page.select("[data-load]")
        return {card["aria-label"] for card in page.select(".shown svg")} - {"A♠", "Q♠", "10♥", "K♦", "A♣"}

    assert hand_shown("") == {"7♠", "8♠", "7♥"}
    assert hand_shown("after=clubs&played=7S&seat=west") == {"8♠", "9♠", "7♥"}
    assert hand_shown("after=clubs&played=7S+KS+10S+JS+7H+JH&seat=south") == {"8♠", "8♥"}


def test_one_deal_downloads_alone_unless_it_is_still_played(visitor):
    guest = visitor()
    guest.upload("after;played", "spades;", "hearts;", "clubs;")
    assert [row["after"] for row in downloaded(guest, "/review/deal/2")] == ["hearts"]
    guest.begin()
    assert guest.get("/review/deal/4/download").status_code == 404


def test_a_form_saves_one_deal_however_often_and_a_new_one_once_that_is_deleted(visitor):
    guest, entry = visitor(), {"after": AFTER, "played": PLAYED, "saved": "x"}
    assert [save(guest, entry), save(guest, entry, score="1-2")] == ["/review/deal/1"] * 2
    assert (
        save(guest, entry, saved="y") == "/review/deal/2" and downloaded(guest, "/review/deal/1")[0]["score"] == "1–2"
    )
    guest.post("/review/deals/1/delete")
    assert save(guest, entry, deal=1) == "/review/deal/3"


def test_an_edit_keeps_all_that_the_row_said(visitor):
    guest = visitor()
    guest.upload("after;played;score;manches;west", f"{AFTER};{' '.join(CARDS[:6])};12:40;1:0;{HANDS[1]}")
    before = downloaded(guest, "/review/deal/1")
    assert save(guest, fields_at(guest, "/review/deal/1/edit")) == "/review/deal/1"
    assert downloaded(guest, "/review/deal/1") == before and before[0]["manches"] == "1–0"


@pytest.mark.parametrize(
    ("cells", "mended"),
    [
        ({"played": PLAYED.replace("A♥", "Z♥")}, {"played": PLAYED}),
        ({"played": f"1. {' '.join(CARDS[:3])} / 2. {' '.join(CARDS[4:])}"}, {"played": PLAYED}),
        ({"after": AFTER.replace("diamonds", "dimonds")}, {"after": AFTER}),
        ({"players": "A, B, C"}, {"players": "A, B, C, D"}),
        ({"score": "12:400"}, {"score": "12-40"}),
    ],
)
def test_a_refused_row_opens_with_all_that_reads_and_is_saved_in_its_place(visitor, cells, mended):
    guest, good = visitor(), {"after": AFTER, "played": PLAYED, "players": "A, B, C, D", "score": "12:40"}
    guest.upload(";".join(good), "spades;", ";".join((good | cells).values()), ";".join(good.values()))
    link = parsed(guest.get("/review/deals/1").text).select_one("#mend-2")["href"]
    fields = fields_at(guest, link)
    assert len(fields["played"].split()) >= 31 and next(iter(cells.values())) in guest.words_at(link)
    assert save(guest, fields, **mended) == "/review/deal/3"
    first, second, third = downloaded(guest, "/review/deals/1")
    assert second == third != first and "Row 3" not in guest.words_at("/review/deals/1")
    assert in_order(["Deal 1", "Deal 2", "Deal 3"], guest.words_at("/review/deals/1"))


def test_a_row_that_is_mended_late_gets_the_names_as_they_are_spelt_by_then(visitor):
    guest = visitor()
    guest.upload("after;played;players", f"{AFTER};{PLAYED};A, Bb, C, D", f"{AFTER};A♠ A♠;a, Bb, C, D")
    guest.post("/review/deals/1/correct", data={"old": "Bb", "new": "B"})
    save(guest, fields_at(guest, "/review/row/1/mend"), played=PLAYED)
    assert [row["players"] for row in downloaded(guest, "/review/deals/1")] == ["A, B, C, D"] * 2


@pytest.mark.slow
def test_his_own_problems_follow_who_he_says_he_was(visitor):
    guest = visitor()
    guest.upload("after;played;players", f"{AFTER};{PLAYED};A, B, C, D")
    guest.graded("/review/deals/1")
    store = guest.site.store

    def seats_of_own_problems(**form):
        guest.post("/review/deals/1", data=form)
        keep_uploaded_mistakes(store)
        return {number: store.deal(number).deal.turn for (number,) in store.all("SELECT id FROM problems WHERE own")}

    as_north = seats_of_own_problems(me="C")
    store.insert("attempts", problem=(tried := min(as_north)), number=0, choice="pass", correct=False)
    assert set(as_north.values()) == {2} and seats_of_own_problems(me="C", name="Monday") == as_north
    assert set(seats_of_own_problems(me="D").values()) == {3} and tuple(store.tally()) == (0, 1)
    assert not seats_of_own_problems(me="") and [row[0] for row in store.all("SELECT id FROM problems")] == [tried]
    again = seats_of_own_problems(me="C")
    assert tried in again and len(again) == len(as_north)
    # Changing who sat where is the same correction.
    save(guest, fields_at(guest, "/review/deal/1/edit"), players="A, B, D, C")
    assert set(seats_of_own_problems(me="C").values()) == {3}


@pytest.fixture
def club(visitor):
    """An upload in which B is once misspelt, with its people learned."""
    guest = visitor()
    guest.upload("after;played;players", *(f"{AFTER};{PLAYED};A, {name}, C, D" for name in ("B", "Bb")))
    keep_people(guest.site.store, 1, {name: Player(skill=0.5, record=Record(name, 1, {})) for name in ("A", "B", "Bb")})
    guest.post("/review/deals/1", data={"me": "Bb"})
    return guest


def people_of(guest):
    options = parsed(guest.get("/advice").text).select("#left option")
    return {option.text.split(" –")[0]: option["value"] for option in options if "evening.csv" in option.text}


def test_a_name_that_is_spelt_anew_changes_everywhere_and_keeps_its_bookmarks(club):
    person = people_of(club)["A"]
    club.post("/review/deals/1/correct", data={"old": "A", "new": "E"})
    assert [row["players"] for row in downloaded(club, "/review/deals/1")] == ["E, B, C, D", "E, Bb, C, D"]
    assert "South (E)" in club.words_at(f"/advice?hand=J9.10K8.A7.Q&after=hearts&right={person}")
    for name in ("c", "F, G", ""):
        assert "four different names" in words_in(
            club.post("/review/deals/1/correct", data={"old": "E", "new": name}).text
        )
    assert list(people_of(club)) == ["E", "B", "Bb"]


@pytest.mark.parametrize("how", ["for the upload", "in its deal"])
def test_a_misspelt_name_becomes_the_right_one(club, how):
    if how == "in its deal":
        save(club, fields_at(club, "/review/deal/2/edit"), players="A, B, C, D")
    else:
        club.post("/review/deals/1/correct", data={"old": "Bb", "new": "b"})
    assert list(people_of(club)) == ["A", "B"] and club.site.store.collection(1)["me"] == "B"
    assert {row["players"] for row in downloaded(club, "/review/deals/1")} == {"A, B, C, D"}


def test_a_deletion_says_who_goes_and_a_bookmark_then_seats_nobody_in_his_place(club):
    person = people_of(club)["A"]
    assert in_order(["your progress", "A, B and Bb"], club.words_at("/review/deals/1/correct"))
    club.post("/review/deals/1/delete")
    page = parsed(club.get(f"/advice?hand=J9.10K8.A7.Q&after=hearts&right={person}").text)
    assert page.select_one("#right [selected]").text == "Pick a player" and not page.select("[data-load]")
    assert "no longer here" in words_in(page)
