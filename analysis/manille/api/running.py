"""Puts a checked question together with its models, a study and a progress bar."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from manille.engine.arrays import dotted_hands
from manille.engine.layouts import possible_layouts
from manille.engine.posterior import BLOCK
from manille.game.cards import SEATS, Card
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.settings import Settings, check_threads
from manille.learn.models import Models
from manille.report.progress import announced_bar, bar
from manille.study import seats
from manille.study.calls import call_simulation, layouts_after_calls
from manille.study.findings import Findings

if TYPE_CHECKING:
    import pandas as pd


def _models(rules: Rules, threads: int | None = None) -> Models:
    return Models(rules, check_threads(threads), announced_bar)


def value_calls(question: Question, settings: Settings) -> Findings:
    layouts, models = possible_layouts(question), _models(question.rules, settings.threads)
    bidders = [models.bidder()] * len(SEATS)
    simulation = call_simulation(question, settings, layouts, bidders, models.player(settings.play))
    with bar("Playing deals") as report:
        return simulation.run(report)


def layouts_frame(question: Question, deals: int, seed: int) -> pd.DataFrame:
    import pandas as pd

    layouts = possible_layouts(question)
    posterior = layouts_after_calls(question, layouts, [_models(question.rules).bidder()] * len(SEATS), seed)
    blocks = [posterior.block(start // BLOCK).part(slice(deals - start)) for start in range(0, deals, BLOCK)]
    hands = np.concatenate([block.hands for block in blocks], axis=1)
    columns = {name: dotted_hands(hands[seat]) for seat, name in enumerate(SEATS)}
    return pd.DataFrame({**columns, "weight": np.concatenate([block.weights for block in blocks])})


def call_chances(question: Question) -> dict[str, float]:
    return seats.chances_of_calls(question, _models(question.rules).bidder())


def choose_card(question: Question, play: str, seed: int) -> Card:
    return seats.chosen_card(question, _models(question.rules).player(play), seed)
