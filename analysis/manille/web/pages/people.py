"""People: how those in an upload bid and play, and the menu from which they can be picked for a table."""

from starlette.responses import Response

from manille.game.play_models import DEFAULT_PLAY
from manille.game.players import Player, Seating
from manille.people.api import with_whole_hands
from manille.people.fitting import learn_players
from manille.people.screen import players_screen
from manille.storage.players_file import players_toml
from manille.text.language import marked, say, terms
from manille.web.collections import title_of
from manille.web.corrections import drop_absent_people
from manille.web.grades import record_of
from manille.web.others import PLACES, keep_people, picked, seating_around
from manille.web.store import Store
from manille.web.visits import PageRequest, download, route

_DESCRIPTIONS = {
    "novice": marked("rules of thumb"),
    "club": marked("a strong regular"),
    "expert": marked("reads every card"),
    "bold": marked("names and doubles readily"),
    "timid": marked("passes when in doubt"),
}


def on_offer(store: Store) -> dict[str, str]:
    """The players of a menu, each with his label: the built-in ones, and then the people, latest upload first."""
    offered = {choice: f"{terms(choice).capitalize()} – {say(text)}" for choice, text in _DESCRIPTIONS.items()}
    query = """SELECT collections.*, people.id AS person, people.name AS called FROM people
        JOIN collections ON collections.id = collection ORDER BY collection DESC, person"""
    return offered | {str(row["person"]): f"{row['called']} – {title_of(row)}" for row in store.all(query)}


def seated(visit: PageRequest) -> dict[str, str]:
    """The choice in each of the advice page's menus of players."""
    return {place: visit.text(place) or DEFAULT_PLAY for place in PLACES}


def seating_picked(visit: PageRequest, own_seat: int) -> Seating:
    """The players that the advice page's menus pick, seated around the user, with `club` in place of `expert`."""
    return seating_around(own_seat, [picked(visit.store, choice) for choice in seated(visit).values()]).with_fast_play()


def _learned(visit: PageRequest) -> dict[str, Player]:
    """Learns and stores the people of an upload. That is done afresh each time, since a deal may have been edited."""
    row = visit.store.one("SELECT id FROM collections WHERE id = ? AND kind = 'upload'", visit.number("id"))
    records = with_whole_hands(map(record_of, visit.store.open_deals(row["id"])))
    keep_people(visit.store, row["id"], players := learn_players(records))
    drop_absent_people(visit.store, row["id"])
    return players


def _people(visit: PageRequest) -> str:
    screen = players_screen(_learned(visit))
    row = visit.store.collection(visit.number("id"))
    return visit.page("people", screen=screen, title=title_of(row), address=f"/review/deals/{row['id']}")


def _download(visit: PageRequest) -> Response:
    return download(players_toml(_learned(visit)), f"players-{visit.number('id')}.toml", "application/toml")


ROUTES = [
    route("/review/deals/{id}/people", _people, analyses=True),
    route("/review/deals/{id}/people/download", _download, analyses=True),
]
