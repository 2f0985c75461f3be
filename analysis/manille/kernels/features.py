"""What `club` notices. Each suit that he could play from is described by eight bytes.

A byte packs a few small numbers, so that it can index a table of the network. A feature of the whole
deal is repeated in all four suits. Changing anything here outdates the trained networks.
"""

from manille.kernels.compiler import Array, helper, signed
from manille.kernels.lanes import LANES, WORD_BYTES, Lanes, byte_minimum, repeat_byte, store, where
from manille.kernels.suits import EACH_SUIT, lengths, lowered, masters, ranks_in, sum_suits
from manille.kernels.table import PLAYERS, View

FEATURES = 8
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

_HIGH_FOUR = 0xF0 * EACH_SUIT
_EIGHTS_AND_NINES = 0b110 * EACH_SUIT


@helper
def _distinct_choices(legal: Lanes) -> Lanes:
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
def _progress(view: View, tricks_done: int) -> Lanes:
    """Who I am, how far the deal is, and whether a side can still take every trick."""
    role = (view.seat - view.namer) & (PLAYERS - 1)
    clean_sheets = _flag(view.tricks == tricks_done) | _flag(view.tricks == 0) << 1
    return repeat_byte(role | view.namer << 1 | clean_sheets << 3 | tricks_done << 5)


@helper
def _race(view: View) -> Lanes:
    """Where no-trump is a slam the score is not linear, so the declarers' points matter there."""
    return repeat_byte(byte_minimum(view.points >> 2, 9) | view.tricks << 4 | view.seat << 7)


@helper
def _shape(view: View, top: Lanes) -> Lanes:
    """My length, the unseen cards' length, and my masters."""
    return _count(view.hand, 7) | _count(view.unseen, 7) << 3 | _count(top, 3) << 6


@helper
def _ruffs(view: View) -> Lanes:
    """Who may hold a trump, who may follow to the suit, and how many of its cards are out."""
    left, partner, right = view.may_hold
    may_follow = _any(left) | _any(partner) << 1 | _any(right) << 2
    return _of_suit(may_follow, view.trumps) | may_follow << 3 | _count(view.unseen, 3) << 6


@helper
def _side_suits(view: View, top: Lanes) -> Lanes:
    """The rest of the hand: its side masters, its voids and its singletons."""
    side, held = ~view.trumps, _any(view.hand)
    voids = (held ^ EACH_SUIT) & _any(view.unseen)
    singletons = held & ~lowered(_count(view.hand, 2), 1)
    short_suits = sum_suits((voids | singletons << 2) & side)
    return repeat_byte(_total(top & side, 7) | short_suits << 3)


@helper
def _trick_state(view: View) -> Lanes:
    """The points in the trick, who holds it, and whether by a ruff or a trump lead."""
    ruffed = view.trumps & ~view.trick.led & ~view.trick.beaters != 0
    trump_led = view.trumps & view.trick.led != 0
    return repeat_byte(byte_minimum(view.pot, 15) | view.holder << 4 | _flag(ruffed) << 6 | _flag(trump_led) << 7)


@helper
def _trick_threats(view: View) -> Lanes:
    """What the next two players could do to this trick, and how many cards of the suit are out."""
    led, beaters, _ = view.trick
    left, partner, _ = view.may_hold
    counts = _count(left & beaters, 2) | _count(partner & beaters, 2) << 2 | _count(view.unseen, 7) << 4
    left_ruffs = (left & led == 0) & (left & beaters != 0)
    partner_ruffs = (partner & led == 0) & (partner & beaters != 0)
    ruffs = where(left_ruffs, 0b11, 0) | where(partner_ruffs, 0b1100, 0) | _flag(left & view.trumps != 0) << 7
    return repeat_byte(ranks_in(counts & led) | ruffs)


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

    place, no_trump = turn % PLAYERS, view.trumps == 0
    kinds = view.trumps & IS_TRUMP * EACH_SUIT | view.trick.led & IS_LED * EACH_SUIT
    jot(PAGE, kinds | where(no_trump, IN_NO_TRUMP * EACH_SUIT, 0) | place * PAGES_A_PLACE * EACH_SUIT)
    jot(TIE_BREAK, view.suit_order)

    top = masters(view.hand, view.unseen)
    shape = _shape(view, top)
    jot(CHOICES, _distinct_choices(view.legal))
    jot(1, view.hand & _HIGH_FOUR | lowered(view.unseen, 4))
    jot(2, shape)
    jot(3, where(no_trump, _race(view), _of_suit(shape, view.trumps)))
    jot(4, _progress(view, turn // PLAYERS))
    if place == 0:
        jot(5, view.habits)
        jot(6, _ruffs(view))
        jot(7, _side_suits(view, top))
    else:
        led, beaters, _ = view.trick
        jot(5, view.unseen & beaters & led | view.habits & ~led)
        jot(6, _trick_state(view))
        jot(7, _trick_threats(view))
