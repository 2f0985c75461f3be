"""Advice: a question picked by clicks, and an answer that sharpens."""

import itertools
from collections.abc import Sequence

from manille.advice.answers import STAGES, quick_answer
from manille.advice.draft import Draft
from manille.advice.screen import verdict_html
from manille.advice.wording import verdict
from manille.display.situation import situation
from manille.display.words import hand_text
from manille.game.cards import HAND_SIZE, SEATS, SOUTH, cards_in, mask_of
from manille.game.players import DEFAULT_SEATING, Seating
from manille.game.question import Question
from manille.notation.cards import SMALL_CARDS, RecalledHand, all_named, each_once
from manille.text.language import say, terms
from manille.text.reading import reads
from manille.web.others import PLACES
from manille.web.pages import kinds
from manille.web.pages.people import on_offer, seated, seating_picked
from manille.web.picking import Picked, PickedFields
from manille.web.visits import PageRequest, route


def _draft(fields: PickedFields, played: Sequence[Picked]) -> Draft:
    """The question as far as it is clicked. Small cards are named so that it is whole and legal, if that can be."""
    cards = each_once(all_named(played))
    drafts = [Draft(hand, fields.auction, cards, fields.seat) for hand in _hands_meant(fields.hand, mask_of(cards))]
    possible = [draft for draft in drafts if reads(lambda each: each.missing() or True, draft)]
    return next((draft for draft in possible if not draft.missing()), (possible or drafts)[0])


def _hands_meant(hand: RecalledHand, played: int) -> list[int]:
    """Each way to name a hand's small cards: those with the fewest played cards first, and then the lowest."""
    hand.lowest()  # which refuses more small cards than a suit has
    by_suit = (
        itertools.combinations(sorted(cards_in(SMALL_CARDS[suit] & ~hand.named)), count)
        for suit, count in hand.small_left(0).items()
    )
    ways = (hand.named | mask_of(itertools.chain(*picks)) for picks in itertools.product(*by_suit))
    return sorted(ways, key=lambda way: (way & played).bit_count())


def _asked(visit: PageRequest, fields: PickedFields) -> tuple[Question | str | None, Seating]:
    """Reads the form's question, and who sits at the table.

    In the question's place comes a sentence on what it still lacks, or None after a fault.
    """

    def question(played: Sequence[Picked]) -> Question | str:
        draft = _draft(fields, played)
        return draft.missing() or draft.question(None if "score" in fields.errors else fields.score or None)

    is_whole = len(fields.held) == HAND_SIZE
    hands = [fields.hand if is_whole and seat == fields.seat else None for seat in range(len(SEATS))]
    asked = fields.longest_legal(question, hands)
    players = fields.read("others", lambda: seating_picked(visit, asked.seat if isinstance(asked, Question) else SOUTH))
    return None if fields.errors else asked, players or DEFAULT_SEATING


def _form(visit: PageRequest) -> str:
    """The advice page: the pickers, and either what is still missing or the address that answers the question."""
    fields, kind = PickedFields(visit), None
    asked: Question | str | None
    if kinds.is_asked(visit):
        kind, players = kinds.kind_asked(visit, fields), DEFAULT_SEATING
        asked = None if fields.errors else say("Click a card or a length, and the advice will follow.")
    else:
        asked, players = _asked(visit, fields)
    letters = kinds.letters_of(visit) if visit.text("given") else ""
    hand = asked.dealt if isinstance(asked, Question) else fields.hand.named
    offered, chosen = on_offer(visit.store), seated(visit)
    if "expert" not in chosen.values():
        # He is too slow to play thousands of deals. Where an address names him, `club` stands in.
        del offered["expert"]
    title = [hand_text(hand) if hand else "", terms(fields.auction), say("Advice")]
    return visit.page(
        "advice",
        **fields.for_template(*kinds.FIELDS, *PLACES, letters=letters),
        title=" · ".join(filter(None, title)),
        hand=list(cards_in(hand)),
        answer=f"/advice/answer?{fields.query(*PLACES)}",
        places=PLACES,
        players=offered,
        seated=chosen,
        has_others=any(map(visit.text, PLACES)),
        kind=kinds.for_template(visit, fields),
        kind_answer=kind and f"/advice/kind?{fields.query(*kinds.FIELDS, *PLACES, letters=letters)}",
        missing=asked if isinstance(asked, str) else "",
        situation=situation(asked, players) if isinstance(asked, Question) else [],
    )


def _answer(visit: PageRequest) -> str:
    """The answer at one stage of its precision, with the address of the next."""
    asked, players = _asked(visit, fields := PickedFields(visit))
    if not isinstance(asked, Question):
        return ""
    stage = visit.number("stage", len(STAGES) - 1, usual=0)
    visit.site.workers.prepare(asked)
    findings, insight = quick_answer(asked, STAGES[stage], players=players)
    sharper = f"/advice/answer?{fields.query(*PLACES, stage=str(stage + 1))}" if STAGES[stage + 1 :] else None
    return visit.page("answer", verdict=verdict_html(findings, insight), headline=verdict(findings), sharper=sharper)


ROUTES = [route("/advice", _form), route("/advice/answer", _answer, analyses=True)]
