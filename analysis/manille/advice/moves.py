"""What one simulated player does with one hand."""

import random

import numpy as np

from manille.advice.running import models_for
from manille.engine.dealing import Purpose, random_bits, stream
from manille.engine.referee import next_cards
from manille.engine.styles import states_of
from manille.engine.table import table_seen_by
from manille.game.cards import Card, cards_in
from manille.game.players import DEFAULT_SEATING, Player, Seating
from manille.game.question import Question
from manille.models.registry import table_player


def call_chances(question: Question, player: Player) -> dict[str, float]:
    styles = models_for(question.rules).styles(question.standing.score)
    bidder = styles.bidder(player, states_of(question.standing))
    chances = bidder.chances(np.array([question.hand], np.uint32), question.auction)[:, 0].astype(float)
    return dict(zip(question.choices, (chances / chances.sum()).tolist(), strict=True))


def choose_card(question: Question, player: Player, seed: int, others: Seating = DEFAULT_SEATING) -> Card:
    """`others` are those at his table, whom `expert` may know."""
    mover = table_player(models_for(question.rules), others.with_player(question.seat, player))
    table = table_seen_by(question, random_bits(stream(seed, Purpose.CARD), 1))
    return next(cards_in(int(next_cards(mover, table)[0])))


def simulated_move(question: Question, player: Player, rng: random.Random, others: Seating = DEFAULT_SEATING) -> str:
    """The card that he plays, or a call drawn by his chances."""
    if question.history:
        return choose_card(question, player, rng.getrandbits(64), others)
    chances = call_chances(question, player)
    return rng.choices(list(chances), list(chances.values()))[0]
