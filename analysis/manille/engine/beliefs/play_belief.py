"""What one seat should believe about the hidden hands once the cards are being played."""

import functools
import math

import numpy as np

from manille.engine.beliefs import hand_tables
from manille.engine.beliefs.belief import Belief
from manille.engine.beliefs.kinds import STRANGER, Kind, Kinds, kinds_of
from manille.engine.beliefs.layouts import Layouts
from manille.engine.beliefs.posterior import EveryLayout, Evidence, NumberedDeals, Posterior
from manille.engine.beliefs.record import call_reading, card_reading, leniently
from manille.engine.beliefs.seat_by_seat import SeatBySeat, draw_deals
from manille.engine.bidding.bidders import Bidder
from manille.engine.bidding.styles import BidderFactory
from manille.engine.play.fast_players import Club
from manille.game.auction import PASS
from manille.game.cards import SEATS
from manille.game.history import History
from manille.game.players import Seating
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.reading.hand_tables import HandTables
from manille.kernels.reading.likelihood import Reading, weigh_hands
from manille.kernels.reading.sampling import SamplingPlan

# How many whole layouts can be drawn and weighed in the time of one play-out.
_DRAWS_A_PLAY_OUT = 3
# All hidden hands are listed if they are no more than these: always from the third trick on, and for a long run
# from the second.
_FEW_HANDS, _FEW_HANDS_FOR_A_LONG_RUN = 60_000, 400_000
# With more hands than these, reading takes long and rests on few cards, so one of `club`'s members reads for all.
_READ_BY_ALL = 16_000
# Enough to tell which kind of player a seat most likely is.
_LAYOUTS_FOR_KINDS = 256
# A lead, a naming or a double says about so much more than a card that follows, or the dealer's pass.
_A_FREE_CHOICE = 3
_SHUFFLED = np.zeros(0)


def _told_by_each(history: History) -> list[int]:
    """Score, roughly, how much each seat's moves say of his hand."""
    told = [0] * len(SEATS)
    for turn, seat in enumerate(history.seats):
        told[seat] += 1 if turn % len(SEATS) else _A_FREE_CHOICE
    for before, call in history.auction.steps:
        told[before.seat] += before.contract is None if call == PASS else _A_FREE_CHOICE
    return told


class PlayBelief(Belief):
    """A seat's belief about the hidden hands during the play, which also weighs a layout by the cards played.

    The chance of a seat's cards is summed over the `kinds` of player that he may be, by default those that go with
    his `Player`.
    """

    def __init__(
        self,
        question: Question,
        layouts: Layouts,
        players: Seating,
        styles: BidderFactory,
        club: Club,
        kinds: tuple[Kinds, ...] = (),
    ) -> None:
        super().__init__(question, layouts, players, styles)
        assert question.history is not None
        self._history, self._kinds = question.history, kinds or tuple(map(kinds_of, players))
        assumed = question.auction, question.standing, players, styles
        self._cards = hand_tables.open_cards(layouts.knowledge, question.seat)
        hands = sum(hand_tables.table_sizes(self._cards)) if question.hand else math.inf
        readers = club.networks[question.auction.ending % len(club.networks), : None if hands <= _READ_BY_ALL else 1]
        self._reading = Reading(call_reading(*assumed), card_reading(question.history, self._kinds, readers))
        self._has_function = players.has_bidding_function
        # Facts can tie the hands too tightly to draw them seat by seat, and no kernel can ask a user's function.
        self._is_seat_by_seat = bool(question.hand) and not (question.facts or self._has_function)
        self._tables: HandTables | None = None
        if hands <= _FEW_HANDS:
            reader = question.seat, question.dealt, *assumed, self._kinds, club, len(readers)
            self._tables = hand_tables.carried_tables(self._reading, self._cards, reader)
        # These take long, so they are no cached properties: in Python 3.11 all threads would queue for those.
        self._plan = self._plan_by(self._tables)
        self._few_layouts = self.every_layout(EveryLayout.MOST_LAYOUTS)
        self.seeming = self._likeliest_kinds()

    def _likeliest_kinds(self) -> list[Kind]:
        """Find each seat's likeliest kind. Until all hands can be listed, it is the one that was so beforehand."""
        usual = [max(kinds, key=lambda kind: kind.prior) for kinds in self._kinds]
        if self._tables is None:
            return usual
        # These layouts don't depend on the seed, so that all seeds answer the same question.
        listed = self._few_layouts if self._is_seat_by_seat else None
        hands, weights = listed or draw_deals(self._plan, 0, 0, 0, _LAYOUTS_FOR_KINDS)[0][:2]
        likeliest = hand_tables.likeliest_kinds(self._tables, self._cards, hands, weights)
        return [self._kinds[seat][likeliest[seat]] if seat in self._others else kind for seat, kind in enumerate(usual)]

    @property
    def seeming_novices(self) -> tuple[int, ...]:
        seats = enumerate(zip(self._kinds, self.seeming, strict=True))
        return tuple(seat for seat, (kinds, seeming) in seats if kinds is STRANGER and not seeming.skill)

    @functools.cached_property
    def _bidders(self) -> list[Bidder]:
        return list(map(leniently, self.styles.bidders(self._players, self._question.standing)))

    def likelihood(self, hands: Array) -> Array:
        chances = super().likelihood(hands) if self._has_function else np.ones(hands.shape[1])
        for seat in self._others:
            weigh_hands(self._reading, seat, not self._has_function, True, np.ascontiguousarray(hands[seat]), chances)
        return chances

    def every_layout(self, most: int) -> tuple[Array, Array] | None:
        if not self._is_seat_by_seat:
            return super().every_layout(most)
        if self._tables is None or hand_tables.count_layouts(self._tables, self._cards) > most:
            return None
        hands, weights = hand_tables.every_layout(self._tables, self._cards)
        return hands, weights * self.layouts.pack.odds(hands) if self.layouts.pack else weights

    def _plan_by(self, tables: HandTables | None) -> SamplingPlan:
        """Plan to draw the hands seat by seat, the most telling first: from these tables, or at random."""
        pack = self.layouts.pack.factors if self.layouts.pack else _SHUFFLED
        if tables:
            return SamplingPlan(self._reading, hand_tables.most_telling_first(tables, self._cards), tables, pack)
        told = _told_by_each(self._history)
        seats = tuple(sorted(self._cards.seats, key=lambda seat: -told[seat]))
        return SamplingPlan(self._reading, self._cards._replace(seats=seats), hand_tables.NO_TABLES, pack)

    def _plan_for_long_runs(self) -> SamplingPlan:
        """Plan with tables that are too large to pay off in a short run, if there are any such."""
        if self._tables is None and sum(hand_tables.table_sizes(self._cards)) <= _FEW_HANDS_FOR_A_LONG_RUN:
            return self._plan_by(hand_tables.fresh_tables(self._reading, self._cards))
        return self._plan

    def deals(self, seed: int, *, may_enumerate: bool = False) -> NumberedDeals:
        if may_enumerate and self._few_layouts:
            return EveryLayout(*self._few_layouts, seed)
        if self._is_seat_by_seat:
            return SeatBySeat(self._plan, self._plan_for_long_runs, seed)
        evidence = Evidence(self.likelihood, self._others, _DRAWS_A_PLAY_OUT, self._tilt)
        return Posterior(self.layouts, evidence, seed)
