"""What a deal scores."""

from manille.game.rules import TRICKS, Rules, total_points
from manille.text.errors import IllegalError
from manille.text.numbers import whole_number

# Undoubled, coinched, surcoinched.
DOUBLINGS = 3


def multiplier(rules: Rules, no_trump: bool, doublings: int) -> int:
    """What no-trump and the doubles multiply a deal's score by, within the rules' cap."""
    return min(1 << (doublings + no_trump), rules.max_multiplier)


def declarers_score(rules: Rules, points: int, tricks: int, no_trump: bool, doublings: int) -> int:
    """The signed score of one deal, from the declarers' points and tricks."""
    excess = points - total_points(rules) // 2
    slam = no_trump and rules.no_trump == "slam"
    if slam and tricks < TRICKS:
        excess = min(excess, 0)
    # A kept slam is not doubled again, but the defenders' capot against a slam is.
    if rules.capot_doubles and (tricks == 0 or (tricks == TRICKS and not slam)):
        excess *= 2
    return excess * multiplier(rules, no_trump, doublings)


def check_result(rules: Rules, points: object, tricks: object) -> tuple[int, int]:
    """The declarers' points and tricks as ints, which are refused unless a deal can end so."""
    total = total_points(rules)
    won, taken = whole_number("points", points, 0, total), whole_number("tricks", tricks, 0, TRICKS)
    fewest = total if taken == TRICKS else taken * rules.trick_points
    most = 0 if taken == 0 else total - (TRICKS - taken) * rules.trick_points
    if not fewest <= won <= most:
        raise IllegalError(
            "{tricks} tricks cannot hold {points} of the {total} points.", tricks=taken, points=won, total=total
        )
    return won, taken
