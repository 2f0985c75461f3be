"""Each theme as a maxim: what someone would choose who went by its title, and only by what he sees at a glance.

The coach names a theme from simulated play, and so only where the theme is right. A maxim also applies where it is
wrong, and such a position is a near miss.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from manille.coach.comparison import ENOUGH_TRUMPS
from manille.coach.lesson import Lesson
from manille.coach.themes import CARD_THEME_TITLES, NO_TRUMP_THEME_TITLES
from manille.engine.arrays import TOP_TRICKS, suit_strengths
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import (
    CONTRACTS,
    NO_TRUMP,
    NOBODY,
    PACK,
    SEATS,
    SUIT_COUNT,
    SUITS,
    Card,
    bit,
    cards_in,
    mask_of,
    suit_cards,
    suit_of,
)
from manille.game.history import History
from manille.game.players import Player
from manille.game.question import Question
from manille.game.standing import Standing
from manille.game.trick import holder
from manille.search.moves import call_chances

# A queen's points.
_CHEAP = 2
# With no more cards than these unseen in a suit, an opponent may well be void.
_FEW_UNSEEN = 3
_LONG = 3
# With so many tricks on top, a hand looks like no-trump.
_TOP_TRICKS_FOR_NO_TRUMP = 4
# So many places after the player on lead.
_COINCHER_SITS = {"through-coincher": (1,), "to-coincher": (2,), "into-coincher": (1, 3)}


class Maxim(NamedTuple):
    """The choices that a theme points to in a position, and those that it warns against."""

    advised: Collection[str]
    shunned: Collection[str]


class _Sight:
    """What the player on turn sees at a glance. Sets of cards are masks."""

    def __init__(self, hand: int, history: History) -> None:
        self._history, self.hand, self.trick = history, hand, history.trick
        self.legal, self.trumps = history.playable(hand), suit_cards(history.contract)
        self.unseen = PACK & ~hand & ~mask_of(history.played)
        self.masters = self.cards(lambda card: not self.unseen & suit_cards(suit_of(card)) & -bit(card))
        self.on_lead = not self.trick
        self.follows_suit = bool(self.trick and hand & suit_cards(suit_of(self.trick[0])))
        self.discards = 0 if self.on_lead or self.follows_suit else self.legal & ~self.trumps
        self.partner_holds = bool(self.trick) and holder(self.trick, history.contract) == len(self.trick) - 2

    def cards(self, test: Callable[[Card], object]) -> int:
        """His cards that pass a test."""
        return mask_of(filter(test, cards_in(self.hand)))

    def suits(self, test: Callable[[int, int], object]) -> int:
        """His cards in the suits that pass a test, which is given those that he holds and those that are unseen."""
        suits = (suit for suit in map(suit_cards, range(SUIT_COUNT)) if self.hand & suit)
        return sum(self.hand & suit for suit in suits if test(self.hand & suit, self.unseen & suit))

    @property
    def takers(self) -> int:
        """His cards that would hold the trick, for now."""
        return self.cards(lambda card: holder((*self.trick, card), self._history.contract) == len(self.trick))

    @property
    def tops(self) -> int:
        """His highest card in each suit."""
        return self.cards(lambda card: not self.hand & suit_cards(suit_of(card)) & -2 * bit(card))

    @property
    def cheapest(self) -> int:
        """His legal cards with the fewest points."""
        least = min(card.points for card in cards_in(self.legal))
        return self.cards(lambda card: card.points == least)

    @property
    def ruffable(self) -> int:
        """His side cards that an opponent may well ruff."""
        short = self.suits(lambda held, unseen: unseen.bit_count() <= _FEW_UNSEEN)
        return short & ~self.trumps if self.unseen & self.trumps else 0


def _top(cards: int) -> Card:
    return next(cards_in(cards))


def _above(held: int, unseen: int) -> int:
    """How many of a suit's unseen cards beat all that are held."""
    return (unseen & -bit(_top(held))).bit_count()


# Each gives the cards that it advises and those that it shuns. A card in both is advised.
_Cards = tuple[int, int]
_NOTHING: _Cards = 0, 0


