"""Entering a deal by clicks, editing one that was saved, or mending a row that an upload refused."""

import contextlib
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlencode

from starlette.responses import Response

from manille.deals.cells import players_in
from manille.deals.table import RecordedDeal
from manille.display.words import seat_name
from manille.game.cards import HAND_SIZE, PACK_SIZE, SEATS, SOUTH, with_letters
from manille.game.deal import DealState
from manille.game.standing import Standing
from manille.notation.cards import read_hands
from manille.notation.deals import read_deal
from manille.notation.standing import read_standing
from manille.storage.rules_file import rules_line
from manille.text.errors import ManilleError
from manille.text.language import ENGLISH, marked, say
from manille.web.collections import number_of, own_seat, players_of, title_of
from manille.web.corrections import correcting, follow_names, spelt_as_in
from manille.web.picking import LONGEST_NAME, UNNAMED, Picked, PickedFields, in_letters
from manille.web.store import NotFoundError, StoredDeal, deal_text
from manille.web.visits import PageRequest, go_to, route

# Fields that are passed on as they came. `others` has hands of an uploaded row that its cards don't tell.
_KEPT = "name", "players", "others", "carried", "manches"
# What saving replaces: the deal that is edited, the one that this form saved before Back, or a refused row.
_REPLACED = "deal", "saved", "row"


def _editable(visit: PageRequest, number: int) -> StoredDeal:
    """A stored deal that was entered or uploaded. Any other is refused."""
    if (kept := visit.store.deal(number)).collection is None or kept.seat is not None:
        raise NotFoundError(marked("A deal that was played here cannot be edited."))
    return kept


def _edited(visit: PageRequest) -> StoredDeal | None:
    """The stored deal that the form stands for. If that has been deleted, the form holds a new one."""
    query = "SELECT id FROM deals WHERE id = ?1 UNION ALL SELECT id FROM deals WHERE saved_as = ?2"
    rows = visit.store.all(query, visit.number("deal", usual=0), visit.text("saved") or None)
    return _editable(visit, rows[0]["id"]) if rows else None


def _refused_row(visit: PageRequest) -> sqlite3.Row | None:
    """The refused row of an upload that the form is mending, if there is one."""
    return next(iter(visit.store.all("SELECT * FROM refused_rows WHERE id = ?", visit.number("row", usual=0))), None)


def _standing(visit: PageRequest, fields: PickedFields) -> Standing:
    """The score on the form, with what an uploaded row said of the manches and of a tie, where the rules allow it."""
    carried = bool(visit.text("carried")) and fields.rules.tie_doubles_next
    with contextlib.suppress(ManilleError):
        return read_standing(fields.standing.score, visit.text("manches") or None, carried, SOUTH, fields.rules)
    return replace(fields.standing, carried=carried)


def _entered(visit: PageRequest) -> tuple[PickedFields, RecordedDeal | None, str]:
    """Reads the form into its fields, the deal as far as it is legal, and why it cannot be reviewed yet."""
    fields = PickedFields(visit)
    hands = visit.text("others").split() or ["?"] * len(SEATS)
    has_hand = fields.seat is not None and len(fields.held) == HAND_SIZE
    hands = [str(fields.hand) if has_hand and seat == fields.seat else hand for seat, hand in enumerate(hands)]

    def build(played: Sequence[Picked]) -> DealState:
        return read_deal(hands, fields.auction.calls, in_letters(played), fields.rules, ENGLISH)

    known = fields.read("hand", lambda: read_hands([None if hand == "?" else hand for hand in hands], ENGLISH))
    deal = fields.longest_legal(build, known) if known else None
    players, lacks = players_in(visit.text("players")), ""
    if visit.text("players") and not players:
        fields.errors["players"] = say("Give four different names with commas between them, the dealer first.")
    if fields.errors or deal is None:
        lacks = say("Mend what is marked in red first.")
    elif fields.held and not has_hand:
        lacks = say("For your own hand, pick your seat and eight cards: you have {count}.", count=len(fields.held))
    elif not deal.moves:
        lacks = say("Pick the calls first.")
    elif not any(deal.hands) and (missing := PACK_SIZE - len(fields.played)) > 0:
        lacks = say("No hand is known yet. Add your own hand, or the other {count} cards.", count=missing)
    elif not any(deal.hands):
        lacks = say("Too many cards are forgotten to tell a hand. Add your own.")
    return fields, RecordedDeal(replace(deal, standing=_standing(visit, fields)), players) if deal else None, lacks


