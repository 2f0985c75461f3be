"""What `club` notices. Each suit that he could play from is described by sixteen bytes.

A byte packs a few small numbers, so that it can index a table of the network. A feature of the whole
deal is repeated in all four suits. Changing anything here outdates the trained networks.
"""

from manille.kernels.compiler import Array, helper, signed
from manille.kernels.lanes import LANES, WORD_BYTES, Lanes, byte_minimum, repeat_byte, store, where
from manille.kernels.suits import (
    EACH_SUIT,
    best_of_each_suit,
    lengths,
    lowered,
    masters,
    ranks_in,
    sum_suits,
    up_to_best,
)
from manille.kernels.table import PLAYERS, View

FEATURES = 16
FEATURE_VALUES = 256
# The first feature is the set of cards to choose from. After the features come the page, the suit's
# priority in a tie, and room for the network's answer.
CHOICES = 0
PAGE, TIE_BREAK, KEY_HIGH, KEY_LOW, NOTE_ROWS = range(FEATURES, FEATURES + 5)
# The notes of a group of lanes stand together: a row for each kind of byte, four suits a deal in each row.
ROW_BYTES = LANES * WORD_BYTES
GROUP_BYTES = NOTE_ROWS * ROW_BYTES

# Each place in the trick has its own network, or page, for each kind of suit.
IS_TRUMP, IS_LED, IN_NO_TRUMP = 1, 2, 4
PAGES_A_PLACE = 8
PAGES = PLAYERS * PAGES_A_PLACE

_HIGH_FOUR, _LOW_FOUR = 0xF0 * EACH_SUIT, 0x0F * EACH_SUIT
_EIGHTS_AND_NINES = 0b110 * EACH_SUIT


@helper
def distinct_choices(legal: Lanes) -> Lanes:
    """Of blank cards that touch, only the lowest is worth a thought."""
    return legal & ~(legal << 1 & _EIGHTS_AND_NINES)


@helper
def _count(cards: Lanes, most: int) -> Lanes:
    return byte_minimum(lengths(cards), most * EACH_SUIT)


@helper
def _total(cards: Lanes, most: int) -> Lanes:
    return byte_minimum(sum_suits(lengths(cards)), most)


@helper
def _any(cards: Lanes) -> Lanes:
    return byte_minimum(cards, EACH_SUIT)


@helper
def _flag(condition: Lanes) -> Lanes:
    return where(condition, 1, 0)


@helper
def _of_suit(feature: Lanes, suit: Lanes) -> Lanes:
    """One suit's byte of a feature, for all four suits to see."""
    return repeat_byte(ranks_in(feature & suit))


@helper
def _reach(may_hold: Lanes, best_unseen: Lanes, second_unseen: Lanes) -> Lanes:
    """0 if a player is void; else 1, plus one for each of the two best unseen cards that he may hold."""
    return _any(may_hold) + _any(may_hold & best_unseen) + _any(may_hold & second_unseen)


@helper
def _trick_state(view: View) -> Lanes:
    ruffed = (view.trumps != 0) & (view.trumps & ~view.trick.led & ~view.trick.beaters != 0)
    trump_led = view.trumps & view.trick.led != 0
    return byte_minimum(view.pot, 15) | view.holder << 4 | _flag(ruffed) << 6 | _flag(trump_led) << 7


@helper
def _trick_threats(view: View) -> Lanes:
    """What the next two players could do to this trick, and how many cards of the suit are out."""
    led, beaters, _ = view.trick
    left, partner, _ = view.may_hold
    left_ruffs = (left & led == 0) & (left & beaters != 0)
    partner_ruffs = (partner & led == 0) & (partner & beaters != 0)
    by_left = where(left_ruffs, 3, _total(left & led & beaters, 2))
    by_partner = where(partner_ruffs, 3, _total(partner & led & beaters, 2))
    return by_left | by_partner << 2 | _total(view.unseen & led, 7) << 4 | _flag(left & view.trumps != 0) << 7


@helper
def _side_suits(view: View, top: Lanes) -> Lanes:
    """The rest of the hand: its side masters, its voids and its singletons."""
    side = ~view.trumps
    held = _any(view.hand)
    voids = (held ^ EACH_SUIT) & _any(view.unseen)
    singletons = held & ~lowered(_count(view.hand, 2), 1)
    return _total(top & side, 7) | _total(voids & side, 3) << 3 | _total(singletons & side, 3) << 5


