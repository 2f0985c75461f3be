"""Puts surveys on disk together with the studies that sum them up."""

import functools
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from manille.arena.costs import bidding_costs
from manille.arena.endings import Ending, endings_at
from manille.display.html import picture_of, rendered
from manille.display.screen import CommandResult, Lines, Screen
from manille.display.situation import assumed_lines, caption, circumstances
from manille.display.words import intervals_line
from manille.engine.stats.estimate import with_both_errors
from manille.game.cards import NO_TRUMP, SEATS
from manille.game.players import Seating
from manille.game.rules import rules_name
from manille.game.standing import Pair
from manille.models.fitted import models_for
from manille.search.settings import Settings, read_settings
from manille.storage.formats import rules_record
from manille.surveys import booklet
from manille.surveys.crib import PointCountBidder, fit_crib
from manille.surveys.crib_sheet import PrintedCrib
from manille.surveys.heat_map_tables import READING, cell_rows, heat_map_paragraph, share_line
from manille.surveys.heat_maps import HeatMap, decision_of, heat_maps
from manille.surveys.leads import lead_rules
from manille.surveys.plan import SurveyPlan, decider
from manille.surveys.score_shifts import shifted_sheets
from manille.surveys.shards import StoredSurvey
from manille.surveys.summary import assumed_cells, players_record, rate_lines, run_lines
from manille.surveys.survey_data import Rows, SurveyData, pooled
from manille.text.errors import SettingError
from manille.text.language import say

# One block of deals needs no fitted proposal, which for four hidden hands takes a second.
_DEALS_FOR_ENDINGS, _DEALS_FOR_TELLS = 500_000, 3840


def _frames_of(surveys: Sequence[StoredSurvey]) -> list[pd.DataFrame]:
    """Each survey's rows. Surveys of one decision with one seed draw the same hands, which count only once."""
    frames, seen = [], dict[object, set[object]]()
    for stored in surveys:
        plan, parts = stored.plan, [table.to_pandas() for table in stored.tables()]
        frame = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
        if len(frame):
            hands = list(frame["hand"] if plan.every_hand else zip(frame["hand"], frame["seed"], strict=True))
            earlier = seen.setdefault((plan.question, plan.settings.players, plan.focused, stored.fit), set())
            frame = frame[[hand not in earlier for hand in hands]]
            earlier.update(hands)
        frames.append(frame)
    return frames


def _with_model_errors(frame: pd.DataFrame, choices: Sequence[str]) -> pd.DataFrame:
    """The rows with each choice's model error beside its error. It is 0 in those of releases that measured none."""
    figures = list(with_both_errors(**dict.fromkeys(choices)))
    frame = frame.reindex(columns=[*frame.columns.difference(figures, sort=False), *figures])
    return frame.fillna({f"{choice}_model_error": 0 * frame[f"{choice}_error"] for choice in choices})


def stacked(surveys: Sequence[StoredSurvey]) -> pd.DataFrame:
    """The surveys' rows as one table, with columns that say what each row's survey assumed."""
    frames = []
    for stored, frame in zip(surveys, _frames_of(surveys), strict=True):
        plan = stored.plan
        frames.append(_with_model_errors(frame, plan.figures).assign(**assumed_cells(plan), fit=stored.fit or ""))
    table, assumed = pd.concat(frames, ignore_index=True), ["rules", "score", "players", "given", "fit"]
    return table[["after", *table.columns.drop(["after", *assumed]), *assumed]]


def _own_view(plan: SurveyPlan) -> Seating:
    """A survey's players, starting from the one who decides."""
    return plan.settings.players.turned_to(decider(plan.auction))


