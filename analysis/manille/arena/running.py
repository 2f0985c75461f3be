"""Puts a contest together with its models and a progress bar."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from manille.advice.running import models_for
from manille.advice.settings import Settings
from manille.arena import costs, duels, matches
from manille.arena.bot_player import BotPlayer
from manille.arena.bots import Bot
from manille.arena.dealing import Dealing
from manille.arena.outcomes import Duel
from manille.engine.bidders import Bidder
from manille.engine.dealing import Purpose
from manille.engine.players.player import CardPlayer
from manille.engine.watch import task
from manille.game.cards import SEATS
from manille.game.rules import Rules
from manille.game.styles import Style
from manille.models.fitted import Models
from manille.text.language import say

if TYPE_CHECKING:
    import pandas as pd


def _player(models: Models, player: str | Bot) -> CardPlayer:
    return models.player(player) if isinstance(player, str) else BotPlayer(player, models.club())


def duel(rules: Rules, first: str | Bot, second: str | Bot, fitted: bool, settings: Settings) -> Duel:
    models = models_for(rules, settings.threads)
    dealing = Dealing(rules, [models.bidder()] * len(SEATS) if fitted else None, settings.seed, Purpose.ARENA)
    players = _player(models, first), _player(models, second)
    with task(say("Playing deals")) as report:
        return duels.duel(dealing, *players, fitted, _alone_with_bots(settings, first, second), report)


def _alone_with_bots(settings: Settings, *players: str | Bot) -> Settings:
    """Python gains nothing from threads, and a bot may keep notes."""
    return replace(settings, threads=1) if any(map(callable, players)) else settings


def self_players(
    rules: Rules, player: str | Bot, styles: Sequence[Style | None], settings: Settings
) -> tuple[Dealing, CardPlayer, Settings]:
    models = models_for(rules, settings.threads)
    bidders = list(map(models.styles(at_a_score=False).bidder, styles))
    return (
        Dealing(rules, bidders, settings.seed, Purpose.SELF_PLAY),
        _player(models, player),
        _alone_with_bots(settings, player),
    )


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
