"""What one seat should believe about the hidden hands, from the calls and the cards that the others chose."""

import functools

import numpy as np

from manille.engine import hand_tables
from manille.engine.bidders import Bidder, likelihood
from manille.engine.dealing import Purpose, filled_up, stream
from manille.engine.kinds import STRANGER, Kind, Kinds, kinds_of
from manille.engine.layouts import Layouts, TrumpTilt
from manille.engine.players.fast import Club
from manille.engine.posterior import EveryLayout, Evidence, NumberedDeals, Posterior, thinned
from manille.engine.reading import call_reading, card_reading, leniently
from manille.engine.seat_by_seat import SeatBySeat, draw_deals
from manille.engine.styles import BidderFactory
from manille.game.auction import PASS, Auction
from manille.game.cards import NO_TRUMP, PACK, SEATS, SUIT_SIZE, partner, suit_cards
from manille.game.players import Seating
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import HOLDINGS
from manille.kernels.reading.hand_tables import HandTables
from manille.kernels.reading.likelihood import Reading, weigh_hands
from manille.kernels.reading.sampling import SamplingPlan
from manille.kernels.reading.subsets import OpenCards

# A rare explanation of the calls is drawn more often than it happens, so that its weight stays small.
_HANDS_A_HOLDING, _LEAST_FIT, _TILT_POWER = 48, 0.003, 0.75
# How many layouts can be drawn and weighed in the time of one play-out: by the calls alone, and by the cards too.
_DRAWS_A_PLAY_OUT, _DRAWS_A_PLAY_OUT_WITH_CARDS = 8, 3
# All hidden hands are listed if they are no more than these: always from the third trick on, and for a long run
# from the second.
_FEW_HANDS, _FEW_HANDS_FOR_A_LONG_RUN = 60_000, 400_000
# A fixed sample is taken from a list of all layouts, if that is no more than so many times as long.
_LISTED_A_LAYOUT = 6
# Enough to tell which kind of player a seat most likely is.
_LAYOUTS_FOR_KINDS = 256
# A lead, a naming or a double says about so much more than a card that follows, or the dealer's pass.
_A_FREE_CHOICE = 3
_SHUFFLED = np.zeros(0)


