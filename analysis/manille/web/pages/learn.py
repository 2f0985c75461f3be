"""How the game is played, for a newcomer."""

from manille.game.rules import PRESETS
from manille.web.visits import PageRequest, route


def _rules(visit: PageRequest) -> str:
    return visit.page("rules", rules=visit.rules(), presets=PRESETS)


ROUTES = [route("/rules", _rules)]
