"""Reviews on the site of deals that are half-remembered, unfinished or strangely bid."""

import re
import sqlite3
from contextlib import closing

import pytest

from examples import AFTER
from pages import parsed, words_in

pytestmark = pytest.mark.usefixtures("rough_grades")

BLURRED = "10♠ _♠ _♠ 7♦ 10♥ A♥ J♥ _♥ 10♣ 9♣ 7♣ 9♦ _♠ 10♦ K♠ J♠ _♥ 8♦ K♥ _♥ A♦ J♦ Q♦ 8♣ J♣ Q♠ Q♥ A♣ K♣ Q♣ A♠ K♦"


def as_an_older_release_left_it(folder, *changes):
    with closing(sqlite3.connect(folder / "data/manille.sqlite3")) as store, store:
        store.execute("UPDATE reviews SET judge = NULL, hindsight = json_remove(hindsight, '$.\"strange calls\"')")
        for change in ("UPDATE grades SET judge = NULL", *changes):
            store.execute(change)


@pytest.mark.slow
def test_no_page_names_a_guessed_card_and_older_grades_of_a_few_completions_are_made_again(visitor, tmp_path):
    guest = visitor()
    guest.upload("after;played", f"{AFTER};{BLURRED}")
    summary = words_in(guest.graded("/review/deals/1"))
    for address in ("/review/deals/1", "/review/deal/1", *(f"/review/deal/1?step={step}" for step in (7, 14, 22))):
        page = parsed(guest.get(address).text)
        shown = " ".join([words_in(page), *(face["aria-label"] for face in page.select("svg.card"))])
        assert "_♥" in shown and not re.search("[789][♥♠]", shown)
    assert not guest.get("/review/deal/1/values?step=22").text
    as_an_older_release_left_it(tmp_path, "UPDATE grades SET grade = json_replace(grade, '$[0].points[0]', 50)")
    assert words_in(visitor().graded("/review/deals/1")) == summary


def test_a_stored_review_warns_of_a_strange_auction_and_praises_only_what_was_graded(visitor, tmp_path):
    guest = visitor()
    guest.upload("after;played;west", "no-trump coinche;;10A.10A.10A.10A", "spades;;987.98.87.7")
    assert "in deal 1 the simulated players would hardly ever" in words_in(guest.graded("/review/deals/1"))
    guest.post("/review/deals/1", data={"me": "west"})
    strange, empty = (guest.words_at(f"/review/deal/{number}") for number in (1, 2))
    assert "hardly ever" in strange and "Graded: 1 call and 0 cards." in strange and "Well played" not in strange
    assert "Nothing could be graded." in empty and not re.search("was wrong|hardly ever", empty)
    as_an_older_release_left_it(tmp_path)
    assert "hardly ever" in words_in(visitor().graded("/review/deal/1"))
