"""What every choice of a question is worth."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from manille.display.words import time_estimate
from manille.engine.beliefs.posterior import BLOCK, EveryLayout
from manille.engine.runner import all_results
from manille.engine.stats.estimate import MIN_DEALS
from manille.engine.watch import Report, stop_if_asked, task
from manille.game.play_models import searches
from manille.game.question import Question
from manille.models.fitted import fit_beforehand
from manille.search.clues import HiddenHands, worth_saying
from manille.search.findings import Clue, Findings, Tell
from manille.search.races import ChoiceRace, run_together
from manille.search.settings import Settings
from manille.search.simulation import Simulation, simulation
from manille.search.stakes import VALUE
from manille.search.timing import seconds_a_play_out
from manille.search.totals import ranked, shares_done
from manille.text.language import say
from manille.text.notices import notify
from manille.text.numbers import check_threads

_DEALS_FOR_CLUES, _TELLS_SHOWN = 4 * BLOCK, 3


def until_values_are_precise(race: ChoiceRace) -> int:
    """The stopping rule of advice: a choice is settled once its own value is within the precision."""
    ready = race.simulation
    if ready.settings.precision is None or not 0 < race.deals < ready.settings.deals:
        race.expected_deals = ready.settings.deals
        return ready.next_look(0)
    shares = shares_done(race, ready.question, ready.settings.precision)
    if not (unsettled := {choice: share for choice, share in shares.items() if share < 1}):
        return 0
    race.expected_deals = race.deals / min(unsettled.values())
    # A double and a pass go on together, since the gap between them is all that matters.
    if ready.question.auction.contract is not None and not ready.question.history:
        return ready.next_look(race.deals, min(unsettled.values()))
    race.keep(unsettled)
    return ready.next_look(race.deals, max(unsettled.values()))


def findings_of(race: ChoiceRace, complete: bool) -> Findings:
    """Rank the choices by a race that was run in full."""
    ready = race.simulation
    return Findings(
        ready.question,
        ready.settings,
        ranked(race, ready.question),
        ready.belief.layouts.count,
        ready.has_strange_calls,
        race.deals,
        race.total.tallies[VALUE].effective_deals,
        complete,
        isinstance(ready.posterior, EveryLayout),
        ready.belief.seeming_novices,
    )


def _clues(ready: Simulation) -> tuple[tuple[Clue, ...], tuple[Tell, ...]]:
    """What the first of the deals show of the hidden hands: their averages, and the few facts that say most."""
    question = ready.question
    if not (question.auction.calls or question.facts):
        return (), ()
    some, hands = ready.limited_to(min(ready.settings.deals, _DEALS_FOR_CLUES)), HiddenHands(question)
    sums = hands.sums(some.posterior.deals(0, some.settings.deals), some.deals_a_round)
    return hands.averages(sums), tuple(worth_saying(hands.tells(sums), question)[:_TELLS_SHOWN])


def _findings(ready: Simulation, report: Report, with_clues: bool) -> Findings:
    """Play the deals, and rank the choices. An interrupt ends the run early, and gives what was found so far."""
    clues, tells = _clues(ready) if with_clues else ((), ())
    race, complete = ChoiceRace(ready, in_full=True), True
    try:
        run_together({race: functools.partial(until_values_are_precise, race)}, ready.settings.threads, report)
        report(1)
    except KeyboardInterrupt:
        if race.deals < MIN_DEALS:
            raise
        complete = False
    return replace(findings_of(race, complete), clues=clues, tells=tells)


def value_choices(question: Question, settings: Settings) -> Findings:
    """Value every choice, with a progress bar, and with clues to the hidden hands."""
    ready = simulation(question, settings)
    if searches(settings.play):
        seconds = seconds_a_play_out(question.rules, ready.play_outs.player, len(question.played))
        cores = min(settings.threads, check_threads(None), settings.deals)
        notify(time_estimate(settings.deals, seconds * len(question.choices) * settings.deals / cores))
    with task(say("Playing deals")) as report:
        return _findings(ready, report, with_clues=True)


def analyse_quietly(question: Question, settings: Settings, *, with_clues: bool = False) -> Findings:
    """Value every choice on one thread, without progress."""
    return _findings(simulation(question, replace(settings, threads=1)), lambda share: stop_if_asked(), with_clues)


def value_all(questions: Sequence[Question], settings: Settings) -> list[Findings]:
    """Value the choices of many questions, each on a thread of its own."""
    fit_beforehand(questions, settings.threads)
    analyse = functools.partial(analyse_quietly, settings=settings)
    return all_results(say("Trying variations"), analyse, questions, settings.threads)
