"""What one seat should believe about the hidden hands once the cards are being played."""

import functools
import itertools

import numpy as np

from manille.engine.beliefs import hand_tables
from manille.engine.beliefs.belief import Belief
from manille.engine.beliefs.kinds import STRANGER, Kinds, kinds_of, seeming_skill
from manille.engine.beliefs.layouts import Layouts
from manille.engine.beliefs.posterior import BLOCK, Deals, EveryLayout, Evidence, NumberedDeals, Posterior, thinned
from manille.engine.beliefs.record import call_reading, card_reading, leniently
from manille.engine.beliefs.seat_by_seat import SeatBySeat, balanced
from manille.engine.bidding.bidders import Bidder
from manille.engine.bidding.styles import BidderFactory
from manille.engine.play.fast_players import Club
from manille.game.auction import PASS
from manille.game.cards import SEATS
from manille.game.history import History
from manille.game.players import Seating
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.play.table import MEMBERS
from manille.kernels.reading.hand_tables import HandTables
from manille.kernels.reading.likelihood import Reading, weigh_hands
from manille.kernels.reading.sampling import SamplingPlan

# How many whole layouts can be drawn and weighed in the time of one play-out.
_DRAWS_A_PLAY_OUT = 1
# All hidden hands are listed if they are no more than these: always from the fourth trick on, and for a long run
# from the second.
_FEW_HANDS, _FEW_HANDS_FOR_A_LONG_RUN = 20_000, 400_000
# Enough to balance the members, and to tell what kind of player a seat is.
_PILOT_LAYOUTS = 256
# A lead, a naming or a double says about so much more than a card that follows, or the dealer's pass.
_A_FREE_CHOICE = 3
_SHUFFLED, _UNSCALED = np.zeros(0), np.ones(MEMBERS)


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
    his `Player`. Each of `club`'s members reads the cards in his own way, and plays the deals that he has drawn.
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
        networks = club.networks[question.auction.ending]
        self._reading = Reading(call_reading(*assumed), card_reading(question.history, self._kinds, networks))
        self._has_function = players.has_bidding_function
        # Facts can tie the hands too tightly to draw them seat by seat, and no kernel can ask a user's function.
        self._is_seat_by_seat = bool(question.hand) and not (question.facts or self._has_function)
        self._tables: HandTables | None = None
        if question.hand and sum(hand_tables.table_sizes(self._cards)) <= _FEW_HANDS:
            reader = question.seat, question.dealt, *assumed, self._kinds, club
            self._tables = hand_tables.carried_tables(self._reading, self._cards, reader)
        # These take long, so they are no cached properties: in Python 3.11 all threads would queue for those.
        self._pilot: tuple[SamplingPlan, Deals] | None = None
        self._few_layouts = self.every_layout(EveryLayout.MOST_LAYOUTS)
        self.skills = self._seeming_skills()

    def _plan_and_pilot(self) -> tuple[SamplingPlan, Deals]:
        self._pilot = self._pilot or balanced(self._plan_by(self._tables), _PILOT_LAYOUTS)
        return self._pilot

    def _seeming_skills(self) -> list[float]:
        """Find the skill that each seat seems to have. Until all hands can be listed, it is what was expected."""
        chances = [[kind.prior for kind in kinds] for kinds in self._kinds]
        if self._tables is not None:
            listed = self._few_layouts if self._is_seat_by_seat else None
            deals = EveryLayout(*listed, 0).first_round() if listed else self._plan_and_pilot()[1]
            found = hand_tables.chances_of_kinds(self._tables, self._cards, deals)
            chances = [found[seat] if seat in self._others else priors for seat, priors in enumerate(chances)]
        return list(map(seeming_skill, self._kinds, chances))

    @property
    def doubted_skills(self) -> tuple[tuple[int, float], ...]:
        seats = enumerate(zip(self._kinds, self.skills, strict=True))
        return tuple((seat, skill) for seat, (kinds, skill) in seats if kinds is STRANGER and skill < 1)

    @functools.cached_property
    def _bidders(self) -> list[Bidder]:
        return list(map(leniently, self.styles.bidders(self._players, self._question.standing)))

    def likelihoods(self, hands: Array) -> Array:
        """For each layout, the chance of all that the other seats did, as each member reads it: [member, layout]."""
        hands = np.ascontiguousarray(hands)
        of_calls = super().likelihood(hands) if self._has_function else np.ones(hands.shape[1])
        for seat in () if self._has_function else self._others:
            weigh_hands(self._reading, 0, seat, True, False, hands[seat], of_calls)
        chances = np.tile(of_calls, (MEMBERS, 1))
        for member, seat in itertools.product(range(MEMBERS), self._others):
            weigh_hands(self._reading, member, seat, False, True, hands[seat], chances[member])
        return chances

    def likelihood(self, hands: Array) -> Array:
        return self.likelihoods(hands).mean(axis=0)  # type: ignore[no-any-return]

    def every_layout(self, most: int) -> tuple[Array, Array] | None:
        """List each layout once [seat, layout] with its weights [member, layout], unless there are over `most`."""
        if not self._is_seat_by_seat:
            if self.layouts.count_to_list > most:
                return None
            hands, odds = self.layouts.every()
            return hands, odds * self.likelihoods(hands)
        if self._tables is None or hand_tables.count_layouts(self._tables, self._cards) > most:
            return None
        hands, weights = hand_tables.every_layout(self._tables, self._cards)
        return hands, weights * self.layouts.pack.odds(hands) if self.layouts.pack else weights

    def _plan_by(self, tables: HandTables | None) -> SamplingPlan:
        """Plan to draw the hands seat by seat, the most telling first: from these tables, or at random."""
        pack = self.layouts.pack.factors if self.layouts.pack else _SHUFFLED
        if tables:
            return SamplingPlan(
                self._reading, hand_tables.most_telling_first(tables, self._cards), tables, pack, _UNSCALED
            )
        told = _told_by_each(self._history)
        seats = tuple(sorted(self._cards.seats, key=lambda seat: -told[seat]))
        return SamplingPlan(self._reading, self._cards._replace(seats=seats), hand_tables.NO_TABLES, pack, _UNSCALED)

    def _plan_for_long_runs(self) -> SamplingPlan:
        """Plan with tables that are too large to pay off in a short run, if there are any such."""
        if self._tables is None and sum(hand_tables.table_sizes(self._cards)) <= _FEW_HANDS_FOR_A_LONG_RUN:
            return balanced(self._plan_by(hand_tables.fresh_tables(self._reading, self._cards)), BLOCK)[0]
        return self._plan_and_pilot()[0]

    def deals(self, seed: int, *, may_enumerate: bool = False) -> NumberedDeals:
        if may_enumerate and self._few_layouts:
            return EveryLayout(*self._few_layouts, seed)
        if self._is_seat_by_seat:
            return SeatBySeat(self._plan_and_pilot()[0], self._plan_for_long_runs, seed)
        evidence = Evidence(self.likelihood, self._others, _DRAWS_A_PLAY_OUT, self._tilt)
        return Posterior(self.layouts, evidence, seed)

    def sample(self, count: int, rng: np.random.Generator) -> Deals:
        """Draw at most about `count` deals, in random order, for a player who must move."""
        seed = int(rng.integers(1 << 63))
        if not (every := self.every_layout(count)):
            return self.deals(seed).deals(0, count)
        deals = EveryLayout(*every, seed).first_round()
        (kept,), weights = np.arange(len(deals.weights))[None], deals.weights
        if len(kept) > count:
            (kept,), weights = thinned(kept[None], weights, weights.sum() / count, rng)
        order = rng.permutation(len(kept))
        return deals.part(kept[order])._replace(weights=weights[order])
