"""What one seat should believe about the hidden hands, from the calls and the cards that the others chose."""

import functools
from typing import NamedTuple

import numpy as np

from manille.engine.bidders import Bidder, MixedBidder, likelihood
from manille.engine.dealing import Purpose, filled_up, stream
from manille.engine.kinds import Kind, Kinds, kind_tables, kinds_of
from manille.engine.layouts import Layouts, TrumpTilt
from manille.engine.players.fast import Club
from manille.engine.posterior import EveryLayout, Evidence, NumberedDeals, Posterior, thinned
from manille.engine.referee import WORKSPACE
from manille.engine.styles import NAIVE, BidderFactory
from manille.engine.table import as_dealt, trick_rules
from manille.game.auction import Auction
from manille.game.cards import NO_TRUMP, PACK, SEATS, SUIT_SIZE, partner, suit_cards
from manille.game.players import Seating
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import HOLDINGS
from manille.kernels.network.reading import MOST_KINDS, Reading, weigh_cards

# During the play, these shares of a player's calls are put down to his own style and to the naive one.
_OWN_SHARE, _NAIVE_SHARE = 0.75, 0.23
# A rare explanation of the calls is drawn more often than it happens, so that its weight stays small.
_HANDS_A_HOLDING, _LEAST_FIT, _TILT_POWER = 48, 0.003, 0.75
# How many layouts can be drawn and weighed in the time of one play-out: by the calls alone, and by the cards too.
_DRAWS_A_PLAY_OUT, _DRAWS_A_PLAY_OUT_WITH_CARDS = 8, 3
# For each layout of a fixed sample, this many are weighed by the calls, and then this many by the cards.
_WEIGHED_BY_CALLS, _WEIGHED_BY_CARDS = 12, 6


class Sample(NamedTuple):
    """A fixed number of weighted layouts from a belief, and the kind of player that each seat most likely is."""

    hands: Array  # [seat, deal]
    weights: Array
    kinds: list[Kind]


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
        self._question, self.layouts, self._styles, self._club = question, layouts, styles, club
        self._kinds = kinds or tuple(map(kinds_of, players))
        # In a recorded deal even the hand on turn may be unknown. Then its moves are evidence like any other's.
        self._own_seat = question.seat if question.hand else None
        self._bidders = styles.bidders(players, question.standing, question.seat)
        if question.history:
            self._bidders = [MixedBidder(((_OWN_SHARE, own), (_NAIVE_SHARE, NAIVE))) for own in self._bidders]

    def _chance_of_calls(self, hands: Array) -> Array:
        return likelihood(self._bidders, self._question.auction, self._own_seat, hands)

    def _weigh_by_cards(self, hands: Array, weights: Array) -> Array:
        """Multiplies the weights by the chance of the cards, and returns the weight of each [seat, kind]."""
        rules, history, posterior = self._question.rules, self._question.history, np.zeros((len(SEATS), MOST_KINDS))
        if history:
            dealt = as_dealt(rules, hands, history.contract, history.auction.namer, np.zeros(len(weights), np.uint32))
            reading = Reading(
                np.array(history.played, np.intp),
                np.array([-1 if seat == self._own_seat else seat for seat in history.seats], np.intp),
                *kind_tables(self._kinds),
            )
            duties, network, scratch = trick_rules(rules), self._club.network, WORKSPACE.chances
            weigh_cards(dealt, reading, *WORKSPACE.buffers, duties, network, scratch, weights, posterior)
        return posterior

    def likelihood(self, hands: Array) -> Array:
        """For each layout of `hands` [seat, deal], as dealt, the chance of all that the other seats did."""
        self._weigh_by_cards(hands, chances := self._chance_of_calls(hands))
        return chances

    def deals(self, seed: int, *, may_enumerate: bool = False) -> NumberedDeals:
        """As many weighted deals as are asked for. With `may_enumerate`, a few layouts are all listed, not drawn."""
        question = self._question
        if may_enumerate and question.history and self.layouts.count_to_list <= EveryLayout.MOST_LAYOUTS:
            return EveryLayout(self.layouts, self.likelihood, seed)
        others = set(range(len(SEATS))) - {question.seat}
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

    def sample(self, count: int, rng: np.random.Generator) -> Sample:
        """At most about `count` layouts in random order, for a fixed amount of work."""

        def resampled(most: int, hands: Array, weights: Array) -> tuple[Array, Array]:
            return thinned(hands, weights, weights.sum() / most, rng) if len(weights) > most else (hands, weights)

        are_few = self.layouts.count_to_list <= _WEIGHED_BY_CARDS * count
        hands, odds = self.layouts.every() if are_few else (self.layouts.draw(rng, _WEIGHED_BY_CALLS * count), 1)
        hands, weights = resampled(_WEIGHED_BY_CARDS * count, hands, odds * self._chance_of_calls(hands))
        likeliest = self._weigh_by_cards(hands, weights).argmax(axis=1)
        hands, weights = resampled(count, hands, weights)
        order = rng.permutation(len(weights))
        seeming = [kinds[number] for kinds, number in zip(self._kinds, likeliest, strict=True)]
        return Sample(hands.take(order, axis=1), weights[order], seeming)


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
