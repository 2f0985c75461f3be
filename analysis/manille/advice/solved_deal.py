"""A solved deal, for the terminal and for other programs."""

from manille.display.screen import CommandResult, Grid, Lines, Paragraph, Screen
from manille.display.words import hand_text, run_line, seat_name, trick_rows, what_was_played, what_was_said
from manille.game.cards import SEATS, dotted, listed, mask_of
from manille.game.rules import total_points
from manille.search.solution import Solution
from manille.storage.formats import rules_record
from manille.text.language import marked, say, terms


def _card_rows(solution: Solution) -> list[dict[str, object]]:
    """A row for each legal card with the points after it; or one without a card, once the deal is over."""
    cards = {str(card): points for card, points in solution.after_card.items()} or {"": solution.points}
    return [{"choice": card, "points": points, "gap": abs(points - solution.points)} for card, points in cards.items()]


def _best_line_grid(solution: Solution) -> Grid:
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


def solution_result(solution: Solution) -> CommandResult:
    """What `manille solve` prints, in each format."""
    history = solution.deal.history
    assert history is not None
    rules, left, cards = history.auction.rules, ~mask_of(history.played), _card_rows(solution)
    hands = [f"{seat_name(seat):5}  {hand_text(hand & left)}" for seat, hand in enumerate(solution.deal.hands)]
    result = marked("With open cards and best play, the declarers take {points} of {total} points.")
    headings = [say("{seat} plays", seat=seat_name(history.on_turn)), say("declarers' points"), say("behind")]
    rows = [[terms(row["choice"]), str(row["points"]), str(row["gap"] or "")] for row in cards]
    line: Paragraph = [Lines([say("A best line")]), _best_line_grid(solution)]
    screen: Screen = [
        [Lines([*hands, what_was_said(history.auction, None), *what_was_played(history)])],
        [Lines([say(result, points=solution.points, total=total_points(rules))], "bold")],
        [Grid(headings, rows, bold_rows=sum(not row[-1] for row in rows))] if solution.after_card else [],
        line if solution.after_card else [],
        [Lines([run_line(rules, None, say("exact, for players who see all four hands"), seed=None)], "small")],
    ]
    record = {
        "hands": [dotted(hand) for hand in solution.deal.hands],
        "after": str(history.auction),
        "played": listed(history.played),
        "seat": SEATS[history.on_turn],
        "rules": rules_record(rules),
        "points": solution.points,
        "options": cards if solution.after_card else [],
        "line": listed(solution.line.played[len(history.played) :]),
    }
    return CommandResult(screen, record, cards)