def _draw_trumps(sight: _Sight) -> _Cards:
    return (sight.trumps, PACK) if sight.on_lead and sight.unseen & sight.trumps else _NOTHING


def _keep_trumps(sight: _Sight) -> _Cards:
    return ~sight.trumps, PACK


def _cash(sight: _Sight) -> _Cards:
    return sight.masters & sight.takers & sight.cards(lambda card: card.points), ~sight.masters


def _keep_master(sight: _Sight) -> _Cards:
    return ~sight.masters, sight.masters & sight.takers


def _load(sight: _Sight) -> _Cards:
    ruffs = 0 if sight.follows_suit else sight.trumps
    return (~sight.cheapest & ~ruffs, sight.cheapest) if sight.partner_holds else _NOTHING


def _play_low(sight: _Sight) -> _Cards:
    return _NOTHING if sight.on_lead or sight.partner_holds else (sight.cheapest, PACK)


def _take_trick(sight: _Sight) -> _Cards:
    return _NOTHING if sight.on_lead else (sight.takers & sight.tops, PACK)


def _guard(sight: _Sight) -> _Cards:
    needy = sight.suits(lambda held, unseen: _top(held).points and 0 < held.bit_count() - 1 <= _above(held, unseen))
    return sight.discards & ~needy, sight.discards & needy & ~sight.tops


def _make_void(sight: _Sight) -> _Cards:
    singletons = sight.suits(lambda held, unseen: held.bit_count() == 1 and unseen) & ~sight.trumps
    return (singletons & ~sight.masters, ~singletons) if sight.hand & sight.trumps else _NOTHING


def _avoid_ruff(sight: _Sight) -> _Cards:
    return (~sight.ruffable, PACK) if sight.on_lead else _NOTHING


def _force_ruff(sight: _Sight) -> _Cards:
    cheap = sight.cards(lambda card: card.points <= _CHEAP)
    return (sight.ruffable & cheap, ~sight.ruffable) if sight.on_lead else _NOTHING


def _lead_to_partner(sight: _Sight) -> _Cards:
    weak = sight.suits(_above) & ~sight.trumps
    return (weak, sight.masters | sight.trumps) if sight.on_lead else _NOTHING


def _set_up(sight: _Sight) -> _Cards:
    runners_up = sight.suits(lambda held, unseen: held.bit_count() > 1 and _top(held).points and _above(held, unseen))
    return (runners_up & sight.takers & sight.tops, runners_up) if sight.follows_suit else _NOTHING


def _leave_suit(sight: _Sight) -> _Cards:
    tender = sight.suits(lambda held, unseen: _top(held).points and 0 < _above(held, unseen) < unseen.bit_count())
    return (~tender, PACK) if sight.on_lead else _NOTHING


def _run_suit(sight: _Sight) -> _Cards:
    long = sight.suits(lambda held, unseen: held.bit_count() >= _LONG)
    return (long & sight.masters or long, ~long) if sight.on_lead else _NOTHING


def _keep_entry(sight: _Sight) -> _Cards:
    return ~sight.masters, PACK


def _keep_what_may_win(sight: _Sight) -> _Cards:
    hopeful = sight.suits(lambda held, unseen: held.bit_count() > _above(held, unseen))
    return sight.discards & ~hopeful, sight.discards


def _keep_stopper(sight: _Sight) -> _Cards:
    if sight.follows_suit and not sight.partner_holds:
        return ~sight.tops, sight.cards(lambda card: card.points)
    return _keep_what_may_win(sight)


def _unblock(sight: _Sight) -> _Cards:
    is_partners_lead = len(sight.trick) == len(SEATS) // 2
    return (sight.tops, PACK) if is_partners_lead and sight.follows_suit else _NOTHING


def _lead_to_the_masters(sight: _Sight) -> _Cards:
    return (sight.suits(_above), PACK) if sight.on_lead else _NOTHING


def _risk_no_high_card(sight: _Sight) -> _Cards:
    exposed = sight.cards(lambda card: card.points >= _CHEAP) & sight.suits(_above)
    return (~exposed, PACK) if sight.on_lead else _NOTHING


