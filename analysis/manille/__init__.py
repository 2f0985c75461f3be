"""A Monte Carlo strategy analyser for the card game manille coinchée.

The names in `__all__` are the public interface. Every submodule is private.
"""

from manille.api.analysis import Analysis, load
from manille.api.bidding import analyse, call_chances, sample
from manille.api.game import deal_score, legal_cards
from manille.api.play import analyse_play, choose_card, solve
from manille.api.review import analyse_many
from manille.api.styles import MatchRecord, bidding_cost, play_matches
from manille.api.survey import CribSheet, Survey, load_survey, survey
from manille.game.cards import Card
from manille.game.errors import ManilleError
from manille.game.rules import Rules

__version__ = "0.1.0"

__all__ = [
    "Analysis",
    "Card",
    "CribSheet",
    "ManilleError",
    "MatchRecord",
    "Rules",
    "Survey",
    "analyse",
    "analyse_many",
    "analyse_play",
    "bidding_cost",
    "call_chances",
    "choose_card",
    "deal_score",
    "legal_cards",
    "load",
    "load_survey",
    "play_matches",
    "sample",
    "solve",
    "survey",
]
