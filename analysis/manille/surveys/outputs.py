"""What the commands `survey` and `chart` print and draw."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from manille.display.terminal import Output
from manille.storage.formats import rules_record
from manille.surveys.api import CribSheet, Survey
from manille.surveys.heat_map_tables import cell_rows, show_strategy
from manille.surveys.summary import SurveySummary, run_lines, show_summaries

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def survey_output(survey: Survey) -> Output:
    (summary,) = map(SurveySummary.of, survey._surveys)
    return Output(functools.partial(show_summaries, [summary]), summary.record(), summary.rows())


def strategy_output(survey: Survey, crib_sheet: CribSheet) -> Output:
    heat_maps, sheet = survey._strategy.heat_maps, crib_sheet._sheet
    rules = [rule for of_section in sheet.sections().values() for rule in of_section]
    record: dict[str, object] = {"rules": rules_record(sheet.rules), "complete": survey.complete, "crib": rules}
    record |= {"cost": crib_sheet.cost, "cost_error": crib_sheet.error, "cells": (cells := cell_rows(heat_maps))}
    return Output(functools.partial(show_strategy, heat_maps, sheet.lines(), run_lines(survey._surveys)), record, cells)


def plot_strategy(survey: Survey) -> Axes:
    from manille.surveys.charts import plot_heat_maps

    return plot_heat_maps(survey._strategy.heat_maps)
