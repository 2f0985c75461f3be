"""What the commands `survey` and `chart` print and draw."""

from __future__ import annotations

from typing import TYPE_CHECKING

from manille.display.screen import CommandResult, Lines
from manille.storage.formats import rules_record
from manille.surveys.api import CribSheet, Survey
from manille.surveys.heat_map_tables import READING, cell_rows, heat_map_paragraph
from manille.surveys.summary import SurveySummary, run_lines, summaries_screen
from manille.text.language import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def survey_result(survey: Survey) -> CommandResult:
    (summary,) = map(SurveySummary.of, survey._surveys)
    return CommandResult(summaries_screen([summary]), summary.record(), summary.rows())


def strategy_result(survey: Survey, crib_sheet: CribSheet) -> CommandResult:
    heat_maps, sheet = survey._strategy.heat_maps, crib_sheet._sheet
    rules = [rule for of_section in sheet.sections().values() for rule in of_section]
    record: dict[str, object] = {"rules": rules_record(sheet.rules), "complete": survey.complete, "crib": rules}
    record |= {"cost": crib_sheet.cost, "cost_error": crib_sheet.error, "cells": (cells := cell_rows(heat_maps))}
    (title, *crib), footer = sheet.lines(), Lines([say(READING), *run_lines(survey._surveys)], "small")
    screen = [*map(heat_map_paragraph, heat_maps), [Lines([title], "bold"), Lines(crib)], [footer]]
    return CommandResult(screen, record, cells)


def plot_strategy(survey: Survey) -> Axes:
    from manille.surveys.charts import plot_heat_maps

    return plot_heat_maps(survey._strategy.heat_maps)