def _form(visit: PageRequest) -> str:
    """The page for entering a deal, with the deal drawn as far as it is legal."""
    fields, record, lacks = _entered(visit)
    deal, edited, row = record and record.deal, _edited(visit), _refused_row(visit)
    collection = visit.store.collection(edited.collection) if edited else None
    turn = deal.turn if deal and deal.history and len(deal.played) == len(fields.played) else None
    return visit.page(
        "enter",
        **fields.for_template(*_KEPT, *_REPLACED),
        record=record,
        turn=None if turn is None else seat_name(turn),
        unnamed=UNNAMED,
        lacks=lacks,
        edited=edited,
        number=edited and number_of(visit.store, edited),
        collection_title=collection and title_of(collection),
        row=row,
        has_name=collection["kind"] == "entered" if collection else not row,
        longest_name=LONGEST_NAME,
    )


def _add(visit: PageRequest, record: RecordedDeal, name: str | None, me: str | None) -> int:
    """Stores a new deal, in the place of its refused row if it has one, and returns its id."""
    store = visit.store
    with store.transaction():
        # A second click may have come in while the first was being read.
        if edited := _edited(visit):
            return edited.id
        if row := _refused_row(visit):
            store.all("DELETE FROM refused_rows WHERE id = ?", row["id"])
            known = players_of(store.open_deals(row["collection"]))
            record = record._replace(players=record.players and tuple(spelt_as_in(known, n) for n in record.players))
        collection = (
            row["collection"] if row else store.insert("collections", kind="entered", title="", name=name, me=me)
        )
        saved_as = visit.text("saved")[:LONGEST_NAME] or None
        return store.add_deal(collection, record, number=row and row["number"], saved_as=saved_as)


def _replace(visit: PageRequest, edited: StoredDeal, record: RecordedDeal, name: str | None, me: str | None) -> int:
    """Stores a deal in the place of the one that was edited, and returns its id."""
    store, grader, collection = visit.store, visit.site.grader, edited.collection or 0
    # The form shows one auction, and saving it unchanged doesn't tell who doubled.
    doubt = edited.deal.other_auctions if record.deal.auction == edited.deal.auction else ()
    deal, before, after = replace(record.deal, other_auctions=doubt), edited.players or SEATS, record.players or SEATS
    with grader.lock(edited.id), correcting(store, collection):
        if deal_text(deal) != deal_text(store.deal(edited.id).deal):
            grader.forget(edited.id)
            store.update_deal(edited.id, deal)
        store.update_players(edited.id, record.players)
        gone, come = [each for each in before if each not in after], [each for each in after if each not in before]
        follow_names(store, collection, dict(zip(gone, come, strict=True)))
        store.all("UPDATE collections SET name = ?, me = ? WHERE id = ? AND kind = 'entered'", name, me, collection)
    return edited.id


def _save(visit: PageRequest) -> str | Response:
    """Stores the deal on the form and opens its review, or goes back to the form if something is lacking."""
    fields, record, lacks = _entered(visit)
    if lacks or record is None:
        return go_to(f"/review/enter?{fields.query('entry', *_KEPT, *_REPLACED)}")
    name = visit.text("name")[:LONGEST_NAME] or None
    me = None if fields.seat is None else (record.players or SEATS)[fields.seat]
    edited = _edited(visit)
    number = _replace(visit, edited, record, name, me) if edited else _add(visit, record, name, me)
    return go_to(f"/review/deal/{number}")


def _edit(visit: PageRequest) -> Response:
    """Sends the user to the form for entering a deal, filled in with a stored one."""
    kept = _editable(visit, visit.number("id"))
    deal, (hands, played, _) = kept.deal, kept.deal.as_written
    collection = visit.store.collection(kept.collection)
    # Hands that the cards tell are left to them, so that a card can be changed.
    told = read_deal(None, deal.auction.calls, played, deal.rules, ENGLISH).hands
    hands = tuple(None if told[seat] else hand for seat, hand in enumerate(hands))
    own = own_seat(collection, kept)
    others = [None if seat == own else hand for seat, hand in enumerate(hands)]
    values = {
        "deal": kept.id,
        "name": collection["kind"] == "entered" and collection["name"],
        "players": ", ".join(kept.players or ()),
        "seat": own is not None and SEATS[own],
        "hand": own is not None and hands[own],
        "others": any(others) and " ".join(hand or "?" for hand in others),
        "after": str(deal.auction),
        "played": with_letters(" ".join(played)),
        "score": deal.standing.score and "{}-{}".format(*deal.standing.score),
        "manches": deal.standing.manches and "{}-{}".format(*deal.standing.manches),
        "carried": deal.standing.carried,
        "rules": rules_line(deal.rules),
    }
    return go_to("/review/enter?" + urlencode({name: value for name, value in values.items() if value}))


def _mend(visit: PageRequest) -> Response:
    """Sends the user to the same form, filled in with what could be made out of a refused row."""
    row = visit.store.one("SELECT * FROM refused_rows WHERE id = ?", visit.number("id"))
    return go_to(f"/review/enter?row={row['id']}&{row['fields']}")


ROUTES = [
    route("/review/enter", _form),
    route("/review/enter", _save, "POST"),
    route("/review/deal/{id}/edit", _edit),
    route("/review/row/{id}/mend", _mend),
]
