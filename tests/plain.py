"""The game, written slowly and plainly from docs/rules.md. It shares no code with the package.

A card is a string such as "10♠", and `trump` a suit's symbol or None.
"""

import functools
import itertools

RANKS = ["7", "8", "9", "J", "Q", "K", "A", "10"]
POINTS = {"10": 5, "A": 4, "K": 3, "Q": 2, "J": 1}
SUITS = "♠♥♦♣"
PACK = [rank + suit for suit in SUITS for rank in RANKS]
CONTRACTS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣", "no-trump": None}

PLAY_SWITCHES = [
    {"trick_points": points, "leader": leader, "beat_partner": beat, "under_ruff": under}
    for points, leader, beat, under in itertools.product((0, 1), ("dealer", "next"), (False, True), (False, True))
]


@functools.cache
def strength(card, led, trump):
    return (card[-1] == trump, card[-1] == led, RANKS.index(card[:-1]) if card[-1] in (trump, led) else 0)


def winner(trick, trump):
    return _winner(tuple(trick), trump)


@functools.cache
def _winner(trick, trump):
    strengths = [strength(card, trick[0][-1], trump) for card in trick]
    return strengths.index(max(strengths))


def legal(hand, trick, trump, rules):
    if not trick:
        return list(hand)
    allowed = [card for card in hand if card[-1] == trick[0][-1]]
    void = not allowed
    allowed = allowed or list(hand)
    holder = winner(trick, trump)
    taking = [card for card in allowed if winner([*trick, card], trump) == len(trick)]
    if taking and (holder != len(trick) - 2 or rules.beat_partner):
        return taking
    if void and not rules.under_ruff and trick[holder][-1] == trump:
        return [card for card in allowed if card[-1] != trump or card in taking] or allowed
    return allowed


class Deal:
    """A deal in play. `play` gives the next position, and leaves this one alone."""

    def __init__(self, hands, trump, rules):
        self.hands, self.trump, self.rules = [list(hand) for hand in hands], trump, rules
        self.seat = 0 if rules.leader == "dealer" else 1
        self.trick, self.played, self.points, self.tricks = [], [], 0, 0

    @property
    def hand(self):
        return self.hands[self.seat]

    def legal(self):
        return legal(self.hand, self.trick, self.trump, self.rules)

    def play(self, card):
        after = Deal(self.hands, self.trump, self.rules)
        after.hands[self.seat].remove(card)
        after.trick, after.played = [*self.trick, card], [*self.played, card]
        after.points, after.tricks, after.seat = self.points, self.tricks, (self.seat + 1) % 4
        if len(after.trick) == 4:
            after.seat = (after.seat + winner(after.trick, self.trump)) % 4
            if after.seat % 2 == 0:
                after.points += sum(POINTS.get(card[:-1], 0) for card in after.trick) + self.rules.trick_points
                after.tricks += 1
            after.trick = []
        return after

    def played_at_random(self, count, rng):
        return self.play(rng.choice(self.legal())).played_at_random(count - 1, rng) if count else self

    def minimax(self, to_come=None):
        """`to_come` remembers the points still to be taken from each position that has been searched."""
        if not self.hand:
            return self.points
        position = *map(frozenset, self.hands), tuple(self.trick), self.seat
        if position not in (to_come := {} if to_come is None else to_come):
            values = (self.play(card).minimax(to_come) for card in self.legal())
            to_come[position] = (min if self.seat % 2 else max)(values) - self.points
        return self.points + to_come[position]


def score(points, tricks, no_trump, doublings, rules):
    half = 34 if rules.trick_points else 30
    times = min((2 if no_trump else 1) * [1, 2, 4][doublings], rules.max_multiplier)
    slam = no_trump and rules.no_trump == "slam"
    if slam and tricks == 8:
        return half * times
    if points > half:
        return 0 if slam else (points - half) * times * (2 if rules.capot_doubles and tricks == 8 else 1)
    return -(half - points) * times * (2 if rules.capot_doubles and tricks == 0 else 1)


def shuffled(rng, hand=(), seat=0):
    """Four hands; `seat` gets `hand`, if there is one."""
    rest = [card for card in PACK if card not in hand]
    rng.shuffle(rest)
    hands = [rest[start : start + 8] for start in range(0, len(rest), 8)]
    return [*hands[:seat], list(hand), *hands[seat:]] if hand else hands


def mask(cards):
    return sum(1 << PACK.index(card) for card in cards)


def cards(mask):
    return [card for number, card in enumerate(PACK) if int(mask) >> number & 1]


def from_dotted(hand):
    holdings = hand.replace("10", "T").replace("-", "").split(".")
    return [rank.replace("T", "10") + suit for suit, holding in zip(SUITS, holdings, strict=True) for rank in holding]
