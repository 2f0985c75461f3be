import functools
from dataclasses import replace

import numpy as np
import pytest

from manille import Player
from manille.arena import matches
from manille.engine.bidding.auctions import stages
from manille.engine.play.contracts import Contracts
from manille.engine.play.referee import next_cards
from manille.engine.play.table import Table
from manille.game.auction import Auction
from manille.game.cards import cards_in
from manille.game.deal import DealState, dealt
from manille.game.match import Match
from manille.game.rules import PRESETS
from manille.models.fitted import Models


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["coinchee", "manillen"])
def test_whole_matches_agree_with_the_vectorised_ones(preset, monkeypatch):
    rules, deals = PRESETS[preset], []
    models, play_all = Models(rules), matches.Contest._results

    def recorded(contest, hands, tie_breaks, uniforms, dealing, states):
        def chances_at(auction, which):
            return models.styles(score=(0, 0)).bidder(Player(), states).chances(hands[auction.seat], auction)

        *_, end = stages(Auction(rules), chances_at, uniforms)
        table = Table.start(Contracts.of(end.auction), hands, tie_breaks)
        deal = functools.reduce(DealState.then, end.auction.calls, dealt(hands[:, 0].tolist(), rules))
        while deal.turn is not None:
            table.play(card := next_cards(models.club(), table))
            deal = deal.then(next(cards_in(card[0])))
        deals.append((deal, dealing[0], tuple(states[:, 0])))
        return play_all(contest, hands, tie_breaks, uniforms, dealing, states)

    monkeypatch.setattr(matches.Contest, "_results", recorded)
    contest, carried = matches.Contest(models, (Player(), Player())), 0
    for seed in range(6):
        deals.clear()
        first, rng = np.array([seed % 2]), np.random.default_rng(seed)
        winner = contest.winners(np.zeros((2, 1), int), first, np.zeros(1, int), rules.manches, rng)[0]
        match = Match(rules, dealer=seed % 2)
        for deal, dealing, state in deals:
            assert (match.winner, match.dealer % 2, (*match.standing.score, match.carried)) == (None, dealing, state)
            match = match.after(replace(deal, standing=match.standing))
            carried += match.carried
        assert match.winner == winner
    assert bool(carried) == rules.tie_doubles_next
