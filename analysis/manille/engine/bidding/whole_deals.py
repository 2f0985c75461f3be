"""Dealt hands being bid and played, and an unshuffled pack carried from one deal to the next."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import suit_strengths
from manille.engine.bidding.auctions import MOST_CALLS, by_seats, final_auctions
from manille.engine.bidding.bidders import Bidders
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import random_bits, shuffled
from manille.engine.play.pack import dealt_again, random_cuts
from manille.engine.play.referee import play_card_by_card
from manille.engine.play.scoring import score_table
from manille.engine.play.table import DealContext, Table
from manille.engine.watch import stop_if_asked
from manille.game.auction import Auction, opening
from manille.game.cards import NORTH, SEATS, SOUTH, SUITS
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.kernels.play.table import LEADER


class DealBatch(NamedTuple):
    """A batch of deals whose auctions are over, ready for the cards to be played."""

    numbers: range
    hands: Array
    tie_breaks: Array
    auctions: Sequence[Auction]
    ends: Array  # each deal's place in `auctions`

    @property
    def contracts(self) -> Contracts:
        return Contracts.of_each(self.auctions, self.ends)

    def played(self, player: CardPlayer) -> Table:
        table = Table.start(self.contracts, self.hands, self.tie_breaks)
        if player.uses_context:
            ends = zip(self.numbers, self.ends.tolist(), strict=True)
            table.contexts = [DealContext(self.auctions[end], number=number + 1) for number, end in ends]
        play_card_by_card(player, table)
        return table

    def scores(self, table: Table) -> Array:
        """The declarers' score in each deal, once they are played."""
        return score_table(table.rules)[table.outcomes(), self.contracts.doublings]


def auctions_of(rules: Rules, bidders: Bidders | None, hands: Array, uniforms: Array) -> tuple[list[Auction], Array]:
    """Bid the hands, as `final_auctions` does. Without bidders, the dealer's longest suit is played undoubled."""
    if bidders is None:
        return [opening(rules).then(suit).finished() for suit in SUITS], suit_strengths(hands[SOUTH]).argmax(axis=1)

    return final_auctions(opening(rules), by_seats(bidders, hands), uniforms)


def _next_hands(hands: Array, table: Table, cuts: Array) -> Array:
    played = np.array(table.played)[:, : table.size]
    # Whoever wins a trick leads to the next.
    leads = played[len(SEATS) :: len(SEATS)] & (hands[SOUTH] | hands[NORTH]) != 0
    return dealt_again(played, np.vstack([leads, table.row(LEADER) % 2 == 0]), cuts, table.rules.dealing)


def carried_packs(
    rules: Rules, bidders: Bidders | None, player: CardPlayer, rng: np.random.Generator, packs: int, first_deals: range
) -> Iterator[tuple[DealBatch, Table]]:
    """Deal after deal, without end, at tables that each shuffle once and then carry their pack on.

    Random numbers are drawn for all the `packs`, so a table's deals don't depend on which others are played. Those
    that are played are given by the numbers of their `first_deals`, whose step is the deals that a pack is kept for.
    """
    first = first_deals.start // first_deals.step % packs
    some, numbers = slice(first, first + len(first_deals)), first_deals
    hands = shuffled(rng, packs)[:, some]
    while True:
        stop_if_asked()
        tie_breaks, uniforms = random_bits(rng, packs)[some], rng.random((MOST_CALLS, packs))[:, some]
        batch = DealBatch(numbers, hands, tie_breaks, *auctions_of(rules, bidders, hands, uniforms))
        yield batch, (table := batch.played(player))
        hands = _next_hands(hands, table, random_cuts(rng, packs)[some])
        numbers = range(numbers.start + 1, numbers.stop + 1, numbers.step)
