import random

import numpy as np
import pytest

import manille
import plain
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import shuffled
from manille.engine.play.referee import next_cards
from manille.engine.play.solver import final_points
from manille.engine.play.table import Table
from manille.engine.players.open_cards import Open
from manille.notation.deals import read_open_deal
from manille.search.solution import solution


@pytest.mark.slow
@pytest.mark.parametrize("switches", plain.PLAY_SWITCHES, ids=lambda switches: "-".join(map(str, switches.values())))
def test_the_solver_equals_plain_minimax(switches):
    rules, rng = manille.Rules(**switches), random.Random(str(switches))
    for number, cards_left in enumerate([*range(17), *range(9, 17)]):
        contract, hands = [*plain.CONTRACTS][number % 5], plain.shuffled(rng)
        deal = plain.Deal(hands, plain.CONTRACTS[contract], rules).played_at_random(32 - cards_left, rng)
        to_come = {}
        after_card = {card: deal.play(card).minimax(to_come) for card in deal.legal()}
        value = (min if deal.seat % 2 else max)(after_card.values(), default=deal.points)
        assert manille.solve(hands, contract, deal.played, rules=rules) == value

        found = solution(read_open_deal(hands, contract, deal.played, rules, "en"))
        assert {str(card): points for card, points in found.after_card.items()} == after_card
        for card in map(str, found.line.played[len(deal.played) :]):
            assert card in deal.legal()
            deal = deal.play(card)
        assert deal.points == value


def test_on_full_deals_best_play_keeps_the_value_at_every_turn():
    table = Table.start(
        Contracts(manille.Rules(), np.arange(40) % 5, 0),
        shuffled(np.random.default_rng(1), 40),
        np.zeros(40, np.uint32),
    )
    value = final_points(table)
    while table.turn < 32:
        assert (final_points(table) == value).all()
        table.play(next_cards(Open(), table))
    assert (table.points == value).all()


def test_a_result_that_hangs_on_a_guessed_small_card_is_refused():
    with pytest.raises(manille.ManilleError, match="depends on which small cards"):
        manille.solve(["J.AK_.-.10A__", "KQ_.10.10KQ.K", "A__._.A__.J", "10.QJ_.J_.Q_"], "spades")
    # Whoever holds all the trumps takes every trick, however the other small cards lie.
    assert manille.solve(["10AKQJ987...", ".10AKQJ__._.", "._.10AKQJ__.", "...10AKQJ987"], "spades") == 68
