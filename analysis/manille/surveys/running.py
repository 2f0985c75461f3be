"""Puts a survey's plan together with its folder, its workers and a progress bar."""

import contextlib
import functools
from collections.abc import Sequence
from pathlib import Path

from manille.engine.runner import in_order
from manille.engine.watch import task
from manille.game.standing import Standing
from manille.models.fitted import models_for
from manille.storage.formats import RELEASE
from manille.surveys.cluster import on_cluster
from manille.surveys.plan import Row, SurveyPlan
from manille.surveys.processes import in_processes
from manille.surveys.shards import StoredSurvey, begin_survey
from manille.surveys.surveyor import frequencies, hand_batches, valued
from manille.text.language import say
from manille.text.notices import notify
from manille.text.numbers import check_threads

# A process takes as long to start as a hundred hands do.
_HANDS_FOR_PROCESSES = 500
# Work is handed out in smaller pieces than it is stored in, so that even a short survey keeps all threads busy.
_HANDS_A_BATCH, _HANDS_A_SMALL_BATCH = 10, 2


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


def run_survey(plan: SurveyPlan, folder: Path, scheduler: str | None) -> StoredSurvey:
    """Value the hands that the folder still lacks. An interrupt ends the run early, and keeps every whole shard."""
    models = models_for(plan.auction.rules, plan.settings.threads)
    bidders = models.styles().bidders(plan.settings.players, Standing())
    chance, share = frequencies(plan, bidders)
    stored = begin_survey(StoredSurvey(folder, plan, chance, RELEASE, models.digest(), share))
    plan, missing = stored.plan, stored.missing()
    to_do, done = sum(len(plan.numbers(shard)) for shard in missing), 0
    work = functools.partial(valued, plan)
    is_long = to_do >= _HANDS_FOR_PROCESSES
    batches = hand_batches(plan, bidders, missing, _HANDS_A_BATCH if is_long else _HANDS_A_SMALL_BATCH)
    if scheduler is not None:
        workers = on_cluster(work, batches, scheduler)
    elif is_long:
        workers = in_processes(work, batches, min(plan.settings.threads, check_threads(None)))
    else:
        workers = in_order(work, batches, plan.settings.threads)
    rows: list[Row] = []
    with contextlib.suppress(KeyboardInterrupt), workers as results, task(say("Valuing hands")) as report:
        for shard, some in results:
            rows, done = rows + some, done + len(some)
            if len(rows) == len(plan.numbers(shard)):
                stored.write(shard, rows)
                rows = []
            report(done / to_do)
    return stored