def refuse_unlike(surveys: Sequence[StoredSurvey]) -> None:
    """Refuse to pool surveys that differ in their rules, their score, their players, their facts or their models.

    The score and the players may be the same seat by seat, or as each survey's own player sees them.
    """
    one, *others = surveys
    scores_differ = any(other.plan.standing != one.plan.standing for other in others)
    seatings_differ = any(other.plan.settings.players != one.plan.settings.players for other in others)
    for other in others:
        paths = {"path": one.folder, "other": other.folder}
        if one.plan.auction.rules != other.plan.auction.rules:
            raise SettingError(
                "A strategy is for one set of rules, but {path} has {rules} and {other} has {others}. "
                "Name the folders to use.",
                rules=rules_name(one.plan.auction.rules),
                others=rules_name(other.plan.auction.rules),
                **paths,
            )
        if scores_differ and one.plan.own_score != other.plan.own_score:
            raise SettingError("{path} and {other} are for different scores. Name the folders to use.", **paths)
        if seatings_differ and _own_view(one.plan) != _own_view(other.plan):
            raise SettingError(
                "A strategy is for one play model and one seating, but {path} has {players} and {other} has {others}. "
                "Name the folders to use.",
                players=one.plan.players_text,
                others=other.plan.players_text,
                **paths,
            )
        if one.plan.facts != other.plan.facts:
            raise SettingError(
                "{path} and {other} are about different kinds of hand. Name the folders to use.", **paths
            )
        if one.fit != other.fit:
            raise SettingError(
                "The simulated players were fitted again between {path} and {other}. Name the folders to use.", **paths
            )


def _surveyed(stored: StoredSurvey, frame: pd.DataFrame) -> SurveyData:
    rows = Rows.of(stored, frame)
    return SurveyData.of(stored.plan.auction, stored.chance, rows.hands, rows.weights, rows.values)


