"""The graph on which a review opens: both sides' scores, deal by deal or trick by trick, with the mistakes on them."""

import math
from collections.abc import Callable, Sequence

from manille.display.drawings import Graph, Pin, Spot
from manille.game.cards import SEATS
from manille.game.rules import TRICKS, total_points
from manille.game.standing import for_seat
from manille.reviews.grades import GradedDeal
from manille.reviews.mistakes import Link, Mistake, mistakes_in
from manille.reviews.standings import ScoreStep, has_fixed_sides, score_steps, sides_of
from manille.reviews.wording import mistake_line, side_name
from manille.text.language import marked, say

_MOST_PINS, _MOST_NUMBERS = 12, 10
# The room that a pin takes on the narrowest phone, in percent of the graph's width and height.
_PIN_WIDTH, _PIN_HEIGHT = 11.5, 20


def _first_sides(deals: Sequence[GradedDeal], own: str | None) -> tuple[dict[int, int], list[str]]:
    """Which side has the graph's first line in each deal, and the two lines' names.

    The side is given by the deal's number: 0 for its declarers, and 1 for its defenders.
    """
    if has_fixed_sides(deals):
        sides = sorted(sides_of(deals[0]), key=lambda side: own not in side)
        return {deal.number: sides_of(deal).index(sides[0]) for deal in deals}, list(map(side_name, sides))
    if all(own in frozenset.union(*sides_of(deal)) for deal in deals):
        return {deal.number: int(own in sides_of(deal)[1]) for deal in deals}, [say("Your side"), say("The other side")]
    return {deal.number: 0 for deal in deals}, [say("The declarers"), say("The defenders")]


def _by_tricks(deal: GradedDeal, first: int) -> list[ScoreStep]:
    """The points that each side has taken, through the auction and the tricks of one deal."""
    steps = [ScoreStep(0, score := (0, 0), score)]
    for number, trick in enumerate(deal.deal.tricks, 1):
        ours, theirs = for_seat((trick.points, 0), trick.winner + first)
        steps.append(ScoreStep(number, score, score := (score[0] + ours, score[1] + theirs)))
    return steps


def _clear_of(pins: Sequence[Pin], spot: Spot) -> Spot | None:
    """The nearest place above or below a spot where a pin covers none of these, if the graph has one."""
    near = [pin.head.y for pin in pins if abs(pin.head.x - spot.x) < _PIN_WIDTH]
    heights = sorted([spot.y, *range(0, 101, _PIN_HEIGHT // 4)], key=lambda y: abs(y - spot.y))
    return next((Spot(spot.x, y) for y in heights if all(abs(y - other) >= _PIN_HEIGHT for other in near)), None)


def _pins(mistakes: Sequence[Mistake], spot_of: Callable[[Mistake], Spot], link: Link, with_deal: bool) -> list[Pin]:
    """Pins for the first of these mistakes that find room, in the order of play."""
    pins: list[Pin] = []
    for mistake in mistakes:
        deal, decision, *_ = mistake
        if len(pins) < _MOST_PINS and (head := _clear_of(pins, spot := spot_of(mistake))):
            title = mistake_line(deal, decision, with_deal)
            pins.append(Pin(spot, head, decision.grade, decision.mark, title, link(deal, decision)))
    return sorted(pins)


def score_graph(deals: Sequence[GradedDeal], link: Link, own: str | None = None) -> Graph | None:
    """The graph of these deals, with the user's `own` mistakes or else everybody's; None if nothing was scored."""
    if not deals:
        return None
    (first, names), is_alone = _first_sides(deals, own), len(deals) == 1
    steps = _by_tricks(deals[0], first[deals[0].number]) if is_alone else score_steps(deals, first)
    if not (highest := max(max(each.after) for each in steps)):
        return None
    rules = deals[0].deal.rules
    goal = total_points(rules) // 2 if is_alone else rules.target if deals[0].deal.standing.score else highest
    top, width = max(goal, highest), TRICKS + 1 if is_alone else len(steps)
    places = {deal.number: (place, len(deal.deal.moves)) for place, deal in enumerate(deals)}

    def spot(time: float, score: float) -> Spot:
        return Spot(round(100 * time / width, 2), round(100 - 100 * score / top, 2))

    ends = [(place + end, score) for place, (_, *scores) in enumerate(steps) for end, score in enumerate(scores)]
    lines = [(name, [spot(time, score[side]) for time, score in ends]) for side, name in enumerate(names)]

    def spot_of(mistake: Mistake) -> Spot:
        import numpy as np

        deal, decision, *_ = mistake
        calls, (place, moves) = len(deal.deal.auction.calls), places[deal.number]
        if is_alone:
            time = float(np.interp(decision.step + 0.5, [0, calls, calls + TRICKS * len(SEATS)], [0, 1, width]))
        else:
            time = place + (decision.step + 0.5) / max(moves, decision.step + 1)
        _, line = lines[(decision.seat + first[deal.number]) % 2]
        x = spot(time, 0).x
        return Spot(x, round(float(np.interp(x, *np.transpose(line))), 2))

    mistakes = [each for each in mistakes_in(deals) if each.is_reached]
    his = [each for each in mistakes if each.player == own]
    pins = _pins(his or mistakes, spot_of, link, not is_alone)
    numbered = list(enumerate(steps))[is_alone :: math.ceil(len(steps) / _MOST_NUMBERS)]
    caption = marked(
        "Your costliest mistakes are marked. Pick one to see it."
        if his
        else "The costliest mistakes are marked. Pick one to see it."
    )
    return Graph(
        say("Points taken, trick by trick" if is_alone else "The score, deal by deal"),
        lines,
        [(spot(0, score).y, score) for score in (0, goal)],
        [(spot(place + 0.5, 0).x, each.number) for place, each in numbered],
        pins,
        f"{say(caption)} {say('?! is an inaccuracy, ? a mistake and ?? a blunder.')}" if pins else "",
    )
