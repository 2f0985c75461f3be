"""A strategy on one self-contained HTML page."""

from collections.abc import Sequence
from html import escape

from manille.display.fragments import paragraph_html
from manille.display.html import SMALL_PRINT, chart_html, document_html, heading_html
from manille.surveys.charts import plot_heat_map
from manille.surveys.crib_sheet import PrintedCrib
from manille.surveys.heat_map_tables import READING, share_line
from manille.surveys.heat_maps import HeatMap
from manille.text.language import say


def strategy_html(heat_maps: Sequence[HeatMap], sheet: PrintedCrib, footer: list[str]) -> str:
    title = say("A strategy for manille")
    parts = [heading_html(1, title), heading_html(2, sheet.title)]
    for heading, rules in sheet.numbered().items():
        items = "".join(f'<li value="{number}">{escape(rule)}</li>' for number, rule in rules)
        parts += [heading_html(3, heading), f"<ol>{items}</ol>"]
    parts += [paragraph_html([sheet.verdict], "font-weight:600"), paragraph_html(sheet.small_print, "font-size:.85em")]
    parts += [heading_html(2, say("In charts")), paragraph_html([say(READING)])]
    parts += [chart_html(plot_heat_map(heat_map, None), share_line(heat_map)) for heat_map in heat_maps]
    return document_html(title, [*parts, paragraph_html(footer, SMALL_PRINT)])