class Strategy:
    """The hands of compatible surveys, pooled by decision, and the heat maps, sheet and booklet that they make."""

    def __init__(self, surveys: Sequence[StoredSurvey]) -> None:
        self._stored, self._plan = surveys, surveys[0].plan
        found = [_surveyed(*pair) for pair in zip(surveys, _frames_of(surveys), strict=True) if len(pair[1])]
        if not found:
            raise SettingError("{path} holds no hands yet. Run its survey again to go on.", path=surveys[0].folder)
        self._surveyed = pooled(found)
        self._calls = [survey for survey in self._surveyed if survey.auction.choices]
        # The table when the sheet's own side deals, and when it defends.
        plans = sorted((stored.plan for stored in surveys), key=lambda plan: decider(plan.auction))
        dealing, defending = (
            next((plan for plan in plans if decider(plan.auction) % 2 == side), self._plan).table for side in range(2)
        )
        self._by_side = dealing, defending

    @functools.cached_property
    def heat_maps(self) -> list[HeatMap]:
        return heat_maps(self._surveyed)

    def _plan_of(self, heat_map: HeatMap) -> SurveyPlan:
        return next(stored.plan for stored in self._stored if decision_of(stored.plan.auction) == heat_map.decision)

    def caption(self, heat_map: HeatMap) -> str:
        """What a heat map is of, but for the calls, which its title gives."""
        plan = self._plan_of(heat_map)
        return caption(circumstances(plan.question, plan.settings.players, without="after"))

    def cell_rows(self) -> list[dict[str, object]]:
        """A row for each cell of each heat map, with what its surveys assumed."""
        return [
            row | {key: text for key, text in assumed_cells(self._plan_of(heat_map)).items() if key != "after"}
            for heat_map in self.heat_maps
            for row in cell_rows(heat_map)
        ]

    def _fewest_hands(self) -> int | None:
        """The fewest hands at any decision; None where they were shared out by need."""
        # No-trump is rare, so few hands for its doubles are no cause for a warning.
        of_suits = [survey for survey in self._calls if survey.auction.contract != NO_TRUMP]
        return None if self._plan.focused else min(len(survey.hands) for survey in of_suits or self._surveyed)

    def sheet(self, deals: int, seed: int, threads: int | None) -> PrintedCrib:
        """Fit a crib sheet to the hands, and measure its costs on so many fresh deals at their table."""
        players = self._plan.settings.players.with_fast_play()
        settings, crib = read_settings(players, deals, None, seed, threads), fit_crib(self._calls)
        *_, in_all = bidding_costs(self._by_side, (crib, crib), range(len(SEATS)), settings)
        leads = lead_rules([survey for survey in self._surveyed if not survey.auction.choices], self._by_side, settings)
        return PrintedCrib(crib, self._by_side, in_all.per_deal, settings, self._fewest_hands(), leads)

    def shifted(self, crib: PointCountBidder) -> dict[Pair, PointCountBidder]:
        """The sheet with its thresholds moved to each of a few scores."""
        standings = [table.question.standing for table in self._by_side]
        return shifted_sheets(
            crib, self._calls, standings, models_for(self._plan.auction.rules, self._plan.settings.threads)
        )

    def _settings(self, deals: int) -> Settings:
        return replace(self._plan.settings, deals=deals, precision=None)

    @functools.cached_property
    def endings(self) -> list[Ending]:
        """How the auction goes when the sheet's own side deals."""
        return endings_at(self._by_side[0], self._settings(_DEALS_FOR_ENDINGS))

    def _footer(self) -> list[str]:
        is_one_table = self._by_side[0].players == self._by_side[1].players
        return [
            *(assumed_lines(self._plan.settings.players) if is_one_table else []),
            *rate_lines(self._stored[0]),
            *run_lines(self._stored),
        ]

    def _record(self, sheet: PrintedCrib, complete: bool) -> dict[str, object]:
        crib = [rule for rules in sheet.sections().values() for rule in rules]
        record = {"rules": rules_record(sheet.rules), **players_record(self._plan), "complete": complete, "crib": crib}
        record |= {"score": self._plan.own_score} if self._plan.own_score else {}
        record |= {"cost": sheet.cost.value, "cost_error": sheet.cost.error, "cost_play": sheet.trial.play}
        return record | {"cells": self.cell_rows()}

    def chart_result(self, sheet: PrintedCrib, complete: bool) -> CommandResult:
        """The heat maps and the sheet as a screen, as JSON and as CSV."""
        (title, *lines), footer = sheet.lines(), Lines([say(READING), *self._footer()], "small")
        screen = [*map(heat_map_paragraph, self.heat_maps), [Lines([title], "bold"), Lines(lines)], [footer]]
        return CommandResult(screen, self._record(sheet, complete), self.cell_rows())

    def strategy_result(self, sheet: PrintedCrib) -> CommandResult:
        """The sheet and how the auction goes as a screen; as JSON with the heat maps' cells, and as CSV those alone."""
        title, *lines = sheet.lines()
        heading = Lines([say("How the auction goes") + self._occasions()[0]], "bold")
        folder = say("The hands are kept in {folder}.", folder=self._stored[0].folder.parent)
        screen: Screen = [
            [Lines([title], "headline"), Lines(lines)],
            [heading, booklet.endings_grid(self.endings)],
            [Lines([folder, intervals_line(with_model_error=False)], "small")],
        ]
        record = self._record(sheet, True) | {"auction": booklet.ending_rows(self.endings)}
        return CommandResult(screen, record, self.cell_rows())

    def _occasions(self) -> list[str]:
        """The words that end a heading for each table of the sheet: when we deal and when they do, if those differ."""
        return [""] if self._by_side[0] == self._by_side[1] else [say(" when we deal"), say(" when they deal")]

    def _chapters(self, sheet: PrintedCrib) -> dict[str, object]:
        """What a booklet has between its sheet and its heat maps."""
        tables = dict(zip(self._occasions(), self._by_side, strict=False))
        endings = (
            self.endings,
            *(endings_at(table, self._settings(_DEALS_FOR_ENDINGS)) for table in [*tables.values()][1:]),
        )
        return {
            "shifts": booklet.shifts_grid(sheet.crib, self.shifted(sheet.crib), self._by_side[0].question.auction),
            "endings": dict(zip(tables, map(booklet.endings_grid, endings), strict=True)),
            "tells": {
                when: list(booklet.what_each_call_tells(table, self._settings(_DEALS_FOR_TELLS)))
                for when, table in tables.items()
            },
        }

    def page(self, sheet: PrintedCrib) -> str:
        """The sheet and the heat maps as one self-contained HTML page. With rules for the auction, it is a booklet."""
        from manille.display.charts import off_screen
        from manille.surveys.charts import plot_heat_map

        with off_screen():
            drawn = [plot_heat_map(each, self.caption(each), None) for each in self.heat_maps]
        charts = [
            (picture_of(ax, narrow=False), share_line(each)) for ax, each in zip(drawn, self.heat_maps, strict=True)
        ]
        chapters = self._chapters(sheet) if self._calls and not self._plan.facts else None
        return rendered(
            "surveys/strategy.html",
            sheet=sheet,
            chapters=chapters,
            reading=READING,
            charts=charts,
            small_print=self._footer(),
        )
