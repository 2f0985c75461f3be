"""Puts surveys' plans together with their folders, their workers and a progress bar."""

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

from manille.engine.processes import in_processes
from manille.engine.runner import in_order
from manille.engine.watch import task
from manille.models.fitted import fitted_models, models_for
from manille.search.stakes import payoffs, rate_of
from manille.storage.formats import RELEASE
from manille.surveys.cluster import on_cluster
from manille.surveys.plan import Row, SurveyPlan
from manille.surveys.shards import StoredSurvey, begin_survey
from manille.surveys.surveyor import frequencies, hand_batches, valued
from manille.text.language import say
from manille.text.notices import notify

# A process takes as long to start as a hundred hands do.
_HANDS_FOR_PROCESSES = 500
# The more hands are played together, the better `club`'s networks stay in cache. But progress shows only between
# batches, so one has about so many deals.
_FEWEST_HANDS_A_BATCH, _MOST_HANDS_A_BATCH, _DEALS_A_BATCH = 2, 50, 400_000
# Roughly the interval of a value from a single deal, in points.
_USUAL_SPREAD = 40


def without_outdated(surveys: Sequence[StoredSurvey]) -> list[StoredSurvey]:
    """Leave out, with a notice, each survey by players of an earlier fit where today's have one under its rules."""
    kept = list(surveys)
    for rules in dict.fromkeys(stored.plan.auction.rules for stored in surveys):
        alike = [stored for stored in surveys if stored.plan.auction.rules == rules]
        fits = {stored.fit for stored in alike}
        if len(fits) > 1 and (fit := models_for(rules).digest()) in fits:
            for stored in (stored for stored in alike if stored.fit != fit):
                kept.remove(stored)
                notify(
                    say(
                        "{path} is left out, since the simulated players have been fitted again. "
                        "Run its survey again, or name its folder to open it.",
                        path=stored.folder,
                    )
                )
    return kept


def _begun(folder: Path, plan: SurveyPlan) -> StoredSurvey:
    models = fitted_models(plan.auction.rules, plan.standing.score, plan.settings.threads)
    rate = rate_of(payoffs(plan.question, models.styles(plan.standing.score).manche))
    chance, share = frequencies(plan)
    return begin_survey(StoredSurvey(folder, plan, chance, RELEASE, models.digest(), share, rate))


def _hands_a_batch(plan: SurveyPlan, share_of_a_thread: int) -> int:
    """How many hands to value together. Only quick questions about calls gain by being many."""
    settings = plan.settings
    if not (plan.auction.choices and settings.is_quick):
        return _FEWEST_HANDS_A_BATCH
    deals_a_hand = (_USUAL_SPREAD / settings.precision) ** 2 if settings.precision else settings.deals
    return max(min(int(_DEALS_A_BATCH / deals_a_hand), _MOST_HANDS_A_BATCH, share_of_a_thread), _FEWEST_HANDS_A_BATCH)


def run_surveys(plans: Mapping[Path, SurveyPlan], scheduler: str | None) -> list[StoredSurvey]:
    """Value the hands that each plan's folder still lacks. An interrupt ends the run, and keeps every whole shard."""
    surveys = {stored.plan: stored for stored in itertools.starmap(_begun, plans.items())}
    missing = {plan: stored.missing() for plan, stored in surveys.items()}
    to_do, done = sum(len(plan.numbers(shard)) for plan, shards in missing.items() for shard in shards), 0
    is_long, threads = to_do >= _HANDS_FOR_PROCESSES, next(iter(surveys)).settings.threads
    batches = itertools.chain.from_iterable(
        hand_batches(plan, shards, _hands_a_batch(plan, -(-to_do // threads))) for plan, shards in missing.items()
    )
    if scheduler is not None:
        workers = on_cluster(valued, batches, scheduler)
    elif is_long:
        workers = in_processes(valued, batches, threads)
    else:
        workers = in_order(valued, batches, threads)
    rows: list[Row] = []
    with contextlib.suppress(KeyboardInterrupt), workers as results, task(say("Valuing hands")) as report:
        for plan, shard, some in results:
            rows, done = rows + some, done + len(some)
            if len(rows) == len(plan.numbers(shard)):
                surveys[plan].write(shard, rows)
                rows = []
            report(done / to_do)
    return list(surveys.values())
