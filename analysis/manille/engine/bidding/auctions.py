"""Many auctions at once, each call drawn by its bidder's chances."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from manille.engine.bidding.bidders import Bidders
from manille.engine.play.dealing import drawn
from manille.game.auction import Auction
from manille.kernels.arrays import Array

# South, North, two defenders and two replies to a coinche.
MOST_CALLS = 6


class AuctionNode(NamedTuple):
    """One node of the tree of possible auctions, with the simulated deals whose bidding came to it."""

    auction: Auction
    deals: Array  # their numbers
    chances: Array  # [choice, deal] of the next call; empty at the auction's end


def stages(auction: Auction, chances_at: Callable[[Auction, Array], Array], uniforms: Array) -> Iterator[AuctionNode]:
    """Every node that some deal reaches from `auction`. `uniforms[call, deal]` are the random numbers to draw by."""

    def follow(auction: Auction, deals: Array) -> Iterator[AuctionNode]:
        chances = chances_at(auction, deals) if auction.choices else np.empty((0, len(deals)))
        yield AuctionNode(auction, deals, chances)
        picks = drawn(chances, uniforms[len(auction.calls), deals]) if auction.choices else None
        for number, call in enumerate(auction.choices):
            if len(onward := deals[picks == number]):
                yield from follow(auction.then(call), onward)

    return follow(auction, np.arange(uniforms.shape[1]))


def final_auctions(
    auction: Auction, chances_at: Callable[[Auction, Array], Array], uniforms: Array
) -> tuple[list[Auction], Array]:
    """Bid many deals to the end. Returns the finished auctions that some deal came to, and each deal's place there."""
    auctions, ends = list[Auction](), np.empty(uniforms.shape[1], np.intp)
    for end, deals, _ in stages(auction, chances_at, uniforms):
        if not end.choices:
            ends[deals] = len(auctions)
            auctions.append(end)
    return auctions, ends


def by_seats(bidders: Bidders, hands: Array) -> Callable[[Auction, Array], Array]:
    """The `chances_at` of these four bidders, who hold `hands[seat, deal]`."""
    return lambda auction, deals: bidders[auction.seat].chances(hands[auction.seat, deals], auction)
