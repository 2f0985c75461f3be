"""A match, an upload or an entered deal as a whole: its title, its numbered deals, and grading them bit by bit."""

import sqlite3
import time
from collections.abc import Iterable, Sequence

from manille.game.cards import SEATS
from manille.text.language import in_words, marked, say, terms
from manille.web.grades import Grader, record_of
from manille.web.others import BUILT_IN
from manille.web.scene import CHAIRS
from manille.web.store import Store, StoredDeal

PLAYED_HERE = {"match": marked("Match against {level}"), "position": marked("A position played on against {level}")}
# A request grades deals for about this long, and the page then asks for more.
_SECONDS_A_REQUEST = 0.8


def title_of(collection: sqlite3.Row) -> str:
    """The name that the user gave a collection, or else one made from its opponents, its file or its kind."""
    if collection["name"]:
        return str(collection["name"])
    if collection["kind"] in PLAYED_HERE:
        names = (terms(name) if name in BUILT_IN else name for name in collection["title"].split(", "))
        return say(PLAYED_HERE[collection["kind"]], level=", ".join(names))
    return str(collection["title"]) if collection["kind"] == "upload" else say("A deal entered by hand")


def numbered_deals(store: Store, collection: int) -> dict[int, StoredDeal]:
    """A collection's open deals, by the numbers that the user knows them by."""
    return {kept.number or place: kept for place, kept in enumerate(store.open_deals(collection), 1)}


def number_of(store: Store, kept: StoredDeal) -> int:
    """The number that the user knows a deal by: its row's place in an upload, or else its place in its match."""
    query = "SELECT count(*) FROM deals WHERE collection = ? AND id <= ?"
    return kept.number or int(store.one(query, kept.collection, kept.id)[0])


def own_name(collection: sqlite3.Row) -> str | None:
    """The user's name among a collection's players, or None if it is not known which of them he was."""
    return say(CHAIRS[0]) if collection["kind"] in PLAYED_HERE else collection["me"]


def own_seat(collection: sqlite3.Row, kept: StoredDeal) -> int | None:
    """The user's seat in a deal, or None if it is not known who he was."""
    names = record_of(kept).players or SEATS
    return names.index(name) if (name := own_name(collection)) in names else None


def players_of(deals: Iterable[StoredDeal]) -> list[str]:
    """Everybody who sits in these deals, in order of appearance. Where a deal has no names, its seats stand in."""
    return list(dict.fromkeys(name for kept in deals for name in kept.players or SEATS))


def what_goes(store: Store, collection: sqlite3.Row) -> str:
    """The question to ask before a collection is deleted, with all that goes with it."""
    counted = collection["kind"] == "match" or collection["me"]
    people = [
        name for (name,) in store.all("SELECT name FROM people WHERE collection = ? ORDER BY id", collection["id"])
    ]
    lines = [say("Delete these deals for good?")]
    if counted:
        lines.append(say("They will no longer count for your progress. The problems made from them stay."))
    if people:
        message = marked(
            "What was learned of {names} goes too: they can no longer be picked for a match or for advice."
        )
        lines.append(say(message, names=in_words(people)))
    if store.all("SELECT 1 FROM refused_rows WHERE collection = ?", collection["id"]):
        lines.append(say("The rows that are still to be mended go too."))
    return " ".join(lines)


def ungraded(store: Store, grader: Grader, deals: Iterable[StoredDeal]) -> list[int]:
    """The ids of the deals that still need grading: in part, or anew because another judge may have graded them."""
    with store.reading():
        graded = store.reviewed_deals()
        return [kept.id for kept in deals if kept.id not in graded or not grader.is_current(kept)]


def grade_some(grader: Grader, deal_ids: Sequence[int]) -> int:
    """Grades deals for about as long as a request may take, and returns how many are left."""
    deadline, left = time.monotonic() + _SECONDS_A_REQUEST, len(deal_ids)
    for deal_id in deal_ids:
        grader.review(deal_id)
        left -= 1
        if time.monotonic() > deadline:
            break
    return left
