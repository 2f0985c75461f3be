"""What a survey found in brief, added up a shard at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from manille.advice.displays import wording
from manille.display.screen import Grid, Lines, Screen
from manille.display.words import INTERVALS, label, run_line, seat_name, what_was_said
from manille.engine.estimate import Estimate
from manille.engine.tally import Tally
from manille.game.cards import PACK, SEATS, cards_in
from manille.game.rules import Rules
from manille.storage.formats import rules_record
from manille.surveys.plan import decider
from manille.surveys.shards import StoredSurvey
from manille.text.language import figure, marked, say

_COLUMNS = ("choice", "best", "best_error", "value", "error")


@dataclass(frozen=True)
class SurveySummary:
    """For each choice in one survey: on what share of the hands it is best, and its mean value."""

    stored: StoredSurvey
    hands: int
    tallies: dict[str, Tally]  # of whether a choice is best, and of its value, over the hands that have it

    @classmethod
    def of(cls, stored: StoredSurvey) -> "SurveySummary":
        totals: dict[str, Tally] = {}
        hands = 0
        for table in stored.tables():
            best, weights = np.array(table["best"].to_pylist()), np.array(table["weight"].to_pylist(), float)
            hands += len(best)
            for choice in stored.plan.choices:
                if (held := np.isfinite(values := np.array(table[choice].to_pylist(), float))).any():
                    tally = Tally.of([best[held] == choice, values[held]], weights[held])
                    totals[choice] = totals[choice] + tally if choice in totals else tally
        return cls(stored, hands, totals)

    @property
    def complete(self) -> bool:
        return self.hands >= self.stored.plan.hands

    def estimates(self) -> list[tuple[str, Estimate, Estimate]]:
        """Each choice, how often it is best, and its mean value."""
        choices = self.stored.plan.auction.choices or map(str, cards_in(PACK))
        return [(name, tally.share(0), tally.estimate(1)) for name in choices if (tally := self.tallies.get(name))]

    def screen(self) -> Screen:
        plan, seat = self.stored.plan, seat_name(decider(self.stored.plan.auction))
        unfinished = marked("Unfinished: {done:,} of {hands:,} hands are kept. Run the same survey again to go on.")
        found = say("{hands:,} hands for {seat}, in {folder}.", hands=self.hands, seat=seat, folder=self.stored.folder)
        cells = [
            [label(choice), figure("{:.1%} ± {:.1%}", *best), figure("{:+z.2f} ± {:.2f}", *value)]
            for choice, best, value in self.estimates()
        ]
        warning = Lines([] if self.complete else [say(unfinished, done=self.hands, hands=plan.hands)], "warning")
        return [
            [warning, Lines([found], "bold"), Lines([what_was_said(plan.auction, None)])],
            [Grid([say("choice"), say("best on"), say("mean points")], cells)] if cells else [],
        ]

    def rows(self) -> list[dict[str, object]]:
        return [dict(zip(_COLUMNS, (choice, *best, *value), strict=True)) for choice, best, value in self.estimates()]

    def record(self) -> dict[str, object]:
        plan = self.stored.plan
        return {
            "folder": str(self.stored.folder),
            "after": str(plan.auction),
            "seat": SEATS[decider(plan.auction)],
            "rules": rules_record(plan.auction.rules),
            "play": plan.settings.play,
            "seed": plan.settings.seed,
            "hands": self.hands,
            "complete": self.complete,
            "options": self.rows(),
        }


def run_lines(surveys: Sequence[StoredSurvey]) -> list[str]:
    seeds: dict[tuple[Rules, str, str], set[int]] = {}
    for plan in (stored.plan for stored in surveys):
        run = plan.auction.rules, plan.settings.play, wording.effort(plan.settings)
        seeds.setdefault(run, set()).add(plan.settings.seed)
    lines = [run_line(*run, seed=", ".join(map(str, sorted(used)))) for run, used in seeds.items()]
    return [*lines, say(INTERVALS)]


def summaries_screen(summaries: Sequence[SurveySummary]) -> Screen:
    footer = Lines(run_lines([summary.stored for summary in summaries]), "small")
    return [*(paragraph for summary in summaries for paragraph in summary.screen()), [footer]]
