"""`random`, and the rule of thumb `novice`."""

from manille.game.cards import SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.hashing import random_below
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.suits import cheapest, dearest, masters, or_else, top_suits, whole_suits
from manille.kernels.play.table import PLAYERS, TIE_BREAKS, cards_at, put_cards, read, word_at
from manille.kernels.play.view import LaneView, view_at
from manille.kernels.simd.bits import count_bits
from manille.kernels.simd.lanes import LANES, PLANES, Lanes, suit_numbers, sum_suits, where

# A table's `skills` have a byte for each seat, South's lowest: how many cards in so many he plays as `club` would.
FULL_SKILL, _SKILL_BITS = 128, 8
ALL_NOVICES, ALL_CLUBS = 0, int.from_bytes(bytes([FULL_SKILL] * PLAYERS))


@helper
def _random_card(cards: int, tie_breaks: int, turn: int) -> int:
    skipped = random_below(count_bits(cards), tie_breaks, turn)
    for count in range(SUIT_SIZE - 1):
        cards &= cards - (skipped > count)
    return cards & -cards


@helper
def _ruffed_by(may_hold: Lanes, trumps: Lanes) -> Lanes:
    """The side suits that a player is known to lack while he may still hold a trump."""
    return where(may_hold & trumps != 0, ~whole_suits(may_hold), 0)


@helper
def _novice_lead(view: LaneView) -> Lanes:
    """`novice`'s leads: he draws trumps when declaring, then cashes a safe master, else gives up the cheapest card."""
    left, _, right = view.may_hold
    side_cards = view.hand & ~view.trumps
    top = masters(view.hand, view.unseen)
    unruffed = side_cards & ~(_ruffed_by(left, view.trumps) | _ruffed_by(right, view.trumps))
    draws_trumps = (view.seat & 1 == 0) & ((left | right) & view.trumps != 0)
    winners = or_else(where(draws_trumps, top & view.trumps, 0), top & unruffed)
    return or_else(dearest(winners), cheapest(or_else(side_cards, view.hand)))


@helper
def _novice_follow(view: LaneView, place: int) -> Lanes:
    """`novice`'s cards after the lead: he loads a trick that is surely ours, takes one with a master, or plays low."""
    led, beaters, opponent_holds = view.trick
    last = place == PLAYERS - 1
    danger = where(last, 0, view.may_hold.left)
    unruffed = _ruffed_by(danger, view.trumps) & led == 0
    plain = or_else(view.legal & ~view.trumps, view.legal)
    partner_is_safe = ~opponent_holds & unruffed & (danger & led & beaters == 0)
    gift = or_else(plain & ~masters(view.hand, view.unseen), cheapest(plain))
    sure_winners = where(unruffed, masters(view.legal & led & beaters, danger), 0)
    return or_else(dearest(where(partner_is_safe, gift, sure_winners)), cheapest(plain))


@kernel
def choose_random(
    own_hands: Array, public: Array, turn: int, start: int, stop: int, cards: Array, rules: TrickRules
) -> None:
    """Put a random legal card in `cards`, for each column from `start` to `stop`."""
    for column in range(start, stop, LANES):
        put_cards(cards, column, view_at(own_hands, public, turn % PLAYERS, column, rules).legal)
    for column in range(start, stop):
        card = _random_card(word_at(cards, 0, column), word_at(public, TIE_BREAKS, column), turn)
        for suit in range(PLANES):
            cards[column // LANES, suit, column % LANES] = card >> suit * SUIT_SIZE


@helper
def novice_cards(view: LaneView, place: int) -> Lanes:
    """The cards that `novice` would play and likes equally, at most one in each suit."""
    return _novice_lead(view) if place == 0 else _novice_follow(view, place)


@helper
def _plays_as_novice(tie_breaks: Lanes, seat: Lanes, turn: int, skills: int) -> Lanes:
    """The lanes in which this card is not one of those that the seat on turn plays as `club` would."""
    of_even_seats = where(seat & 2 == 0, skills, skills >> 2 * _SKILL_BITS)
    skill = where(seat & 1 == 0, of_even_seats, where(seat & 2 == 0, skills >> _SKILL_BITS, skills >> 3 * _SKILL_BITS))
    # A linear hash of the deal's random bytes, with other odd factors at each turn, gives a number below `FULL_SKILL`.
    draw = sum_suits(tie_breaks * (suit_numbers() * (2 * turn) + 1)) >> 1
    return (draw - skill) & FULL_SKILL == 0


@kernel
def choose_novice(
    own_hands: Array, public: Array, turn: int, columns: tuple[int, int], cards: Array, rules: TrickRules, skills: int
) -> None:
    """Put `novice`'s card in a range of columns of `cards`, but leave the share that each seat plays as `club`."""
    place, (start, stop) = turn % PLAYERS, columns
    for column in range(start, stop, LANES):
        view = view_at(own_hands, public, place, column, rules)
        liked = novice_cards(view, place)
        card = liked & top_suits(view.suit_order, whole_suits(liked))
        if skills != ALL_NOVICES:
            as_novice = _plays_as_novice(read(public, TIE_BREAKS, column), view.seat, turn, skills)
            card = where(as_novice, card, cards_at(cards, column))
        put_cards(cards, column, card)
