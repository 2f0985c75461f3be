"""What a survey found in brief, added up a shard at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.console import Console

from manille.advice.displays import wording
from manille.display.terminal import Screen
from manille.display.words import INTERVALS, label, run_line, seat_name, what_was_said
from manille.engine.tally import Tally
from manille.game.cards import PACK, SEATS, cards_in
from manille.game.rules import Rules
from manille.storage.formats import rules_record
from manille.surveys.plan import decider
from manille.surveys.shards import StoredSurvey
from manille.text.language import figure, say

_COLUMNS = ("choice", "best", "best_error", "value", "error")


@dataclass(frozen=True)
class SurveySummary:
    shards: StoredSurvey
    hands: int
    tallies: dict[str, Tally]  # of whether a choice is best, and of its value, over the hands that have it

    @classmethod
    def at(cls, shards: StoredSurvey) -> "SurveySummary":
        totals: dict[str, Tally] = {}
        hands = 0
        for table in shards.tables():
            best, weights = np.array(table["best"].to_pylist()), np.array(table["weight"].to_pylist(), float)
            hands += len(best)
            for choice in shards.plan.choices:
                if (held := np.isfinite(values := np.array(table[choice].to_pylist(), float))).any():
                    tally = Tally.of([best[held] == choice, values[held]], weights[held])
                    totals[choice] = totals[choice] + tally if choice in totals else tally
        return cls(shards, hands, totals)

    @property
    def complete(self) -> bool:
        return self.hands >= self.shards.plan.hands

    def rows(self) -> list[dict[str, object]]:
        auction = self.shards.plan.auction
        return [
            dict(zip(_COLUMNS, (choice, *tally.share(0), *tally.estimate(1)), strict=True))
            for choice in auction.choices or map(str, cards_in(PACK))
            if (tally := self.tallies.get(choice))
        ]

    def record(self) -> dict[str, object]:
        plan = self.shards.plan
        return {
            "folder": str(self.shards.folder),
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
    for plan in (shards.plan for shards in surveys):
        run = plan.auction.rules, plan.settings.play, wording.effort(plan.settings)
        seeds.setdefault(run, set()).add(plan.settings.seed)
    lines = [run_line(*run, seed=", ".join(map(str, sorted(used)))) for run, used in seeds.items()]
    return [*lines, say(INTERVALS)]


def show_summaries(summaries: Sequence[SurveySummary], console: Console) -> None:
    screen = Screen(console)
    for summary in summaries:
        plan, seat = summary.shards.plan, seat_name(decider(summary.shards.plan.auction))
        if not summary.complete:
            unfinished = say(
                "Unfinished: {done:,} of {hands:,} hands are kept. Run the same survey again to go on.",
                done=summary.hands,
                hands=plan.hands,
            )
            screen.lines([unfinished], "yellow")
        found = say(
            "{hands:,} hands for {seat}, in {folder}.", hands=summary.hands, seat=seat, folder=summary.shards.folder
        )
        screen.lines([found], "bold")
        screen.lines([what_was_said(plan.auction, None), ""])
        if rows := [list(row.values()) for row in summary.rows()]:
            cells = [
                [
                    label(str(row[0])),
                    figure("{:.1%} ± {:.1%}", *row[1:3]),
                    figure("{:+z.2f} ± {:.2f}", *row[3:]),
                ]
                for row in rows
            ]
            screen.grid([say("choice"), say("best on"), say("mean points")], cells)
            screen.gap()
    screen.lines(run_lines([summary.shards for summary in summaries]), "dim")
    screen.show()
