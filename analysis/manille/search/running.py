"""Puts a checked question together with its models, a study and a progress bar."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from manille.display.words import time_estimate
from manille.engine.arrays import dotted_hands
from manille.engine.beliefs.belief import Belief
from manille.engine.beliefs.layouts import Layouts, possible_layouts
from manille.engine.beliefs.posterior import Deals, EveryLayout, joined
from manille.engine.play.pack import pack_at
from manille.engine.players.player import DEALS_A_CHUNK, CardPlayer
from manille.engine.runner import all_results
from manille.engine.watch import stop_if_asked, task
from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.game.play_models import is_fast, searches
from manille.game.players import Seating
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.models.fitted import Models, fitted_models, models_for
from manille.models.registry import table_player
from manille.search.calls import call_play_outs
from manille.search.controls import Controls
from manille.search.findings import Findings
from manille.search.play_outs import CardPlayOuts, PlayOuts
from manille.search.settings import Settings
from manille.search.simulation import Simulation
from manille.search.stakes import payoffs
from manille.search.timing import seconds_a_play_out
from manille.text.language import say
from manille.text.notices import notify
from manille.text.numbers import check_threads

if TYPE_CHECKING:
    import pandas as pd

    from manille.engine.beliefs.play_belief import PlayBelief


def belief_of(question: Question, settings: Settings, layouts: Layouts | None = None) -> Belief:
    """Facts that clash are refused here, before any model is loaded."""
    layouts, models = layouts or possible_layouts(question), models_for(question.rules, settings.threads)
    if pack := pack_at(question.standing, models.pack()):
        layouts = Layouts(layouts.knowledge, pack)
    given = question, layouts, settings.players, models.styles(question.standing.score)
    return _play_belief()(*given, models.club()) if question.history else Belief(*given)


@functools.cache
def _play_belief() -> type[PlayBelief]:
    """An answer about a call is spared the time that this takes to import."""
    from manille.engine.beliefs.play_belief import PlayBelief

    return PlayBelief


@functools.lru_cache(maxsize=64)
def _table_player(models: Models, players: Seating, novices: tuple[int, ...]) -> CardPlayer:
    for seat in novices:
        players = players.with_player(seat, dataclasses.replace(players[seat], skill=0))
    return table_player(models, players)


def simulation(question: Question, settings: Settings) -> Simulation:
    belief, models = belief_of(question, settings), Models(question.rules, settings.threads)
    styles, novices = belief.styles, belief.seeming_novices
    player = _table_player(models, settings.players, novices)
    posterior = belief.deals(settings.seed, may_enumerate=is_fast(settings.play))
    if isinstance(posterior, EveryLayout):
        settings = dataclasses.replace(settings, deals=posterior.whole_rounds(settings.deals))
    play_outs: PlayOuts = (
        CardPlayOuts(question.history, question.lowest_equals, player)
        if question.history
        else call_play_outs(question, settings.players, posterior, styles, player, models.club())
    )
    stakes = payoffs(question, styles.manche)
    # With a fixed number of deals, a value stays the plain mean of the deals that `outcomes` shows.
    is_even = not (question.auction.calls or question.facts or belief.layouts.pack)
    controls = Controls(question.hand) if is_even and settings.precision else None
    return Simulation(question, settings, belief.layouts, posterior, play_outs, stakes, novices, controls)


def value_choices(question: Question, settings: Settings) -> Findings:
    ready = simulation(question, settings)
    if searches(settings.play):
        first_turn = len(question.history.played) if question.history else 0
        seconds = seconds_a_play_out(question.rules, ready.play_outs.player, first_turn) * question.play_outs_a_deal
        cores = min(settings.threads, check_threads(None), settings.deals)
        notify(time_estimate(settings.deals, seconds * settings.deals / cores))
    with task(say("Playing deals")) as report:
        return ready.run(report)


def analyse_quietly(question: Question, settings: Settings) -> Findings:
    """For a worker, which has one thread and shows nothing."""
    alone = dataclasses.replace(settings, threads=1)
    return simulation(question, alone).run(lambda share: stop_if_asked(), with_clues=False)


def fit_beforehand(questions: Iterable[Question | DealState], threads: int | None = None) -> None:
    """Fit the models that these need on all threads, before each is analysed on one."""
    for rules, score in {(question.rules, question.standing.score) for question in questions}:
        fitted_models(rules, score, threads)


def value_all(questions: Sequence[Question], settings: Settings) -> list[Findings]:
    fit_beforehand(questions, settings.threads)
    analyse = functools.partial(analyse_quietly, settings=settings)
    return all_results(say("Trying variations"), analyse, questions, settings.threads)


def deals_frame(deals: Deals, deals_a_round: int, scores: Mapping[str, Array]) -> pd.DataFrame:
    import pandas as pd

    hands = {name: dotted_hands(deals.hands[seat]) for seat, name in enumerate(SEATS)}
    rounds = np.arange(len(deals.weights)) // deals_a_round
    return pd.DataFrame({**hands, "weight": deals.weights, **scores, "round": rounds})


def layouts_frame(question: Question, settings: Settings) -> pd.DataFrame:
    posterior, chunks = belief_of(question, settings).deals(settings.seed), range(0, settings.deals, DEALS_A_CHUNK)
    parts = all_results(
        say("Dealing"), lambda start: posterior.deals(start, min(start + DEALS_A_CHUNK, settings.deals)), chunks, 1
    )
    return deals_frame(joined(parts), posterior.deals_a_round, {})