@helper
def _ruffs(view: View) -> Lanes:
    """Who may hold a trump, who is void in the suit, and how many of its cards are out."""
    left, partner, right = view.may_hold
    trumps = view.trumps
    may_ruff = _flag(left & trumps != 0) | _flag(partner & trumps != 0) << 1 | _flag(right & trumps != 0) << 2
    may_follow = _any(left) | _any(partner) << 1 | _any(right) << 2
    return repeat_byte(may_ruff) | may_follow << 3 | _count(view.unseen, 3) << 6


@helper
def _standing(view: View, top: Lanes, best_unseen: Lanes) -> Lanes:
    """Unseen cards above my best, my cards next in line, and whether I can beat left, and the trick."""
    return (
        _count(view.unseen & ~up_to_best(view.hand), 3)
        | _count(masters(view.hand, view.unseen ^ best_unseen) ^ top, 3) << 2
        | _any(masters(view.legal, view.may_hold.left)) << 4
        | _any(view.legal & view.trick.beaters) << 5
    )


@helper
def _progress(view: View, tricks_done: int, role: Lanes) -> Lanes:
    """Who I am, how far the deal is, and whether a side can still take every trick."""
    clean_sheets = _flag(view.tricks == tricks_done) | _flag(view.tricks == 0) << 1
    return role | _flag(view.namer != 0) << 2 | clean_sheets << 3 | tricks_done << 5


@helper
def _race(view: View) -> Lanes:
    """Where no-trump is a slam the score is not linear, so the declarers' points matter there."""
    return byte_minimum(view.points >> 2, 9) | view.tricks << 4 | (view.seat & 1) << 7


@helper
def first_job(column: int) -> int:
    """Where the notes on a column's spades start; its other suits follow."""
    return column // LANES * GROUP_BYTES + column % LANES * WORD_BYTES


@helper
def note(notes: Array, job: int, row: int) -> int:
    return signed(notes[job + row * ROW_BYTES])


@helper
def take_notes(view: View, turn: int, notes: Array, at: int) -> None:
    """Write a group's notes from `notes[at]` on."""

    def jot(row: int, feature: Lanes) -> None:
        store(notes, at + row * ROW_BYTES, feature)

    hand, unseen, trumps = view.hand, view.unseen, view.trumps
    left, partner, right = view.may_hold
    place = turn % PLAYERS
    role = (view.seat - view.namer) & (PLAYERS - 1)
    roles = repeat_byte(role << 6)
    kinds = trumps & IS_TRUMP * EACH_SUIT | view.trick.led & IS_LED * EACH_SUIT
    jot(PAGE, kinds | repeat_byte(where(trumps == 0, IN_NO_TRUMP, 0) + place * PAGES_A_PLACE))
    jot(TIE_BREAK, view.suit_order)
    jot(CHOICES, distinct_choices(view.legal))
    jot(1, repeat_byte(_progress(view, turn // PLAYERS, role)))

    high_cards = hand & _HIGH_FOUR | lowered(unseen, 4)
    low_cards = (hand & _LOW_FOUR) << 4 | unseen & _LOW_FOUR
    habits = view.own_habits | view.habits.left << 2 | view.habits.partner << 4 | view.habits.right << 6
    jot(2, high_cards)
    jot(3, low_cards)
    jot(4, habits)
    jot(5, where(trumps == 0, repeat_byte(_race(view)), _of_suit(high_cards, trumps)))
    # The leader has no trick to read, and looks at the trumps more closely instead.
    if place == 0:
        jot(6, _of_suit(habits, trumps))
        jot(7, _of_suit(low_cards, trumps))
        jot(8, unseen)
    else:
        jot(6, repeat_byte(_trick_state(view)))
        jot(7, repeat_byte(_trick_threats(view)))
        jot(8, _of_suit(view.trick.beaters & unseen, view.trick.led))

    top = masters(hand, unseen)
    shape = _count(hand, 7) | _count(unseen, 7) << 3 | _count(top, 3) << 6
    jot(9, shape)
    jot(10, _of_suit(shape, trumps))
    jot(11, repeat_byte(_side_suits(view, top)))

    best = best_of_each_suit(unseen)
    second = best_of_each_suit(unseen ^ best)
    reaches = _reach(left, best, second) | _reach(partner, best, second) << 2 | _reach(right, best, second) << 4
    jot(12, reaches | roles)
    jot(13, _of_suit(reaches, trumps) | roles)
    jot(14, _ruffs(view))
    jot(15, _standing(view, top, best) | roles)
