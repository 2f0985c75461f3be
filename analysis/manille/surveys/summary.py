"""What a survey found in brief, added up a shard at a time."""

import functools
from collections.abc import Sequence

import numpy as np

from manille.display.figures import Rounded, rounded_alike
from manille.display.screen import CommandResult, Grid, Lines, Paragraph, Screen
from manille.display.words import intervals_line, label, run_line, seat_name, what_was_said, who_was_assumed
from manille.engine.stats.estimate import Estimate, with_errors
from manille.engine.stats.tally import Tally
from manille.game.cards import PACK, SEATS, cards_in
from manille.game.rules import Rules
from manille.search.settings import effort
from manille.storage.formats import rules_record
from manille.storage.players_file import player_record
from manille.surveys.exceptions import Exceptions, exceptions_to
from manille.surveys.kind_wording import answer, exceptions_record, how_common
from manille.surveys.plan import SurveyPlan, decider
from manille.surveys.shards import StoredSurvey
from manille.text.language import figure, marked, say

CHOICE_COLUMNS = ("choice", "best", "best_error", "value", "error", "cost", "cost_error")


class SurveySummary:
    """For each choice in one survey: on what share of the hands it is best, and its mean value."""

    def __init__(self, stored: StoredSurvey) -> None:
        self.stored, self.hands = stored, 0
        self._predates_model_errors = False
        totals: dict[str, Tally] = {}
        for table in stored.tables():
            best, weights = np.array(table["best"].to_pylist()), np.array(table["weight"].to_pylist(), float)
            self.hands += len(best)
            self._predates_model_errors |= f"{stored.plan.choices[0]}_model_error" not in table.column_names
            by_choice = {choice: np.array(table[choice].to_pylist(), float) for choice in stored.plan.choices}
            highest = np.nanmax([*by_choice.values()], axis=0)
            for choice, values in by_choice.items():
                if (held := np.isfinite(values)).any():
                    tally = Tally.of([best[held] == choice, values[held], (highest - values)[held]], weights[held])
                    totals[choice] = totals[choice] + tally if choice in totals else tally
        self.complete = self.hands >= stored.plan.hands
        # Each choice, how often it is best, its mean value, and what always making it costs.
        self._estimates = [
            (choice, totals[choice].share(0), totals[choice].estimate(1), totals[choice].estimate(2))
            for choice in stored.plan.auction.choices or map(str, cards_in(PACK))
            if choice in totals
        ]

    @functools.cached_property
    def _rule(self) -> tuple[str, Estimate, Estimate, Exceptions] | None:
        """The cheapest call as a rule, how often it is best, its cost and its exceptions; None without facts."""
        if not (self.stored.plan.facts and self.stored.plan.auction.choices and self.hands):
            return None
        usual, best, _, cost = min(self._estimates, key=lambda row: row[-1].value)
        return usual, best, cost, exceptions_to(usual, self.stored)

    def exceptions(self) -> dict[str, object] | None:
        """The usual call and its exceptions as plain data; None unless this is a call with a kind of hand."""
        return self._rule and {"usual": self._rule[0], **exceptions_record(self._rule[-1])}

    def _shown(self, column: Sequence[Estimate]) -> Sequence[Rounded | Estimate]:
        """The figures of one column, ready to print. An earlier release's survey keeps the digits that it showed."""
        return column if self._predates_model_errors else rounded_alike(column)

    def _cells(self) -> list[list[str]]:
        """The rows of the table of choices."""
        formats = ("{:.1%}", "{:+z.2f}", *["{:.2f}"] * bool(self.stored.plan.facts))
        columns = (
            [figure(style, each) for each in self._shown(column)]
            for style, column in zip(formats, zip(*(row[1:] for row in self._estimates), strict=True), strict=False)
        )
        return [[label(row[0]), *cells] for row, *cells in zip(self._estimates, *columns, strict=True)]

    def _rule_in_words(self) -> Paragraph:
        if not self._rule:
            return []
        usual, best, cost, exceptions = self._rule
        return answer(usual, best, self._shown([cost])[0], exceptions, self.stored.plan.auction.contract)

    def answer(self) -> Screen:
        """The situation, the rule for a kind of hand, and the table of choices: all of the screen but its heading."""
        plan, facts = self.stored.plan, self.stored.plan.facts
        given = (
            [say("Given: {facts}.", facts="; ".join(map(str, facts))), how_common(self.stored.share)] if facts else []
        )
        headings = [say("choice"), say("best on"), say("mean points"), *[say("as a rule it costs")] * bool(facts)]
        return [
            [Lines([what_was_said(plan.auction, None), *assumed_lines(plan), *given])],
            self._rule_in_words(),
            [Grid(headings, self._cells())] if self._estimates else [],
        ]

    def screen(self) -> Screen:
        plan, seat = self.stored.plan, seat_name(decider(self.stored.plan.auction))
        unfinished = marked("Unfinished: {done:,} of {hands:,} hands are kept. Run the same survey again to go on.")
        found = say("{hands:,} hands for {seat}, in {folder}.", hands=self.hands, seat=seat, folder=self.stored.folder)
        warning = Lines([] if self.complete else [say(unfinished, done=self.hands, hands=plan.hands)], "warning")
        situation, *rest = self.answer()
        return [[warning, Lines([found], "bold"), *situation], *rest]

    def rows(self) -> list[dict[str, object]]:
        return [
            dict(zip(CHOICE_COLUMNS, (choice, *best, *value, *cost), strict=True))
            for choice, best, value, cost in self._estimates
        ]

    def command_result(self) -> CommandResult:
        """The summary as a screen, as JSON and as CSV."""
        plan, share = self.stored.plan, with_errors(share=self.stored.share)
        of_a_kind = {"given": list(map(str, plan.facts)), **share, "exceptions": self.exceptions()}
        record = {
            "folder": str(self.stored.folder),
            "after": str(plan.auction),
            "seat": SEATS[decider(plan.auction)],
            "rules": rules_record(plan.auction.rules),
            **players_record(plan),
            "seed": plan.settings.seed,
            "hands": self.hands,
            "complete": self.complete,
            "options": self.rows(),
            **(of_a_kind if plan.facts else {}),
        }
        return CommandResult(summaries_screen([self]), record, self.rows())


