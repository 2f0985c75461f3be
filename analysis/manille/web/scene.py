"""A deal as it looks from one chair. The table is drawn from this alone, so it cannot show a hidden card."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from manille.display.words import label
from manille.game.auction import CALLS, PASS
from manille.game.cards import CONTRACTS, HAND_SIZE, SEATS, SOUTH, SUITS, Card, bit, cards_in
from manille.game.deal import DealState
from manille.game.history import Trick
from manille.game.standing import Pair, for_seat
from manille.notation.deals import read_move
from manille.text.errors import IllegalError
from manille.text.language import ENGLISH, marked, say

_PLACES = "bottom", "left", "top", "right"
CHAIRS = marked("You"), marked("Left"), marked("Partner"), marked("Right")
# Black and red by turns.
_SUIT_ORDER = "spades", "hearts", "clubs", "diamonds"


class Chair(NamedTuple):
    """One of the four places at the table on the screen: who sits there, and which of his cards and calls to draw."""

    place: str
    name: str
    is_dealer: bool
    on_turn: bool
    cards: list[Card]  # those that are shown
    backs: int
    calls: list[str]  # his, as long as they matter
    laid: Card | None
    takes_trick: bool


class Scene(NamedTuple):
    """All that the browser draws of a deal from one player's point of view. It holds no card that he may not see."""

    chairs: list[Chair]
    trump: str | None
    stake: int
    points: Pair  # in the tricks so far: the bottom chair's side, and the other
    score: Pair | None
    manches: Pair | None
    target: int
    choices: tuple[str, ...]  # the bottom chair's, if he may choose now
    is_auction: bool
    newest: Card | None
    trick_is_over: bool
    last_trick: list[tuple[str, Card, bool]]  # who played each card, and whether it won
    # The choice that was played and the better ones, as `marks_for` gives them.
    marks: Mapping[str, str] = MappingProxyType({})

    @property
    def marked_calls(self) -> list[tuple[str, str]]:
        """The marks that lie on no card."""
        return [(choice, mark) for choice, mark in self.marks.items() if choice in CALLS]


def chair_names(own_seat: int) -> tuple[str, ...]:
    """What the user calls the player in each seat: You, Left, Partner or Right."""
    return tuple(say(CHAIRS[(seat - own_seat) % len(SEATS)]) for seat in range(len(SEATS)))


def _sorted(hand: int, trump: str | None) -> list[Card]:
    """A hand's cards in the order of the screen: trumps first, and black and red by turns."""
    first = _SUIT_ORDER.index(trump) if trump in _SUIT_ORDER else 0
    return sorted(cards_in(hand), key=lambda card: (_SUIT_ORDER.index(card.suit) - first) % len(SUITS))


def _who_played(trick: Trick, names: Sequence[str]) -> list[tuple[str, Card, bool]]:
    """Each card of a trick, after its player's name and with whether it won."""
    seats = ((trick.leader + place) % len(SEATS) for place in range(len(SEATS)))
    return [(names[seat], card, seat == trick.winner) for seat, card in zip(seats, trick.cards, strict=True)]


def _calls_to_show(deal: DealState) -> dict[int, list[str]]:
    """Each seat's calls. A pass shows only until the first card, and only for someone who has said nothing else."""
    calls: dict[int, list[str]] = {}
    for before, call in deal.auction.steps:
        said = [each for each in (*calls.get(before.seat, ()), call) if each != PASS]
        calls[before.seat] = said or [PASS] * (not deal.played)
    return calls


def scene_of(
    deal: DealState, bottom: int, shown: Collection[int], names: Sequence[str] | None = None, *, choosing: bool = False
) -> Scene:
    """Shows a deal from the seat `bottom`, with the hands of the seats `shown` face up.

    `names` go by seat. Without them, the chairs are named from the bottom one.
    """
    players, auction, history, tricks = len(SEATS), deal.auction, deal.history, deal.tricks
    names = names or chair_names(bottom)
    trump = None if auction.contract is None else CONTRACTS[auction.contract]
    # A whole trick stays on the table until the next lead.
    count = len(history.trick) or min(len(history.played), players) if history else 0
    laid = dict(zip(history.seats[-count:], history.played[-count:], strict=True)) if history and count else {}
    calls = _calls_to_show(deal)
    chairs = [
        Chair(
            _PLACES[(seat - bottom) % players],
            names[seat],
            seat == SOUTH,
            seat == deal.turn,
            _sorted(deal.held(seat), trump) if seat in shown else [],
            0 if seat in shown and deal.hands[seat] else history.cards_left(seat) if history else HAND_SIZE,
            list(map(label, calls.get(seat, ()))),
            laid.get(seat),
            count == players and seat == tricks[-1].winner,
        )
        for seat in range(players)
    ]
    return Scene(
        chairs,
        trump,
        deal.stake,
        for_seat((deal.points, sum(trick.points for trick in tricks) - deal.points), bottom),
        deal.standing.score_for(bottom),
        deal.standing.manches_for(bottom),
        deal.rules.target,
        deal.choices if choosing and deal.turn == bottom else (),
        history is None,
        deal.played[-1] if deal.played else None,
        count == players,
        _who_played(tricks[-1], names) if tricks else [],
    )


def checked_move(deal: DealState, text: str) -> str:
    """Reads a move by the seat on turn. An illegal card is refused with its rule."""
    move = read_move(text, deal, ENGLISH)
    if move in deal.choices:
        return move
    if isinstance(move, Card) and deal.history and bit(move) & (hand := deal.held(deal.history.on_turn)):
        broken = (
            denial for denial in deal.history.then(move).denials[len(deal.history.denials) :] if denial.cards & hand
        )
        raise IllegalError("You cannot play {card}: {rule}.", card=move, rule=IllegalError(next(broken).duty.value))
    raise IllegalError("That is not one of your choices now.")
