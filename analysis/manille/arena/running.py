"""Puts a contest together with its models and a progress bar."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from manille.advice.running import models_for
from manille.advice.settings import Settings
from manille.arena import costs, duels, matches
from manille.engine.bidders import Bidder
from manille.engine.watch import task
from manille.game.rules import Rules
from manille.game.styles import Style
from manille.text.language import say

if TYPE_CHECKING:
    import pandas as pd


def duel(rules: Rules, first: str, second: str, settings: Settings) -> duels.Duel:
    models = models_for(rules, settings.threads)
    with task(say("Playing deals")) as report:
        return duels.duel(rules, models.player(first), models.player(second), settings, report)


def play_matches(rules: Rules, first: Style, second: Style, settings: Settings) -> matches.Record:
    models = models_for(rules, settings.threads)
    contest = matches.Contest(models.styles(at_a_score=True), models.club(), (first, second))
    with task(say("Playing matches")) as report:
        return matches.play_matches(contest, settings, report)


def bidding_costs(rules: Rules, tried: Bidder, styled: Collection[int], settings: Settings) -> list[costs.Cost]:
    models = models_for(rules, settings.threads)
    built_in, club = models.bidder(), models.club()
    with task(say("Playing deals")) as report:
        return costs.bidding_costs(rules, tried, styled, built_in, club, settings, report)


def costs_frame(rules: Rules, style: Style, styled: Collection[int], settings: Settings) -> pd.DataFrame:
    import pandas as pd

    tried = models_for(rules, settings.threads).styles(at_a_score=False).bidder(style)
    found = bidding_costs(rules, tried, styled, settings)
    rows = [(cost.decision, cost.met, cost.differs, *cost.per_deal) for cost in found]
    return pd.DataFrame(rows, columns=["decision", "met", "differs", "cost", "error"]).set_index("decision")
