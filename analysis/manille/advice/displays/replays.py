"""Replays and one-card changes, as rows."""

from manille.advice.study.explanation import Replay
from manille.advice.study.flips import Flip
from manille.display.words import what_was_said
from manille.game.cards import NO_TRUMP, SEATS, side_sign
from manille.game.question import Question
from manille.game.rules import TRICKS
from manille.game.score import declarers_score
from manille.text.language import say

FLIP_COLUMNS = ("removed", "added", "best", "gain", "error")


def flip_row(flip: Flip) -> tuple[str, str, str, float, float]:
    """The gain of the new best choice over the former: in points or, with a score, in the chance of the manche."""
    former = flip.former_best
    gain = (former.gap, former.gap_error) if former.manche is None else (former.manche_gap, former.manche_gap_error)
    return str(flip.give), str(flip.take), flip.best, *gain


def trick_rows(replay: Replay) -> list[dict[str, object]]:
    history, players, rows = replay.history, len(SEATS), []
    for trick in range(TRICKS):
        turns = slice(trick * players, (trick + 1) * players)
        cards = dict(zip(history.seats[turns], history.played[turns], strict=True))
        rows.append(
            {
                "trick": trick + 1,
                "leader": SEATS[history.leaders[trick]],
                **{name: str(cards[seat]) for seat, name in enumerate(SEATS)},
                "winner": SEATS[history.leaders[trick + 1]],
                "points": sum(card.points for card in cards.values()) + history.auction.rules.trick_points,
            }
        )
    return rows


def replay_story(replay: Replay, question: Question) -> str:
    auction = replay.history.auction
    score = declarers_score(
        question.rules, replay.points, replay.tricks, auction.contract == NO_TRUMP, auction.doublings
    )
    ours = side_sign(question.seat) * score * (1 + question.standing.carried)
    said = what_was_said(auction, question.seat)
    result = say(
        "The declarers took {points} points, which scores {score:+} for your side.", points=replay.points, score=ours
    )
    return f"{said} {result}"
