"""Replays and one-card changes, as rows."""

from manille.advice.study.flips import Flip
from manille.display.words import how_it_ended, what_was_said
from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.game.question import Question

FLIP_COLUMNS = ("removed", "added", "best", "gain", "error")


def flip_row(flip: Flip) -> tuple[str, str, str, float, float]:
    """The gain of the new best choice over the former: in points or, with a score, in the chance of the manche."""
    former = flip.former_best
    gain = (former.gap, former.gap_error) if former.manche is None else (former.manche_gap, former.manche_gap_error)
    return str(flip.give), str(flip.take), flip.best, *gain


def trick_rows(deal: DealState) -> list[dict[str, object]]:
    return [
        {
            "trick": number,
            "leader": SEATS[trick.leader],
            **{name: str(trick.cards[seat - trick.leader]) for seat, name in enumerate(SEATS)},
            "winner": SEATS[trick.winner],
            "points": trick.points,
        }
        for number, trick in enumerate(deal.tricks, 1)
    ]


def replay_story(deal: DealState, question: Question) -> str:
    return f"{what_was_said(deal.auction, question.seat)} {how_it_ended(deal, question.seat)}"
