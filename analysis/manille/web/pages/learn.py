"""How the game is played, for a newcomer."""

from manille.game.rules import PRESETS
from manille.web import house_rules
from manille.web.visits import PageRequest, route


def _rules(visit: PageRequest) -> str:
    return visit.page("rules", rules=visit.rules(), presets=PRESETS, house_rules=house_rules)


ROUTES = [route("/rules", _rules)]
