"""Entering a deal by clicks, or editing one that was saved."""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlencode

from starlette.responses import Response

from manille.deals.cells import players_in
from manille.deals.table import RecordedDeal
from manille.display.words import seat_name
from manille.game.cards import HAND_SIZE, PACK_SIZE, SEATS, dotted, with_letters
from manille.game.deal import DealState
from manille.notation.deals import read_deal
from manille.storage.rules_file import rules_line
from manille.text.language import ENGLISH, marked, say
from manille.web.collections import own_seat
from manille.web.picking import LONGEST_NAME, UNNAMED, Picked, PickedFields, in_letters
from manille.web.store import NotFoundError, StoredDeal
from manille.web.visits import PageRequest, go_to, route

# Fields that are passed on as they came. `others` has hands of an uploaded row that its cards don't tell.
_KEPT = "deal", "name", "players", "others", "carried", "uploaded"


def _editable(visit: PageRequest, number: int) -> StoredDeal:
    """A stored deal that was entered or uploaded. Any other is refused."""
    if (kept := visit.store.deal(number)).collection is None or kept.seat is not None:
        raise NotFoundError(marked("A deal that was played here cannot be edited."))
    return kept


def _entered(visit: PageRequest) -> tuple[PickedFields, RecordedDeal | None, str]:
    """Reads the form into its fields, the deal as far as it is legal, and why it cannot be reviewed yet."""
    fields = PickedFields(visit)
    hands = visit.text("others").split() or ["?"] * len(SEATS)
    has_hand = fields.seat is not None and fields.hand.bit_count() == HAND_SIZE
    hands = [dotted(fields.hand) if has_hand and seat == fields.seat else hand for seat, hand in enumerate(hands)]

    def build(played: Sequence[Picked]) -> DealState:
        return read_deal(hands, fields.auction.calls, in_letters(played), fields.rules, ENGLISH)

    deal, players, lacks = fields.longest_legal(build), players_in(visit.text("players")), ""
    if visit.text("players") and not players:
        fields.errors["players"] = say("Give four different names with commas between them, the dealer first.")
    if fields.errors or deal is None:
        lacks = say("Mend what is marked in red first.")
    elif fields.hand and not has_hand:
        lacks = say(
            "For your own hand, pick your seat and eight cards: you have {count}.", count=fields.hand.bit_count()
        )
    elif not deal.moves:
        lacks = say("Pick the calls first.")
    elif not any(deal.hands) and (missing := PACK_SIZE - len(fields.played)) > 0:
        lacks = say("No hand is known yet. Add your own hand, or the other {count} cards.", count=missing)
    elif not any(deal.hands):
        lacks = say("Too many cards are forgotten to tell a hand. Add your own.")
    standing = replace(fields.standing, carried=bool(visit.text("carried")) and fields.rules.tie_doubles_next)
    return fields, RecordedDeal(replace(deal, standing=standing), players) if deal else None, lacks


def _form(visit: PageRequest) -> str:
    fields, record, lacks = _entered(visit)
    deal = record and record.deal
    turn = deal.turn if deal and deal.history and len(deal.played) == len(fields.played) else None
    return visit.page(
        "enter",
        **fields.for_template(),
        query=fields.query("card", "call", *_KEPT),
        record=record,
        turn=None if turn is None else seat_name(turn),
        unnamed=UNNAMED,
        lacks=lacks,
        has_name=not visit.text("uploaded"),
        longest_name=LONGEST_NAME,
    )


def _save(visit: PageRequest) -> str | Response:
    fields, record, lacks = _entered(visit)
    if lacks or record is None:
        return go_to(f"/review/enter?{fields.query(*_KEPT)}")
    store, grader, name = visit.store, visit.site.grader, visit.text("name")[:LONGEST_NAME] or None
    me = None if fields.seat is None else (record.players or SEATS)[fields.seat]
    edited = _editable(visit, visit.number("deal")) if visit.text("deal") else None
    with grader.lock(edited.id) if edited else contextlib.nullcontext(), store.transaction():
        if edited is None:
            number = store.add_deal(store.insert("collections", kind="entered", title="", name=name, me=me), record)
        else:
            grader.forget(number := edited.id)
            # The form shows one auction, and saving it unchanged doesn't tell who doubled.
            doubt = edited.deal.other_auctions if record.deal.auction == edited.deal.auction else ()
            store.update_deal(number, replace(record.deal, other_auctions=doubt))
            store.all(
                "UPDATE deals SET players = ? WHERE id = ?", record.players and json.dumps(record.players), number
            )
            change = "UPDATE collections SET name = ?, me = ? WHERE id = ? AND kind = 'entered'"
            store.all(change, name, me, edited.collection)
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
    is_pickable = own is not None and bool(hands[own]) and "_" not in str(hands[own])
    values = {
        "deal": kept.id,
        "name": collection["kind"] == "entered" and collection["name"],
        "uploaded": collection["kind"] == "upload",
        "players": ", ".join(kept.players or ()),
        "seat": own is not None and SEATS[own],
        "hand": is_pickable and hands[own or 0],
        "others": any(hands)
        and " ".join("?" if not hand or (is_pickable and seat == own) else hand for seat, hand in enumerate(hands)),
        "after": str(deal.auction),
        "played": with_letters(" ".join(played)),
        "score": deal.standing.score and "{}-{}".format(*deal.standing.score),
        "carried": deal.standing.carried,
        "rules": rules_line(deal.rules),
    }
    return go_to("/review/enter?" + urlencode({name: value for name, value in values.items() if value}))


ROUTES = [route("/review/enter", _form), route("/review/enter", _save, "POST"), route("/review/deal/{id}/edit", _edit)]
