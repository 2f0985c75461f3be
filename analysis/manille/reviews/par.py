"""Par: what the simulated players score with a deal's four hands, when they bid and play them afresh."""

import statistics
from collections.abc import Callable, Iterator

import numpy as np

from manille.engine.bidding.doubles import Doubling
from manille.engine.bidding.styles import states_of
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, for_members, random_bits, stream
from manille.engine.play.referee import played_out
from manille.engine.play.scoring import score_table
from manille.engine.stats.estimate import Appraisal
from manille.engine.stats.members import MemberSums
from manille.engine.stats.tally import Tally
from manille.game.auction import Auction, opening
from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.game.players import Player
from manille.kernels.play.table import MEMBERS
from manille.models.fitted import models_for
from manille.reviews.grades import Par
from manille.search.play_outs import Outcomes

# Each member of `club` plays the same four hands many times, with other draws of the doubles and other tie-breaks.
_PLAYS = 16 * MEMBERS

# The chance of each choice at a point of the auction.
_Chances = Callable[[Auction], list[float]]


def _namings(auction: Auction, chances: _Chances, reach: float = 1) -> Iterator[tuple[Auction, float]]:
    """Each way that a contract may be named from here on, with its chance."""
    if auction.contract is not None:
        yield auction, reach
        return
    for call, chance in zip(auction.choices, chances(auction), strict=True):
        yield from _namings(auction.then(call), chances, reach * chance)


def _likeliest(auction: Auction, chances: _Chances) -> tuple[Auction, float]:
    """The auction in which everyone makes his likeliest call, and its chance."""
    reach = 1.0
    while auction.choices:
        best = max(of_calls := chances(auction))
        auction, reach = auction.then(auction.choices[of_calls.index(best)]), reach * best
    return auction, reach


def _par_of_hands(deal: DealState, dealt: tuple[int, ...], seed: int) -> Par:
    """The par of these hands: `club` plays each contract, and the fitted bidders weigh the contracts."""
    models, tie_breaks = (
        models_for(deal.rules),
        for_members(random_bits(stream(seed, Purpose.CARD), _PLAYS), np.arange(_PLAYS) % MEMBERS),
    )
    bidder = models.styles(deal.standing.score).bidder(Player(), states_of(deal.standing))
    hands = np.array(dealt, np.uint32)[:, None].repeat(_PLAYS, axis=1)

    def chances(auction: Auction) -> list[float]:
        return bidder.chances(hands[auction.seat, :1], auction)[:, 0].tolist()  # type: ignore[no-any-return]

    named, reaches = zip(*_namings(opening(deal.rules), chances), strict=True)
    contracts = np.array([[auction.contract] for auction in named], np.uint8).repeat(_PLAYS, axis=1)
    namers = np.array([[auction.namer] for auction in named], np.uint8)
    under = Contracts(
        deal.rules, contracts, namers, Doubling([bidder] * len(SEATS))(named, hands, contracts, tie_breaks)
    )
    outcomes = Outcomes(played_out(models.club(), under, hands, tie_breaks), under.doublings)
    scores = np.array(reaches) @ outcomes.values(score_table(deal.rules)) * (1 + deal.standing.carried)
    tally = Tally.of([scores], weights := np.ones(_PLAYS), deals_a_round=MEMBERS)
    model_error = MemberSums.of(scores[None], weights, tie_breaks).model_error(tally, 0)
    return Par(Appraisal(*tally.estimate(0), model_error), *_likeliest(opening(deal.rules), chances))


def par_of(deal: DealState, seed: int) -> Par:
    """The par of a deal's four hands. If small cards are guessed, its interval covers every way that they may lie."""
    pars = [_par_of_hands(deal, hands, seed) for hands in dict.fromkeys(each.hands for each in deal.completions)]
    mean = statistics.fmean(par.score.value for par in pars)
    error = max(abs(par.score.value - mean) + par.score.error for par in pars)
    score = Appraisal(mean, error, max(par.score.model_error for par in pars))
    auction = statistics.mode(par.auction for par in pars)
    return Par(score, auction, statistics.fmean(par.chance * (par.auction == auction) for par in pars))
