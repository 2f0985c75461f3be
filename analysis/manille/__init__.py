"""A Monte Carlo strategy analyser for the card game manille coinchée.

The names in `__all__` are the public interface. Every submodule is private.
"""

from manille.advice.analysis import Analysis, load
from manille.advice.api import (
    advise,
    analyse,
    analyse_play,
    call_chances,
    card_chances,
    choose_card,
    explorer,
    sample,
    solve,
)
from manille.advice.explanation import Explanation
from manille.arena.api import bidding_cost, duel, play_matches, self_play
from manille.arena.outcomes import Duel, MatchRecord
from manille.comparisons.api import Comparison, compare
from manille.deals.api import deal_score, legal_cards
from manille.deals.deal import Deal
from manille.deals.view import View
from manille.game.cards import Card
from manille.game.players import Player
from manille.game.rules import Rules
from manille.inference.api import Holdings, holdings
from manille.people.api import Players, fit_players, load_players
from manille.practice.api import problems
from manille.reviews.api import Review, review
from manille.reviews.calls import analyse_many
from manille.rl.api import env
from manille.storage.formats import RELEASE
from manille.surveys.api import CribSheet, Survey, load_survey, strategy, survey
from manille.text.errors import ManilleError

__version__ = RELEASE

__all__ = [
    "Analysis",
    "Card",
    "Comparison",
    "CribSheet",
    "Deal",
    "Duel",
    "Explanation",
    "Holdings",
    "ManilleError",
    "MatchRecord",
    "Player",
    "Players",
    "Review",
    "Rules",
    "Survey",
    "View",
    "advise",
    "analyse",
    "analyse_many",
    "analyse_play",
    "bidding_cost",
    "call_chances",
    "card_chances",
    "choose_card",
    "compare",
    "deal_score",
    "duel",
    "env",
    "explorer",
    "fit_players",
    "holdings",
    "legal_cards",
    "load",
    "load_players",
    "load_survey",
    "play_matches",
    "problems",
    "review",
    "sample",
    "self_play",
    "solve",
    "strategy",
    "survey",
]
