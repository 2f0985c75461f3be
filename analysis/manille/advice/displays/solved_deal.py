"""A solved deal, for the terminal and for other programs."""

from rich.console import Console

from manille.advice.study.solution import Solution
from manille.display.terminal import Screen
from manille.display.words import Grid, hand_text, run_line, seat_name, trick_rows, what_was_played, what_was_said
from manille.game.cards import SEATS, dotted, listed, mask_of
from manille.game.rules import total_points
from manille.storage.formats import rules_record
from manille.text.language import say, terms


def card_rows(solution: Solution) -> list[dict[str, object]]:
    """Once the deal is over there is one row, without a card."""
    cards = {str(card): points for card, points in solution.after_card.items()} or {"": solution.points}
    return [{"choice": card, "points": points, "gap": abs(points - solution.points)} for card, points in cards.items()]


def solution_record(solution: Solution) -> dict[str, object]:
    history = solution.deal.history
    assert history is not None
    return {
        "hands": [dotted(hand) for hand in solution.deal.hands],
        "after": str(history.auction),
        "played": listed(history.played),
        "seat": SEATS[history.on_turn],
        "rules": rules_record(history.auction.rules),
        "points": solution.points,
        "options": card_rows(solution) if solution.after_card else [],
        "line": listed(solution.line.played[len(history.played) :]),
    }


def _best_line(solution: Solution) -> Grid:
    rows = [
        [
            str(trick.number),
            *("▸" * (seat == trick.leader) + terms(card) for seat, card in enumerate(trick.cards)),
            seat_name(trick.winner or 0),
            str(trick.points),
        ]
        for trick in trick_rows(solution.line)[len(solution.deal.tricks) :]
    ]
    return Grid([say("trick"), *map(seat_name, range(len(SEATS))), say("won by"), say("points")], rows)


def show_solution(solution: Solution, console: Console) -> None:
    history, screen = solution.deal.history, Screen(console)
    assert history is not None
    rules, left = history.auction.rules, ~mask_of(history.played)
    screen.lines(f"{seat_name(seat):5}  {hand_text(hand & left)}" for seat, hand in enumerate(solution.deal.hands))
    screen.lines([what_was_said(history.auction, None), *what_was_played(history)])
    screen.gap()
    result = say(
        "With open cards and best play, the declarers take {points} of {total} points.",
        points=solution.points,
        total=total_points(rules),
    )
    screen.lines([result], "bold")
    screen.gap()
    if solution.after_card:
        rows = [[terms(row["choice"]), str(row["points"]), str(row["gap"] or "")] for row in card_rows(solution)]
        headings = [
            say("{seat} plays", seat=seat_name(history.on_turn)),
            say("declarers' points"),
            say("behind"),
        ]
        screen.grid(headings, rows, bold_rows=sum(not row[-1] for row in rows))
        screen.gap()
        screen.lines([say("A best line")])
        screen.grid(*_best_line(solution))
        screen.gap()
    screen.lines([run_line(rules, None, say("exact, for players who see all four hands"), seed=None)], "dim")
    screen.show()
