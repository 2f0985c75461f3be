"""Advice on a kind of hand: some cards, the lengths of suits and so on, and anything else beside them."""

import functools
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from manille.display.html import screen_html
from manille.display.screen import Lines
from manille.game.cards import HAND_SIZE, SOUTH, SUITS, Card, cards_in, listed
from manille.game.facts import TOTALS, Fact, most_of
from manille.game.players import Seating
from manille.game.question import Question
from manille.notation.cards import SMALL_CARDS, RecalledHand, read_cards
from manille.notation.facts import facts_of_any_seat
from manille.notation.standing import read_standing
from manille.search.settings import Settings
from manille.surveys.plan import SURVEY_PRECISION, decider, is_a_double, read_plan
from manille.surveys.running import run_surveys
from manille.surveys.summary import SurveySummary
from manille.text.errors import SettingError
from manille.text.language import current_language
from manille.text.reading import LANGUAGES, reads
from manille.web.pages.people import seating_picked
from manille.web.picking import PickedFields
from manille.web.visits import PageRequest, route

# Few enough for one thread, in this process, to answer within seconds.
_HANDS, _HANDS_TO_DOUBLE = 100, 200
# The buttons for a suit's length, or for that of the longest, which the facts call the shape. The last is "or more".
_LENGTHS = range(7)
_ENDS = "fewest", "most"
# `rest` says that the cards not clicked may be anything. `given` has typed facts, in the suit `letters` of a language.
FIELDS = "rest", *SUITS, "shape", "lacks", *(f"{end}-{total}" for total in TOTALS for end in _ENDS), "given"


def is_asked(visit: PageRequest) -> bool:
    """Whether the advice page's address describes a kind of hand, and not one hand."""
    return any(map(visit.text, FIELDS))


def _typed(visit: PageRequest) -> list[str]:
    return [text.strip() for text in visit.text("given").split(";")]


def letters_of(visit: PageRequest) -> str:
    """The language of the typed facts' suit letters: as the address says, or else the first in which they read."""
    if visit.text("given") and visit.text("letters") in LANGUAGES:
        return visit.text("letters")
    # Any seat and any trump suit will do, to see whether they read.
    read = functools.partial(facts_of_any_seat, _typed(visit), SOUTH, contract=0)
    return next((lang for lang in (current_language(), *LANGUAGES) if reads(read, lang)), current_language())


def _lengths_clicked(visit: PageRequest, name: str) -> list[int]:
    return [length for length in _LENGTHS if str(length) in visit.text(name).split()]


def _lacks(visit: PageRequest, fields: PickedFields) -> tuple[Card, ...]:
    return fields.read("lacks", lambda: read_cards(visit.text("lacks"))) or ()


def _hand_in_words(hand: RecalledHand) -> Iterator[str]:
    """The facts that say that he holds these cards. A small card is any of its suit's that is not named."""
    if hand.named:
        yield f"has {listed(cards_in(hand.named))}"
    for suit, count in hand.small_left(0).items():
        ways = itertools.combinations(cards_in(SMALL_CARDS[suit] & ~hand.named), count)
        yield " or ".join(f"has {listed(cards)}" for cards in ways)


def _counts_in_words(visit: PageRequest) -> Iterator[str]:
    """The facts that say which lengths and totals were clicked; an empty text for each that was left open."""
    for name in (*SUITS, "shape"):
        clicked = _lengths_clicked(visit, name)
        lengths = [length for length in range(HAND_SIZE + 1) if min(length, _LENGTHS[-1]) in clicked]
        if name == "shape":
            # A range would be read as the lengths of two suits.
            yield " or ".join(f"shape>={length}" if length == _LENGTHS[-1] else f"shape={length}" for length in clicked)
        elif lengths and lengths[-1] - lengths[0] < len(lengths):
            yield f"{name}={lengths[0]}-{lengths[-1]}"
        else:
            yield " or ".join(f"{name}={length}" for length in lengths)
    for total in TOTALS:
        whole = 0, most_of(total)
        ends = sorted(visit.number(f"{end}-{total}", whole[1], usual) for end, usual in zip(_ENDS, whole, strict=True))
        if tuple(ends) != whole:
            yield "{}={}-{}".format(total, *ends)


def _facts(visit: PageRequest, fields: PickedFields, seat: int) -> tuple[Fact, ...]:
    """Reads the facts that were typed and clicked. The clicks are put in words, so that one reader checks them all."""
    clicked = [*_hand_in_words(fields.hand), *_counts_in_words(visit)]
    if lacks := _lacks(visit, fields):
        clicked.append(f"lacks {listed(lacks)}")
    texts = [*_typed(visit), *(f"me {words}" for words in clicked if words)]
    return facts_of_any_seat(texts, seat, letters_of(visit), fields.auction.contract)


def _question(visit: PageRequest, fields: PickedFields) -> Question:
    """The decision with its facts, and without a hand."""
    if fields.played:
        raise SettingError("A kind of hand can be asked about for a call or the opening lead, but not for later cards.")
    if fields.seat not in (None, seat := decider(fields.auction)):
        raise SettingError("Add the calls up to your turn, or leave the seat to whoever is on turn.")
    if len(fields.held) > HAND_SIZE:
        raise SettingError("A hand has 8 cards, but this one has {count}.", count=len(fields.held))
    standing = read_standing(fields.standing.score, None, False, seat, fields.rules)
    return Question(0, fields.auction, _facts(visit, fields, seat), standing=standing)


def kind_asked(visit: PageRequest, fields: PickedFields) -> tuple[Question, Seating] | None:
    """The question about a kind of hand, and who sits at the table; None after a fault, or if nothing describes it."""
    question = None if "hand" in fields.errors else fields.read("given", lambda: _question(visit, fields))
    players = fields.read("others", lambda: seating_picked(visit, decider(fields.auction)))
    return (question, players) if question and question.facts and players and not fields.errors else None


def for_template(visit: PageRequest, fields: PickedFields) -> dict[str, object]:
    """What the controls for a kind of hand are drawn from."""
    return {
        "is_asked": is_asked(visit),
        "lengths": _LENGTHS,
        "clicked": {name: _lengths_clicked(visit, name) for name in (*SUITS, "shape")},
        "lacks": _lacks(visit, fields),
        "totals": {total: most_of(total) for total in TOTALS},
        "letters": letters_of(visit),
    }


def _answer(visit: PageRequest) -> str:
    """Surveys some hands of the kind that is asked about, and gives the rule that they add up to."""
    if not (asked := kind_asked(visit, PickedFields(visit))):
        return ""
    question, players = asked
    visit.site.workers.prepare(question)
    settings = Settings(players, precision=SURVEY_PRECISION)
    plan = read_plan(question, _HANDS_TO_DOUBLE if is_a_double(question.auction) else _HANDS, False, settings)
    with tempfile.TemporaryDirectory() as folder:
        screen = SurveySummary(*run_surveys({Path(folder): plan}, None)).answer()
    (headline,) = (part.texts[0] for part in screen[1] if isinstance(part, Lines) and part.style == "headline")
    return visit.page("answer", verdict=screen_html(screen), headline=headline, sharper=None)


ROUTES = [route("/advice/kind", _answer, analyses=True)]
