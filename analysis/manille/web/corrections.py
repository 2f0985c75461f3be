"""What follows from a correction to an upload or an entered deal: who the user is, its people, and his own problems."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import parse_qsl, urlencode

from manille.deals.cells import players_in
from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.text.errors import IllegalError
from manille.text.reading import folded
from manille.web.collections import own_seat, players_of
from manille.web.store import Store


def _own_moves(store: Store, collections: Sequence[int]) -> set[tuple[int, str]]:
    """The problems whose position the user faced in these collections, each with the move that he made there."""
    faced: dict[tuple[int, int], list[DealState]] = {}
    for collection in map(store.collection, collections):
        for kept in store.open_deals(collection["id"]):
            if (seat := own_seat(collection, kept)) is not None:
                faced.setdefault((seat, kept.deal.hands[seat]), []).append(kept.deal)
    made = set()
    for (number,) in store.all("SELECT id FROM problems") if faced else ():
        position = store.deal(number).deal
        seat, step = position.question().seat, len(position.moves)
        for deal in faced.get((seat, position.hands[seat]), ()):
            if deal.moves[step:] and deal.at(step) == position:
                made.add((number, deal.moves[step]))
    return made


def _disown(store: Store, problem: int) -> None:
    """Deletes a problem that was not the user's after all. One that he has tried stays for his tally, as any other."""
    if store.all("SELECT 1 FROM attempts WHERE problem = ?", problem):
        store.all("UPDATE problems SET own = 0 WHERE id = ?", problem)
    else:
        store.all("DELETE FROM problems WHERE id = ?", problem)
        store.all("DELETE FROM deals WHERE id = ?", problem)


@contextlib.contextmanager
def correcting(store: Store, collection: int) -> Iterator[None]:
    """A transaction for changes to a collection, after which the user's own problems and its people follow them."""
    with store.transaction():
        before = _own_moves(store, [collection])
        yield
        after = _own_moves(store, [collection])
        if gone := before - after:
            # The same deal may be his in another upload, or in a match.
            gone -= _own_moves(store, [number for (number,) in store.all("SELECT id FROM collections")])
        for problem in dict(gone):
            _disown(store, problem)
        for problem in dict(after).keys() - dict(before):
            store.all("UPDATE problems SET own = 1 WHERE id = ?", problem)
        drop_absent_people(store, collection)


def drop_absent_people(store: Store, collection: int) -> None:
    """Deletes the people who were learned under a name that is in none of the deals any more."""
    names = players_of(store.open_deals(collection))
    for person, name in store.all("SELECT id, name FROM people WHERE collection = ?", collection):
        if name not in names:
            store.all("DELETE FROM people WHERE id = ?", person)


def follow_names(store: Store, collection: int, spellings: Mapping[str, str]) -> None:
    """Renames the user and the learned people, where `spellings` replaces a name that no deal has any more."""
    names = players_of(store.open_deals(collection))
    gone = {old: new for old, new in spellings.items() if old not in names}
    if (me := store.collection(collection)["me"]) in gone:
        store.all("UPDATE collections SET me = ? WHERE id = ?", gone[me], collection)
    for old, new in gone.items():
        # A person keeps his id, so that addresses still name him. If the new name has one already, that one stays.
        for person, text in store.all(
            "SELECT id, player FROM people WHERE collection = ? AND name = ?", collection, old
        ):
            player = json.dumps(store.decoded(json.loads, text) | {"name": new})
            store.all("UPDATE OR IGNORE people SET name = ?, player = ? WHERE id = ?", new, player, person)


def spelt_as_in(names: Iterable[str], name: str) -> str:
    """The name as it is spelt among the `names`, ignoring case and accents; or as it is, if it is not among them."""
    return next((known for known in names if folded(known) == folded(name)), name)


def _respell_refused_rows(store: Store, collection: int, old: str, new: str) -> None:
    """Changes a name in the rows that are still to be mended."""
    for number, query in store.all("SELECT id, fields FROM refused_rows WHERE collection = ?", collection):
        fields = dict(parse_qsl(query))
        if names := players_in(fields.get("players", "")):
            fields["players"] = ", ".join(new if name == old else name for name in names)
            store.all("UPDATE refused_rows SET fields = ? WHERE id = ?", urlencode(fields), number)


def respell(store: Store, collection: int, old: str, new: str) -> None:
    """Changes a name in all the deals of a collection. If another player has the new one, the two become one."""
    with correcting(store, collection):
        deals = store.open_deals(collection)
        new = spelt_as_in((name for name in players_of(deals) if name != old), " ".join(new.split()))
        for kept in (kept for kept in deals if kept.players and old in kept.players):
            players = tuple(new if name == old else name for name in kept.players or SEATS)
            if players_in(players) != players:
                raise IllegalError(
                    "'{name:.60}' cannot take the place of {old}: a deal needs four different names, "
                    "each short and without a comma.",
                    name=new,
                    old=old,
                )
            store.update_players(kept.id, players)
        _respell_refused_rows(store, collection, old, new)
        follow_names(store, collection, {old: new})
