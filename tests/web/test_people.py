"""Picking the other three, and carrying the pack."""

import itertools

import pytest

import manille
from manille.text.language import speaking, terms
from manille.web.collections import title_of
from manille.web.matches import stored_match
from pages import parsed, words_in

pytestmark = pytest.mark.usefixtures("rough_grades")

NAMES = "A, <i>B, C, D"


@pytest.fixture
def host(visitor):
    rows = manille.self_play(30, players={"west": "novice"}).itertuples()
    (guest := visitor()).upload("after;played;players", *(f"{row.after};{row.played};{NAMES}" for row in rows))
    return guest


def choices_for(guest, place, address="/"):
    return {option.text: option["value"] for option in parsed(guest.get(address).text).select(f"#{place} option")}


def selected(guest):
    """The lobby's levels from the left, each followed by its style unless that is the usual one."""
    return [option["value"] for option in parsed(guest.get("/").text).select(".seats [selected]")]


def test_the_partner_is_an_expert_unless_another_is_picked(visitor):
    guest = visitor()
    assert selected(guest) == ["club", "expert", "club"]
    guest.sit_down("/play", left="bold", partner="club", right="novice")
    assert selected(guest) == ["club", "bold", "club", "novice"]
    assert "Left – club (bold); Partner – club; Right – novice" in words_in(guest.page)
    assert guest.post("/play", data={"left": "77"}).status_code == 400


def test_a_position_played_on_does_not_change_whom_the_lobby_offers(host):
    host.sit_down("/play", left="bold", partner="expert", right="novice")
    host.sit_down("/review/deal/1/play-on", step="6", level="club")
    assert stored_match(host.site.store, 3).match is None
    assert selected(host) == ["club", "bold", "expert", "novice"]


def test_a_title_translates_the_built_in_players_and_leaves_names_alone():
    with speaking("fr"):
        assert title_of({"name": None, "kind": "match", "title": "K, bold"}) == "Partie contre K, " + terms("bold")


@pytest.mark.slow
def test_people_are_learned_from_an_upload_and_can_be_played_with(host, tmp_path):
    assert "<i>B plays like a novice." in host.words_at("/review/deals/1/people")
    (path := tmp_path / "club.toml").write_bytes(host.get("/review/deals/1/people/download").content)
    person = choices_for(host, "left")["<i>B – evening.csv"]
    host.sit_down("/play", left=person, partner="club", right="club")
    host.post("/review/deals/1/delete")
    assert stored_match(host.site.store, 2).others[0].player == manille.load_players(path)["<i>B"]
    while not host.choices:
        host.step()
    assert "assumes: Left – <i>B" in host.words_at("/play/2/hint")
    host.until("Next deal")
    assert "Assumed: Left (<i>B) " in words_in(host.graded("/review/deals/2"))
    assert "<i>B – evening.csv" not in choices_for(host, "left")


def test_advice_assumes_those_who_are_picked(visitor):
    guest, asked = visitor(), "hand=J9.10K8.A7.Q&after=hearts"
    page = guest.get(f"/advice?{asked}&right=novice").text
    assert "Assumed: South " in words_in(page) and "expert" not in choices_for(guest, "left", "/advice").values()
    answer = parsed(page).select_one("[data-load]")["data-load"]
    assert "default table" in guest.words_at(answer) and "default table" not in guest.words_at(
        f"/advice/answer?{asked}"
    )


@pytest.mark.slow
def test_the_table_carries_an_unshuffled_pack(visitor):
    guest = visitor().begin(dealing="4-4").until("Next deal")
    last = stored_match(guest.site.store, 1).deal
    guest.step()
    piles = [[card for trick in last.tricks if trick.winner % 2 == side for card in trick.cards] for side in (0, 1)]
    pack = [*piles[0], *piles[1]] * 2
    packets = [sum(1 << int(card) for card in pack[start : start + 4]) for start in range(32)]
    assert set(stored_match(guest.site.store, 1).deal.hands) <= {sum(two) for two in itertools.combinations(packets, 2)}
    assert parsed(guest.get("/").text).select_one("#dealing [selected]")["value"] == "4-4"


def test_the_lobby_offers_unusual_packets_again(visitor):
    guest = visitor().begin(dealing="3-3-2")
    assert parsed(guest.get("/").text).select_one("#dealing [selected]").text == "unshuffled, dealt 3-3-2"
