"""What a player knows of the hands besides the calls: the `--given` facts."""

from dataclasses import dataclass

from manille.game.cards import (
    HAND_SIZE,
    HOLDING_POINTS,
    MANILLE,
    ONE_SUIT,
    RANK_POINTS,
    SEATS,
    SUIT_SIZE,
    SUITS,
    cards_in,
    listed,
    suit_cards,
)

# The sums over all four suits that a fact can bound: what each holding adds, and the most that a hand can have.
TOTALS = {"points": HOLDING_POINTS, "manilles": tuple(holding >> MANILLE for holding in range(ONE_SUIT + 1))}
MOST = {"points": sum(sorted(RANK_POINTS * len(SUITS))[-HAND_SIZE:]), "manilles": len(SUITS)}


@dataclass(frozen=True)
class Fact:
    """Something known of a seat's eight cards: some that it has or lacks (masks), a suit's length, or a total."""

    seat: int
    has: int = 0
    lacks: int = 0
    suit: int = 0
    lengths: range = range(SUIT_SIZE + 1)
    total: str = ""  # one of `TOTALS`, which then lies in `amounts`
    amounts: range = range(0)

    def __str__(self) -> str:
        seat = SEATS[self.seat]
        if self.has or self.lacks:
            return f"{seat} {'has' if self.has else 'lacks'} {listed(cards_in(self.has | self.lacks))}"
        allowed = self.amounts if self.total else self.lengths
        fewest, most = allowed[0], allowed[-1]
        if fewest == most:
            bound = f"={most}"
        elif fewest:
            bound = f">={fewest}" if most == MOST.get(self.total, HAND_SIZE) else f"={fewest}-{most}"
        else:
            bound = f"<={most}"
        return f"{seat} {self.total or SUITS[self.suit]}{bound}"

    def holds_for(self, hand: int) -> bool:
        if self.total:
            return sum(TOTALS[self.total][held] for held in hand.to_bytes(len(SUITS))) in self.amounts
        length = (hand & suit_cards(self.suit)).bit_count()
        return not self.has & ~hand and not self.lacks & hand and length in self.lengths
