"""Advice on a kind of hand, which is described instead of picked."""

import tempfile
from pathlib import Path

from manille.display.html import screen_html
from manille.display.screen import Lines
from manille.game.facts import Fact
from manille.game.question import Question
from manille.notation.facts import facts_of_any_seat
from manille.search.settings import Settings
from manille.surveys.plan import SURVEY_PRECISION, decider, read_plan
from manille.surveys.running import run_surveys
from manille.surveys.summary import SurveySummary
from manille.text.errors import SettingError
from manille.text.language import current_language
from manille.web.others import PLACES
from manille.web.picking import PickedFields
from manille.web.visits import PageRequest, route

# Few enough for one thread, in this process, to answer within seconds.
_HANDS_TO_NAME, _HANDS_TO_DOUBLE = 100, 200


def facts_picked(visit: PageRequest, fields: PickedFields) -> tuple[Fact, ...]:
    """The facts that describe a kind of hand: those that were typed, and that it has the cards that were clicked."""
    auction = fields.auction
    if (
        fields.played
        or fields.score
        or not auction.choices
        or any(visit.text(place) not in ("", "club") for place in PLACES)
    ):
        raise SettingError("A kind of hand can be asked about for a call, without a score, among default players.")
    if fields.seat not in (None, seat := decider(auction)):
        raise SettingError("Add the calls up to your turn, or leave the seat to whoever is on turn.")
    typed = facts_of_any_seat(
        map(str.strip, visit.text("given").split(";")), seat, current_language(), auction.contract
    )
    return (*typed, Fact(seat, has=fields.hand)) if fields.hand else typed


def _answer(visit: PageRequest) -> str:
    fields = PickedFields(visit)
    facts, auction = facts_picked(visit, fields), fields.auction
    if fields.errors or not facts:
        return ""
    visit.site.workers.prepare(Question(0, auction))
    hands = _HANDS_TO_NAME if auction.contract is None else _HANDS_TO_DOUBLE
    plan = read_plan(Question(0, auction, facts), hands, False, Settings(precision=SURVEY_PRECISION))
    with tempfile.TemporaryDirectory() as folder:
        screen = SurveySummary(*run_surveys({Path(folder): plan}, None)).answer()
    (headline,) = (part.texts[0] for part in screen[1] if isinstance(part, Lines) and part.style == "headline")
    return visit.page("answer", verdict=screen_html(screen), headline=headline, sharper=None)


ROUTES = [route("/advice/kind", _answer, analyses=True)]
