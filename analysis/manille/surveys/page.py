"""A strategy on one self-contained HTML page."""

from collections.abc import Sequence

from manille.display.html import picture_of, rendered
from manille.surveys.charts import plot_heat_map
from manille.surveys.crib_sheet import PrintedCrib
from manille.surveys.heat_map_tables import READING, share_line
from manille.surveys.heat_maps import HeatMap
from manille.text.language import say


def strategy_html(heat_maps: Sequence[HeatMap], sheet: PrintedCrib, footer: list[str]) -> str:
    charts = [(picture_of(plot_heat_map(each, None), narrow=False), share_line(each)) for each in heat_maps]
    return rendered("surveys/strategy.html", sheet=sheet, reading=say(READING), charts=charts, footer=footer)
