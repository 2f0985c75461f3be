"""Puts surveys on disk together with the studies that sum them up."""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from manille.arena.costs import bidding_costs
from manille.display.html import picture_of, rendered
from manille.display.screen import CommandResult, Lines
from manille.engine.arrays import hands_of
from manille.engine.stats.estimate import with_both_errors
from manille.game.cards import HAND_SIZE, NO_TRUMP, SEATS
from manille.game.play_models import DEFAULT_PLAY
from manille.game.rules import rules_name
from manille.search.settings import read_settings
from manille.storage.formats import rules_record
from manille.storage.rules_file import rules_line
from manille.surveys.crib import fit_crib
from manille.surveys.crib_sheet import PrintedCrib
from manille.surveys.heat_map_tables import READING, cell_rows, heat_map_paragraph, share_line
from manille.surveys.heat_maps import HeatMap, heat_maps
from manille.surveys.leads import lead_rules
from manille.surveys.shards import StoredSurvey
from manille.surveys.summary import assumed_lines, players_record, run_lines
from manille.surveys.survey_data import SurveyData, pooled
from manille.text.errors import NotationError, SettingError
from manille.text.language import say


def _frames_of(surveys: Sequence[StoredSurvey]) -> list[pd.DataFrame]:
    """Each survey's rows. Surveys of one decision with one seed draw the same hands, which count only once."""
    frames, seen = [], dict[object, set[object]]()
    for stored in surveys:
        plan, parts = stored.plan, [table.to_pandas() for table in stored.tables()]
        frame = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
        if len(frame):
            hands = list(frame["hand"] if plan.every_hand else zip(frame["hand"], frame["seed"], strict=True))
            earlier = seen.setdefault((plan.auction, plan.facts, plan.settings.players, stored.fit), set())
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
        frame = _with_model_errors(frame, plan.choices).assign(
            after=str(plan.auction), rules=rules_line(plan.auction.rules), players=plan.players_text
        )
        frames.append(frame.assign(given="; ".join(map(str, plan.facts)), fit=stored.fit or ""))
    table, assumed = pd.concat(frames, ignore_index=True), ["rules", "players", "given", "fit"]
    return table[["after", *table.columns.drop(["after", *assumed]), *assumed]]


def _refuse_unlike(surveys: Sequence[StoredSurvey]) -> None:
    """Refuse to pool surveys that differ in their rules, their players, their facts or their fitted models."""
    one, *others = surveys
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
        if one.plan.settings.players != other.plan.settings.players:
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
    """A survey's rows as arrays. Rows that lack a figure are refused."""
    auction = stored.plan.auction
    try:
        hands, figures = hands_of(frame["hand"]), frame[["weight", *stored.plan.choices]].to_numpy(float).T
        # A lead has a weight, and a figure for each card in the hand.
        if not (np.isfinite(figures).sum(axis=0) == 1 + len(auction.choices or range(HAND_SIZE))).all():
            raise ValueError
    except (KeyError, ValueError, TypeError, AttributeError):
        raise NotationError("The rows in {path} are not as a survey wrote them.", path=stored.folder) from None
    return SurveyData.of(auction, stored.chance, hands, figures[0], figures[1:])


class Strategy:
    """The hands of several compatible surveys, pooled by decision, from which heat maps and a crib sheet are made."""

    def __init__(self, surveys: Sequence[StoredSurvey]) -> None:
        _refuse_unlike(surveys)
        self._stored, self._plan = surveys, surveys[0].plan
        found = [_surveyed(*pair) for pair in zip(surveys, _frames_of(surveys), strict=True) if len(pair[1])]
        if not found:
            raise SettingError("{path} holds no hands yet. Run its survey again to go on.", path=surveys[0].folder)
        self._surveyed = pooled(found)
        self._calls = [survey for survey in self._surveyed if survey.auction.choices]
        # No-trump is rare, so few hands for its doubles are no cause for a warning.
        of_suits = [survey for survey in self._calls if survey.auction.contract != NO_TRUMP]
        self._fewest_hands = min(len(survey.hands) for survey in of_suits or self._surveyed)

    @functools.cached_property
    def heat_maps(self) -> list[HeatMap]:
        return heat_maps(self._surveyed)

    def sheet(self, deals: int, seed: int, threads: int | None) -> PrintedCrib:
        """Fit a crib sheet to the hands, and measure its costs on so many fresh deals among default players."""
        settings, crib = read_settings(DEFAULT_PLAY, deals, None, seed, threads), fit_crib(self._calls)
        *_, in_all = bidding_costs(self._plan.auction.rules, crib, range(len(SEATS)), settings)
        leads = lead_rules([survey for survey in self._surveyed if not survey.auction.choices], settings)
        return PrintedCrib(crib, self._plan, in_all.per_deal, settings, self._fewest_hands, leads)

    def _footer(self) -> list[str]:
        return [*assumed_lines(self._plan), *run_lines(self._stored)]

    def command_result(self, sheet: PrintedCrib, complete: bool) -> CommandResult:
        """The heat maps and the sheet as a screen, as JSON and as CSV."""
        crib, cells = [rule for rules in sheet.sections().values() for rule in rules], cell_rows(self.heat_maps)
        record = {"rules": rules_record(sheet.rules), **players_record(self._plan), "complete": complete, "crib": crib}
        record |= {"cost": sheet.cost.value, "cost_error": sheet.cost.error, "cost_play": sheet.trial.play}
        (title, *lines), footer = sheet.lines(), Lines([say(READING), *self._footer()], "small")
        screen = [*map(heat_map_paragraph, self.heat_maps), [Lines([title], "bold"), Lines(lines)], [footer]]
        return CommandResult(screen, record | {"cells": cells}, cells)

    def page(self, sheet: PrintedCrib) -> str:
        """The sheet and the heat maps as one self-contained HTML page."""
        from manille.surveys.charts import plot_heat_map

        charts = [(picture_of(plot_heat_map(each, None), narrow=False), share_line(each)) for each in self.heat_maps]
        return rendered("surveys/strategy.html", sheet=sheet, reading=READING, charts=charts, footer=self._footer())
