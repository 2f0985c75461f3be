import random

import numpy as np
import pytest

import manille
import plain
from manille.engine.play.contracts import Contracts
from manille.engine.play.fast_players import NOVICE, RANDOM
from manille.engine.play.referee import finish, next_cards
from manille.engine.play.table import Table
from manille.kernels.play.claims import claim_tricks
from manille.kernels.play.table import DENIED
from manille.models.fitted import shipped_club

PLAYERS = {"random": RANDOM, "novice": NOVICE, "club": shipped_club("coinchee")}


def dealt(rules, count, seed):
    rng = random.Random(seed)
    contracts = [number % 5 for number in range(count)]
    deals = [plain.Deal(plain.shuffled(rng), [*plain.CONTRACTS.values()][contract], rules) for contract in contracts]
    hands = np.array([[plain.mask(hand) for hand in deal.hands] for deal in deals], np.uint32).T
    tie_breaks = np.array([rng.getrandbits(32) for _ in deals], np.uint32)
    return deals, Table.start(Contracts(rules, np.array(contracts), 2 * (np.arange(count) % 2)), hands, tie_breaks)


@pytest.mark.slow
@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("switches", plain.PLAY_SWITCHES, ids=lambda switches: "-".join(map(str, switches.values())))
def test_kernels_play_by_the_plain_rules(switches, player):
    deals, table = dealt(manille.Rules(**switches), 45, seed=len(player))
    at_once = table.copy()
    for _ in range(32):
        assert table.views().legal().tolist() == [plain.mask(deal.legal()) for deal in deals]
        assert table.on_turn.tolist() == [deal.seat for deal in deals]
        chosen = next_cards(PLAYERS[player], table)
        for number, cards in enumerate(chosen):
            (card,) = plain.cards(cards)
            assert card in deals[number].legal()
            deals[number] = deals[number].play(card)
        table.play(chosen)
    finish(PLAYERS[player], at_once)
    for finished in (table, at_once):
        assert list(zip(finished.points, finished.tricks, strict=True)) == [
            (deal.points, deal.tricks) for deal in deals
        ]


@pytest.mark.slow
@pytest.mark.parametrize("switches", plain.PLAY_SWITCHES[::5])
def test_a_claim_holds_however_the_rest_is_played(switches):
    deals, table = dealt(manille.Rules(**switches), 400, seed=6)
    for _ in range(20):
        table.play(chosen := next_cards(RANDOM, table))
        deals = [deal.play(*plain.cards(cards)) for deal, cards in zip(deals, chosen, strict=True)]
    claim_tricks(table.hands, table.public, 3, 0, table.width)
    claimed = np.flatnonzero(table.views().legal() == 0)
    finish(NOVICE, table)

    def ends(deal):
        return set().union(*(ends(deal.play(card)) for card in deal.legal())) or {(deal.points, deal.tricks)}

    assert len(claimed) >= 10
    for number in claimed:
        assert ends(deals[number]) == {(table.points[number], table.tricks[number])}


@pytest.mark.parametrize("switches", plain.PLAY_SWITCHES[:4])
def test_legal_cards_follows_the_plain_rules(switches):
    rng, rules = random.Random(3), manille.Rules(**switches)
    for contract, trump in list(plain.CONTRACTS.items()) * 8:
        deal = plain.Deal(plain.shuffled(rng), trump, rules)
        while deal.hand:
            assert set(map(str, manille.legal_cards(deal.hand, deal.trick, contract, rules=rules))) == set(deal.legal())
            deal = deal.played_at_random(1, rng)


@pytest.mark.parametrize("player", PLAYERS)
def test_a_player_cannot_see_the_other_hands(player):
    _, table = dealt(manille.Rules(), 200, seed=4)
    while table.turn < 32:
        blind = table.copy()
        blind.hands[np.arange(4) != table.turn % 4] = 0
        chosen = next_cards(PLAYERS[player], table)
        assert (next_cards(PLAYERS[player], blind) == chosen).all()
        table.play(chosen)


def test_random_picks_each_card_equally_often():
    hands = np.array([[plain.mask(hand)] * 40_000 for hand in plain.shuffled(random.Random(5))], np.uint32)
    table = Table.start(Contracts(manille.Rules(), 0, 0), hands, np.arange(40_000, dtype=np.uint32))
    counts = np.unique(RANDOM.choose(table.views()), return_counts=True)[1]
    assert counts == pytest.approx([5000] * 8, abs=270)


def test_a_view_leads_to_no_other_hand():
    _, table = dealt(manille.Rules(), 40, seed=4)
    arrays = [value for value in vars(table.views()).values() if isinstance(value, np.ndarray)]
    assert len(arrays) == 2 and not any(np.shares_memory(array.base, table.hands) for array in arrays)


@pytest.mark.parametrize("switches", plain.PLAY_SWITCHES[:4])
def test_a_card_denies_exactly_the_cards_that_would_have_forbidden_it(switches):
    deals, table = dealt(manille.Rules(**switches), 30, seed=7)
    denied = [[set() for _ in range(4)] for _ in deals]
    for turn in range(28):
        for deal, by_seat, row in zip(deals, denied, table.row(DENIED + turn % 4 * 4), strict=True):
            assert set(plain.cards(row)) - set(deal.played) == by_seat[deal.seat] - set(deal.played)
        chosen = next_cards(RANDOM, table)
        for number, (deal, cards) in enumerate(zip(deals, chosen, strict=True)):
            (card,) = plain.cards(cards)
            denied[number][deal.seat] |= {
                other
                for other in plain.PACK
                if card not in plain.legal([card, other], deal.trick, deal.trump, deal.rules)
            }
            deals[number] = deal.play(card)
        table.play(chosen)
