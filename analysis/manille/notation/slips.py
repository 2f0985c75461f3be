"""Finding the slip in a record of cards that cannot have been played.

A slip seldom breaks a rule where it is made. A skipped card gives the later ones to other seats, who seem to be void
in suits that they hold, and that may show only several tricks on. So each slip is tried in each place, and the one is
taken that leaves the likeliest play.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from manille.game.auction import Auction
from manille.game.cards import PACK, PACK_SIZE, SEATS, Card, mask_of
from manille.game.deal import hands_told_by
from manille.game.history import History, replay
from manille.notation.cards import RecalledHand, Unnamed, all_named
from manille.notation.recall import Completions

_Cards = Sequence[Card | Unnamed]
_Hands = Sequence[RecalledHand | None]

_ANY_CARD = Unnamed(PACK, is_forgotten=True)
# Rough chances: that a player plays a given card that the rules allow, and that he lacks a given card not yet seen.
_PLAYS_IT, _LACKS_IT = 1 / 6, 2 / 3
# Enough for one gap in a record whose other cards are named. With many small cards, the search is cut short.
_MOST_STEPS = 400
# If no one slip explains a whole record, it has several. The first is then judged by this many cards after the fault.
_CARDS_AHEAD = 4


class Slip(NamedTuple):
    """What went wrong at a place: that card is wrong or one too many, comes after the next, or lacks one before it."""

    kind: Literal["wrong", "extra", "order", "missing"]
    place: int


def _mendings(cards: _Cards, last: int) -> Iterator[tuple[Slip, _Cards, float]]:
    """Each slip up to the place `last`, latest first, with the cards once it is mended and the chance of making it."""
    for place in range(last, -1, -1):
        before, card, after = cards[:place], cards[place], cards[place + 1 :]
        # A wrong click could have fallen on any card of the pack, whereas there is one way to skip or to swap.
        yield Slip("wrong", place), [*before, _ANY_CARD, *after], 1 / PACK_SIZE
        yield Slip("extra", place), [*before, *after], 1 / PACK_SIZE**2
        yield Slip("missing", place), [*before, _ANY_CARD, card, *after], 1
        if after:
            yield Slip("order", place), [*before, after[0], card, *after[1:]], 1 / 2


def _chance_of(history: History) -> float:
    """About how likely this play is. Each card that a player turns out to lack makes it less so."""
    lacks = [0] * len(SEATS)
    for denial in history.denials:
        lacks[denial.seat] |= denial.cards & ~mask_of(history.played[: history.played.index(denial.card)])
    return _PLAYS_IT ** len(history.played) * _LACKS_IT ** sum(map(int.bit_count, lacks))


def _chance_of_record(start: History, cards: _Cards, hands: _Hands) -> float:
    """The chances of all the plays that fit these cards, added up; 0 if there is none."""
    named = [card for card in cards if isinstance(card, Card)]
    if len(cards) > PACK_SIZE or len(set(named)) < len(named):
        return 0
    completions = Completions(start, cards, hands, _MOST_STEPS)
    fitting = {history.played: history for history, given in completions if hands_told_by(history, given)}
    return sum(map(_chance_of, fitting.values()))


def likeliest_slip(hands: _Hands, auction: Auction, cards: _Cards, legal: int) -> Slip | None:
    """The slip that best explains why only so many of the cards are `legal`; None if no one slip does."""
    first_gap = next((place for place, card in enumerate(cards) if isinstance(card, Unnamed)), legal)
    known = replay(auction, all_named(cards[: min(first_gap, legal)]))
    if _chance_of_record(known, cards[: legal + 1], hands):
        # Then something else than the rules of play and these hands stands against the card.
        return None
    for count in dict.fromkeys([len(cards), min(legal + 1 + _CARDS_AHEAD, len(cards))]):
        chances = {
            slip: chance * _chance_of_record(known.at(slip.place), mended, hands)
            for slip, mended, chance in _mendings(cards[:count], legal)
        }
        if any(chances.values()):
            return max(chances, key=chances.__getitem__)
    return None