_FOR_CARDS: dict[str, Callable[[_Sight], _Cards]] = {
    "draw-trumps": _draw_trumps,
    "keep-trumps": _keep_trumps,
    "cash": _cash,
    "keep-master": _keep_master,
    "load": _load,
    "play-low": _play_low,
    "take-trick": _take_trick,
    "guard": _guard,
    "make-void": _make_void,
    "avoid-ruff": _avoid_ruff,
    "force-ruff": _force_ruff,
    "lead-to-partner": _lead_to_partner,
    "set-up": _set_up,
    "leave-suit": _leave_suit,
    "run-suit": _run_suit,
    "keep-entry": _keep_entry,
    "keep-stopper": _keep_stopper,
    "discard": _keep_what_may_win,
    "unblock": _unblock,
    "through-coincher": _lead_to_the_masters,
    "into-coincher": _risk_no_high_card,
    "to-coincher": _lead_to_the_masters,
}


def likeliest_call(question: Question, player: Player) -> str:
    """The call that this simulated player is likeliest to make."""
    chances = call_chances(question, player)
    return max(chances, key=chances.__getitem__)


def longest_suit(hand: int) -> str:
    return SUITS[suit_strengths(np.array([hand])).argmax()]


def _for_calls(question: Question, theme: str) -> Maxim:
    hand, choices, no_trump = question.hand, question.choices, CONTRACTS[NO_TRUMP]
    if theme == "score":
        usual = likeliest_call(replace(question, standing=Standing()), Player())
        return Maxim([call for call in choices if call != usual], [usual])
    if theme == "no-trump":
        on_top = sum(TOP_TRICKS[held] for held in hand.to_bytes(SUIT_COUNT))
        return Maxim([no_trump] * int(on_top >= _TOP_TRICKS_FOR_NO_TRUMP), [PASS, *SUITS])
    if theme == "long-trumps" and not question.rules.may_pass:
        return Maxim([longest := longest_suit(hand)], [call for call in choices if call != longest])
    is_short = all((hand & suit_cards(suit)).bit_count() <= ENOUGH_TRUMPS for suit in range(SUIT_COUNT))
    return {
        "short-trumps": Maxim([PASS] * is_short, SUITS),
        "long-trumps": Maxim(SUITS, [PASS]),
        "light-double": Maxim([PASS], [COINCHE, SURCOINCHE]),
        "missed-double": Maxim([COINCHE, SURCOINCHE], [PASS]),
    }[theme]


def _for_cards(hand: int, history: History, theme: str) -> Maxim:
    coincher = history.auction.doublers[0]
    place = None if coincher == NOBODY else (coincher - history.on_turn) % len(SEATS)
    if (theme in NO_TRUMP_THEME_TITLES and history.contract != NO_TRUMP) or (
        theme in _COINCHER_SITS and place not in _COINCHER_SITS[theme]
    ):
        return Maxim((), ())
    advised, shunned = _FOR_CARDS[theme](_Sight(hand, history))
    return Maxim(list(cards_in(hand & advised)), list(cards_in(hand & shunned & ~advised)))


def maxim_in(question: Question, theme: str) -> Maxim | None:
    """The legal choices that a theme advises and shuns in a position; None unless there are some of both."""
    if bool(question.history) != (theme in CARD_THEME_TITLES):
        return None
    sides = _for_cards(question.hand, question.history, theme) if question.history else _for_calls(question, theme)
    advised, shunned = ([choice for choice in question.choices if choice in side] for side in sides)
    # A card that nothing can tell from an advised one is no other answer.
    shunned = [choice for choice in shunned if not any(question.are_equal(choice, each) for each in advised)]
    return Maxim(advised, shunned) if advised and shunned else None


def is_near_miss(question: Question, lesson: Lesson, theme: str) -> bool:
    """Whether the best choice is one that the theme's maxim shuns, and the lesson on it doesn't teach that maxim."""
    maxim = maxim_in(question, theme)
    # The coach has one name for the advice to play no-trump and the advice against it.
    is_another_lesson = lesson.theme != theme or theme == "no-trump"
    return maxim is not None and lesson.cost.best in maxim.shunned and is_another_lesson