def assumed_lines(plan: SurveyPlan) -> list[str]:
    """The lines that say who sat where; none if the play model in the footer says it all."""
    players = plan.settings.players
    return [] if players.is_plain else who_was_assumed({seat_name(seat): each for seat, each in enumerate(players)})


def players_record(plan: SurveyPlan) -> dict[str, object]:
    """For JSON: the play model, and each seat's player unless that says it all."""
    players = plan.settings.players
    seated = {} if players.is_plain else {"players": dict(zip(SEATS, map(player_record, players), strict=True))}
    return {"play": plan.settings.play, **seated}


def run_lines(surveys: Sequence[StoredSurvey]) -> list[str]:
    """The footer: a line for each set of rules, players and effort among the surveys, and what ± means."""
    seeds: dict[tuple[Rules, str, str], set[int]] = {}
    for plan in (stored.plan for stored in surveys):
        run = plan.auction.rules, plan.players_text, effort(plan.settings)
        seeds.setdefault(run, set()).add(plan.settings.seed)
    lines = [run_line(*run, seed=", ".join(map(str, sorted(used)))) for run, used in seeds.items()]
    return [*lines, intervals_line(with_model_error=False)]


def summaries_screen(summaries: Sequence[SurveySummary]) -> Screen:
    footer = Lines(run_lines([summary.stored for summary in summaries]), "small")
    return [*(paragraph for summary in summaries for paragraph in summary.screen()), [footer]]
