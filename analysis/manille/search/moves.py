"""What one simulated player does with one hand."""

import random

import numpy as np

from manille.engine.bidding.styles import states_of
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.referee import next_cards
from manille.engine.play.table import table_seen_by
from manille.game.cards import Card, bit, cards_in
from manille.game.players import DEFAULT_SEATING, Player, Seating, skill_of
from manille.game.question import Question
from manille.kernels.play.table import MEMBERS, SUIT_ORDERS
from manille.models.fitted import models_for
from manille.models.registry import card_player, table_player


def call_chances(question: Question, player: Player) -> dict[str, float]:
    styles = models_for(question.rules).styles(question.standing.score)
    bidder = styles.bidder(player, states_of(question.standing))
    chances = bidder.chances(np.array([question.hand], np.uint32), question.auction)[:, 0].astype(float)
    return dict(zip(question.choices, (chances / chances.sum()).tolist(), strict=True))


def choose_card(question: Question, player: Player, seed: int, others: Seating = DEFAULT_SEATING) -> Card:
    """The card that a simulated player picks. `others` are those at his table, whom `expert` may know."""
    mover = table_player(models_for(question.rules), others.with_player(question.seat, player))
    table = table_seen_by(question, random_bits(stream(seed, Purpose.CARD), 1))
    return next(cards_in(int(next_cards(mover, table)[0])))


def card_chances(question: Question, player: Player) -> dict[Card, float]:
    """How often a simulated player picks each card, over `club`'s members and the orders of suits that break ties."""
    cards, models = list(map(Card, question.choices)), models_for(question.rules)
    if player.play == "random":
        return dict.fromkeys(cards, 1 / len(cards))
    # One who searches heeds no member, and takes the tie-breaks as his seeds.
    skill = skill_of(player)
    table = table_seen_by(question, np.arange(SUIT_ORDERS * (1 if skill is None else MEMBERS), dtype=np.uint32))
    chances = dict.fromkeys(cards, 0.0)
    for play, share in ({str(player.play): 1} if skill is None else {"club": skill, "novice": 1 - skill}).items():
        chosen = next_cards(card_player(models, play), table)
        for card in cards:
            chances[card] += share * float(np.mean(chosen == bit(card)))
    return chances


def simulated_move(question: Question, player: Player, rng: random.Random, others: Seating = DEFAULT_SEATING) -> str:
    """The card that he plays, or a call drawn by his chances."""
    if question.history:
        return choose_card(question, player, rng.getrandbits(64), others)
    chances = call_chances(question, player)
    return rng.choices(list(chances), list(chances.values()))[0]
