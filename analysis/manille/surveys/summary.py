"""What a survey found in brief, added up a shard at a time."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from manille.display.figures import Rounded, rounded_alike
from manille.display.screen import CommandResult, Grid, Lines, Paragraph, Screen
from manille.display.situation import assumed_lines, circumstance_cells, given_lines, score_lines
from manille.display.words import intervals_line, percent, run_line, seat_name, what_was_said
from manille.engine.stats.estimate import Estimate, with_errors
from manille.engine.stats.tally import Tally
from manille.game.cards import PACK, SEATS, cards_in
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.search.settings import effort
from manille.storage.formats import rules_record
from manille.storage.players_file import seating_record
from manille.surveys.answers import Answer, answers_in, for_each
from manille.surveys.exceptions import Exceptions, exceptions_to
from manille.surveys.kind_wording import answer, exceptions_record, how_common
from manille.surveys.leads import best_list, list_text
from manille.surveys.plan import SurveyPlan, decider
from manille.surveys.shards import StoredSurvey
from manille.surveys.survey_data import Rows, SurveyData, first_rows, rows_by_shard
from manille.text.language import figure, marked, say

CHOICE_COLUMNS = ("choice", "best", "best_error", "value", "error", "cost", "cost_error")


class _Line(NamedTuple):
    """What a choice or an answer comes to, over the hands that have it."""

    best: Estimate  # the share of them on which it is best
    value: Estimate
    cost: Estimate  # of always making it
    held: float  # the share of all hands that have it


class _Sums:
    """The running sums of each of some choices or answers, by its number."""

    def __init__(self) -> None:
        self._tallies, self._weight = dict[int, Tally](), 0.0

    def add(self, rows: Rows, values: Array, is_best: Array) -> None:
        """Add some hands, with `values` and `is_best` as [number, hand]."""
        highest, self._weight = np.nanmax(rows.values, axis=0), self._weight + rows.weights.sum()
        for number, (own, bests) in enumerate(zip(values, is_best, strict=True)):
            if (held := np.isfinite(own)).any():
                tally = Tally.of([bests[held], own[held], (highest - own)[held]], rows.weights[held])
                self._tallies[number] = self._tallies[number] + tally if number in self._tallies else tally

    def lines(self) -> dict[int, _Line]:
        tallies = sorted(self._tallies.items())
        return {
            number: _Line(one.share(0), one.estimate(1), one.estimate(2), one.weight / self._weight)
            for number, one in tallies
        }


class SurveySummary:
    """For each choice in one survey, and each answer: on what share of the hands it is best, and its mean value."""

    def __init__(self, stored: StoredSurvey) -> None:
        self.stored, self.hands, self._answers = stored, 0, answers_in(stored.plan)
        of_choices, of_answers = _Sums(), _Sums()
        for rows in rows_by_shard(stored):
            self.hands += len(rows.hands)
            is_best = np.arange(len(rows.values))[:, None] == rows.best
            of_choices.add(rows, rows.values, is_best)
            values = for_each(self._answers, rows.hands, rows.values)
            # A lead is as good as the best if nothing tells the two cards apart.
            of_answers.add(rows, values, values == rows.values[rows.best, np.arange(len(rows.best))])
        self.complete = self.hands >= stored.plan.hands
        self._by_choice, self._by_answer = of_choices.lines(), of_answers.lines()

    @functools.cached_property
    def _predates_model_errors(self) -> bool:
        names = (table.column_names for table in self.stored.tables())
        return f"{self.stored.plan.choices[0]}_model_error" not in next(names, ())

    @functools.cached_property
    def _rule(self) -> tuple[Answer, _Line, Exceptions] | None:
        """The call that costs least as a rule, with its figures and exceptions; None unless this is a kind of hand."""
        plan = self.stored.plan
        if not (plan.facts and plan.auction.choices and self.hands):
            return None
        usual = min(self._by_answer, key=lambda number: self._by_answer[number].cost.value)
        exceptions = exceptions_to(usual, self._answers, first_rows(self.stored), plan)
        return self._answers[usual], self._by_answer[usual], exceptions

    def exceptions(self) -> dict[str, object] | None:
        """The usual call and its exceptions as plain data; None unless this is a call with a kind of hand."""
        return self._rule and {"usual": self._rule[0].name, **exceptions_record(self._rule[-1])}

    def _shown(self, column: Sequence[Estimate]) -> Sequence[Rounded | Estimate]:
        """The figures of one column, ready to print. An earlier release's survey keeps the digits that it showed."""
        return column if self._predates_model_errors else rounded_alike(column)

    def _grid(self) -> Grid:
        """The table of answers. Leads differ in the hands that have them, so only their costs can be compared."""
        plan, lines = self.stored.plan, self._by_answer.values()

        def column(style: str, figures: Iterable[Estimate]) -> list[str]:
            return [figure(style, each) for each in self._shown(list(figures))]

        columns = {say("choice"): [self._answers[number].words() for number in self._by_answer]}
        if plan.auction.choices:
            columns[say("best on")] = column("{:.1%}", (line.best for line in lines))
            columns[say("mean points")] = column("{:+z.2f}", (line.value for line in lines))
        else:
            columns[say("held by")] = [percent(line.held) for line in lines]
        if plan.facts or not plan.auction.choices:
            columns[say("as a rule it costs")] = column("{:.2f}", (line.cost for line in lines))
        return Grid(list(columns), list(map(list, zip(*columns.values(), strict=True))))

    def _rule_in_words(self) -> Paragraph:
        plan = self.stored.plan
        if self.hands and not plan.auction.choices:
            rows = first_rows(self.stored)
            leads = best_list([SurveyData(plan.auction, rows.hands, rows.weights, rows.values)])
            return [Lines([say("Lead the first that you hold: {leads}.", leads=list_text(leads))], "headline")]
        if not self._rule:
            return []
        usual, line, exceptions = self._rule
        return answer(usual, line.best, self._shown([line.cost])[0], exceptions, plan.auction.contract)

    def answer(self) -> Screen:
        """The situation, the rule for a kind of hand, and the table of choices: all of the screen but its heading."""
        plan, notes = self.stored.plan, rate_lines(self.stored)
        lines = [what_was_said(plan.auction, None), *score_lines(plan.question), *assumed_lines(plan.settings.players)]
        if plan.facts:
            lines += [*given_lines(plan.question), how_common(self.stored.share)]
        if plan.auction.choices and not all(each.call for each in self._answers):
            notes.insert(0, say("Of equally long suits, the one with the higher cards counts as the longer."))
        return [[Lines(lines)], self._rule_in_words(), [self._grid(), Lines(notes, "small")] if self.hands else []]

    def screen(self) -> Screen:
        plan, seat = self.stored.plan, seat_name(decider(self.stored.plan.auction))
        unfinished = marked("Unfinished: {done:,} of {hands:,} hands are kept. Run the same survey again to go on.")
        found = say("{hands:,} hands for {seat}, in {folder}.", hands=self.hands, seat=seat, folder=self.stored.folder)
        warning = Lines([] if self.complete else [say(unfinished, done=self.hands, hands=plan.hands)], "warning")
        situation, *rest = self.answer()
        return [[warning, Lines([found], "bold"), *situation], *rest]

    def rows(self) -> list[dict[str, object]]:
        """A row for each call or card."""
        plan = self.stored.plan
        numbers = map(plan.choices.index, plan.auction.choices or cards_in(PACK))
        return [_row(plan.choices[number], self._by_choice[number]) for number in numbers if number in self._by_choice]

    def answer_rows(self) -> list[dict[str, object]]:
        """A row for each answer."""
        return [
            _row(self._answers[number].name, line) | {"held": line.held} for number, line in self._by_answer.items()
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
            **({"score": plan.own_score} if plan.own_score else {}),
            "options": self.rows(),
            "answers": self.answer_rows(),
            **(of_a_kind if plan.facts else {}),
        }
        return CommandResult(summaries_screen([self]), record, self.rows())


def _row(name: str, line: _Line) -> dict[str, object]:
    return dict(zip(CHOICE_COLUMNS, (name, *line.best, *line.value, *line.cost), strict=True))


def rate_lines(stored: StoredSurvey) -> list[str]:
    """At a score, the line that says what the points stand for."""
    message = marked("At this score the figures are chances of the manche, told in points: one point is {worth:.2%}.")
    return [say(message, worth=stored.rate.point_worth)] if stored.rate else []


def assumed_cells(plan: SurveyPlan) -> dict[str, str]:
    """For a table's columns: the calls, the facts, the rules, the score and the players."""
    cells = circumstance_cells(plan.question, plan.settings.players)
    return {key: text for key, text in cells.items() if key not in ("hand", "played")}


def players_record(plan: SurveyPlan) -> dict[str, object]:
    """For JSON: the play model, and each seat's player unless that says it all."""
    players = plan.settings.players
    seated = {} if players.is_plain else {"players": seating_record(players)}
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