class Belief:
    """One seat's posterior over the hidden hands, and the sampler that draws from it.

    Each of the possible `layouts` is weighted by the chance that the `players` would have called and played as
    they did. That chance is summed over the `kinds` of player that each seat may be, by default those that go with
    his `Player`. Advice and review take an endless run of weighted deals, and a player who must move a fixed sample.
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
        self._question, self.layouts, self._players, self._styles = question, layouts, players, styles
        self._kinds = kinds or tuple(map(kinds_of, players))
        # In a recorded deal even the hand on turn may be unknown. Then its moves are evidence like any other's.
        self._own_seat = question.seat if question.hand else None
        self._has_function = any(map(callable, players.styles))
        self._cards: OpenCards | None = None
        self._tables: HandTables | None = None
        if not (history := question.history):
            return
        assumed = question.auction, question.standing, players, styles
        self._reading = Reading(call_reading(*assumed), card_reading(history, self._kinds, club))
        if question.hand:
            self._cards = hand_tables.open_cards(layouts.knowledge, question.seat)
            if sum(hand_tables.table_sizes(self._cards)) <= _FEW_HANDS:
                reader = question.seat, self._cards.held[question.seat], *assumed, self._kinds, club
                self._tables = hand_tables.carried_tables(self._reading, self._cards, reader)

    @functools.cached_property
    def seeming(self) -> list[Kind]:
        """The kind of player that each seat most likely is. Until all hands can be listed, too little has been seen."""
        if self._tables is None or self._cards is None:
            return [max(kinds) for kinds in self._kinds]
        # These layouts don't depend on the seed, so that all seeds answer the same question.
        layouts = self._few_layouts if self._is_seat_by_seat else None
        hands, weights = layouts or draw_deals(self._plan, 0, 0, 0, _LAYOUTS_FOR_KINDS)[0][:2]
        numbers = enumerate(
            zip(self._kinds, hand_tables.likeliest_kinds(self._tables, self._cards, hands, weights), strict=True)
        )
        return [kinds[number] if seat in self._cards.seats else max(kinds) for seat, (kinds, number) in numbers]

    @property
    def seeming_novices(self) -> tuple[int, ...]:
        """The seats of whose play nothing was known, and whose cards look like a novice's."""
        seats = enumerate(zip(self._kinds, self.seeming, strict=True))
        return tuple(seat for seat, (kinds, seeming) in seats if kinds is STRANGER and not seeming.skill)

    @functools.cached_property
    def _bidders(self) -> list[Bidder]:
        question = self._question
        bidders = self._styles.bidders(self._players, question.standing, self._own_seat)
        return list(map(leniently, bidders)) if question.history else bidders

    def likelihood(self, hands: Array) -> Array:
        """For each layout of `hands` [seat, deal], as dealt, the chance of all that the other seats did."""
        question = self._question
        if not question.history:
            return likelihood(self._bidders, question.auction, self._own_seat, hands)
        chances = np.ones(hands.shape[1])
        if self._has_function:
            chances = likelihood(self._bidders, question.auction, self._own_seat, hands)
        for seat in set(range(len(SEATS))) - {self._own_seat}:
            weigh_hands(self._reading, seat, not self._has_function, True, np.ascontiguousarray(hands[seat]), chances)
        return chances

    @property
    def _is_seat_by_seat(self) -> bool:
        """Facts can tie the hidden hands together too tightly for that, and no kernel can ask a user's function."""
        return self._cards is not None and not (self._question.facts or self._has_function)

    def _every_layout(self, most: int) -> tuple[Array, Array] | None:
        """Each layout once [seat, layout], with its weight; or None, if there are more than `most`."""
        if not self._is_seat_by_seat:
            if self.layouts.count_to_list > most:
                return None
            hands, odds = self.layouts.every()
            return hands, odds * self.likelihood(hands)
        assert self._cards is not None
        if self._tables is None or hand_tables.count_layouts(self._tables, self._cards) > most:
            return None
        hands, weights = hand_tables.every_layout(self._tables, self._cards)
        return hands, weights * self.layouts.pack.odds(hands) if self.layouts.pack else weights

    @functools.cached_property
    def _few_layouts(self) -> tuple[Array, Array] | None:
        return self._every_layout(EveryLayout.MOST_LAYOUTS)

    @functools.cached_property
    def _plan(self) -> SamplingPlan:
        return self._plan_by(self._tables)

    def _plan_by(self, tables: HandTables | None) -> SamplingPlan:
        assert self._cards is not None
        pack = self.layouts.pack.factors if self.layouts.pack else _SHUFFLED
        if tables:
            return SamplingPlan(self._reading, hand_tables.most_telling_first(tables, self._cards), tables, pack)
        told = _told_by_each(self._question)
        seats = tuple(sorted(self._cards.seats, key=lambda seat: -told[seat]))
        return SamplingPlan(self._reading, self._cards._replace(seats=seats), hand_tables.NO_TABLES, pack)

    def _plan_for_long_runs(self) -> SamplingPlan:
        assert self._cards is not None
        if self._tables is None and sum(hand_tables.table_sizes(self._cards)) <= _FEW_HANDS_FOR_A_LONG_RUN:
            return self._plan_by(hand_tables.fresh_tables(self._reading, self._cards))
        return self._plan

    def deals(self, seed: int, *, may_enumerate: bool = False) -> NumberedDeals:
        """As many weighted deals as are asked for. With `may_enumerate`, a few layouts are all listed, not drawn."""
        question = self._question
        if may_enumerate and question.history and self._few_layouts:
            return EveryLayout(*self._few_layouts, seed)
        if self._is_seat_by_seat:
            return SeatBySeat(self._plan, self._plan_for_long_runs, seed)
        others = set(range(len(SEATS))) - {self._own_seat}
        tilt = _trump_tilt(question.auction, question.seat, self._styles.fitted)
        if question.history:
            # Any long run of cards is unlikely, so a low likelihood is no sign of a rare explanation to search for.
            evidence = Evidence(self.likelihood, others, _DRAWS_A_PLAY_OUT_WITH_CARDS, thorough=False, trump_tilt=tilt)
            return Posterior(self.layouts, evidence, seed)
        speakers = others & {before.seat for before, _ in question.auction.steps}
        unknown = others - speakers - {fact.seat for fact in question.facts}
        # Luck cancels when cards change sides. Between two opponents it would only repeat.
        # An unshuffled pack gives neighbours the cards that lay together, so its hands can't be swapped at all.
        may_rotate = partner(question.seat) in unknown and len(unknown) > 1 and not self.layouts.pack
        ring = tuple(sorted(unknown)) if may_rotate else ()
        evidence = Evidence(self.likelihood, speakers, _DRAWS_A_PLAY_OUT, thorough=True, trump_tilt=tilt, ring=ring)
        return Posterior(self.layouts, evidence, seed)

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """At most about `count` layouts [seat, layout] in random order, and their weights."""
        if not (every := self._every_layout(_LISTED_A_LAYOUT * count)):
            deals = self.deals(int(rng.integers(1 << 63))).deals(0, count)
            return deals.hands, deals.weights
        hands, weights = thinned(*every, every[1].sum() / count, rng) if len(every[1]) > count else every
        order = rng.permutation(len(weights))
        return hands.take(order, axis=1), weights[order]


def _told_by_each(question: Question) -> list[int]:
    """Roughly how much each seat's moves say of his hand."""
    assert question.history is not None
    told = [0] * len(SEATS)
    for turn, seat in enumerate(question.history.seats):
        told[seat] += 1 if turn % len(SEATS) else _A_FREE_CHOICE
    for before, call in question.auction.steps:
        told[before.seat] += before.contract is None if call == PASS else _A_FREE_CHOICE
    return told


@functools.lru_cache(maxsize=256)
def _trump_tilt(auction: Auction, own_seat: int, bidder: Bidder) -> TrumpTilt | None:
    """Favours the trump holdings on which the others would call as they did, whatever my own hand."""
    if (suit := auction.contract) is None or suit == NO_TRUMP:
        return None
    rng, hands = stream(0, Purpose.PILOT), np.zeros((2, HOLDINGS * _HANDS_A_HOLDING), np.uint32)
    hands[0] = np.arange(HOLDINGS).repeat(_HANDS_A_HOLDING) << suit * SUIT_SIZE
    some, fits = filled_up(rng, hands, PACK ^ suit_cards(suit), (0, 1))[0], np.ones((len(SEATS), hands.shape[1]))
    for before, call in auction.steps:
        if before.seat != own_seat:
            fits[before.seat] *= bidder.chances(some, before)[before.choices.index(call)]
    means = fits.reshape(len(SEATS), HOLDINGS, -1).mean(axis=-1)
    return TrumpTilt(suit, (means / means.max(axis=1, keepdims=True) + _LEAST_FIT) ** _TILT_POWER)
