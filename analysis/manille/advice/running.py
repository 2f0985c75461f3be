"""Puts a checked question together with its models, a study and a progress bar."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from manille.advice.findings import Findings
from manille.advice.settings import Settings, check_threads
from manille.advice.study import seats
from manille.advice.study.calls import bidders_of, call_simulation, layouts_after_calls
from manille.advice.study.cards import card_simulation
from manille.advice.study.simulation import Simulation
from manille.advice.study.timing import seconds_a_play_out
from manille.display.words import time_estimate
from manille.engine.arrays import dotted_hands
from manille.engine.layouts import possible_layouts
from manille.engine.players.player import DEALS_A_CHUNK, CardPlayer
from manille.engine.posterior import Deals, joined
from manille.engine.runner import in_order
from manille.engine.styles import Styles
from manille.engine.watch import stop_if_asked, task
from manille.game.cards import SEATS, Card
from manille.game.question import Question
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.kernels.disk_cache import first_compile_ahead
from manille.models.fitted import Models
from manille.models.registry import searches
from manille.text.language import say
from manille.text.notices import notify

if TYPE_CHECKING:
    import pandas as pd


def models_for(rules: Rules, threads: int | None = None) -> Models:
    # Whoever asks for models is about to run kernels.
    if first_compile_ahead():
        notify(say("Compiling the simulator for this machine. That happens once, and takes about ten seconds."))
    return Models(rules, check_threads(threads))


def _styles(question: Question, models: Models) -> Styles:
    return models.styles(at_a_score=question.standing.score is not None)


def _announce_wait(
    rules: Rules, player: CardPlayer, first_turn: int, play_outs_a_deal: int, settings: Settings
) -> None:
    cores = min(settings.threads, check_threads(None), settings.deals)
    seconds = seconds_a_play_out(rules, player, first_turn) * play_outs_a_deal * settings.deals / cores
    notify(time_estimate(settings.deals, seconds))


def simulation(question: Question, settings: Settings) -> Simulation:
    layouts, models = possible_layouts(question), models_for(question.rules, settings.threads)
    study = card_simulation if question.history else call_simulation
    return study(question, settings, layouts, _styles(question, models), models.player(settings.play), models.club())


def value_choices(question: Question, settings: Settings) -> Findings:
    ready = simulation(question, settings)
    if searches(settings.play):
        first_turn = len(question.history.played) if question.history else 0
        _announce_wait(question.rules, ready.prospects.player, first_turn, question.play_outs_a_deal, settings)
    with task(say("Playing deals")) as report:
        return ready.run(report)


def analyse_quietly(question: Question, settings: Settings) -> Findings:
    """For a worker, which has one thread and shows nothing."""
    alone = dataclasses.replace(settings, threads=1)
    return simulation(question, alone).run(lambda share: stop_if_asked(), with_clues=False)


def on_one_thread(questions: Sequence[Question], settings: Settings) -> Callable[[Question], Findings]:
    """An analyser for a pool of threads. Any fit is done beforehand, on all of them."""
    for question in {question.standing.score is None: question for question in questions}.values():
        simulation(question, settings)
    return functools.partial(analyse_quietly, settings=settings)


def value_all(questions: Sequence[Question], settings: Settings) -> list[Findings]:
    analyse, found = on_one_thread(questions, settings), []
    with task(say("Trying variations")) as report, in_order(analyse, questions, settings.threads) as results:
        for findings in results:
            found.append(findings)
            report(len(found) / len(questions))
    return found


def deals_frame(deals: Deals, deals_a_round: int, scores: Mapping[str, Array]) -> pd.DataFrame:
    import pandas as pd

    hands = {name: dotted_hands(deals.hands[seat]) for seat, name in enumerate(SEATS)}
    rounds = np.arange(len(deals.weights)) // deals_a_round
    return pd.DataFrame({**hands, "weight": deals.weights, **scores, "round": rounds})


def layouts_frame(question: Question, deals: int, seed: int) -> pd.DataFrame:
    layouts, styles = possible_layouts(question), _styles(question, models_for(question.rules))
    posterior = layouts_after_calls(question, layouts, bidders_of(question, styles), styles.fitted, seed)
    parts = []
    with task(say("Dealing")) as report:
        for start in range(0, deals, DEALS_A_CHUNK):
            stop_if_asked()
            parts.append(posterior.deals(start, end := min(start + DEALS_A_CHUNK, deals)))
            report(end / deals)
    return deals_frame(joined(parts), posterior.deals_a_round, {})


def call_chances(question: Question) -> dict[str, float]:
    bidders = bidders_of(question, _styles(question, models_for(question.rules)))
    return seats.chances_of_calls(question, bidders[question.seat])


def choose_card(question: Question, play: str, seed: int) -> Card:
    return seats.chosen_card(question, models_for(question.rules).player(play), seed)
