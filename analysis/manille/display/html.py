"""Self-contained HTML pages."""

import base64
import io
import textwrap
from collections.abc import Iterable
from html import escape

from matplotlib.axes import Axes

from manille.display.charts import figure_of
from manille.text.language import say

_STYLE = """
body { max-width: 52rem; margin: 0 auto; padding: 1rem; font: 16px/1.45 system-ui, sans-serif; color: #222; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.2rem; margin: 2rem 0 .5rem; } h3 { font-size: 1rem; margin: 1.4rem 0 0; }
table { font-variant-numeric: tabular-nums; } li { margin: .3em 0; }
figure { margin: 1.2rem 0; } img { width: 100%; } figcaption { font-size: .85em; color: #555; }
.wide { overflow-x: auto; } .wide img { min-width: 34rem; max-width: 46rem; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 21rem), 1fr)); gap: 0 2rem; }
.charts figure { max-width: 27rem; }
@media (max-width: 30rem) { body { font-size: 14px; padding: .6rem; }
  td, th { font-size: 11px; padding-inline: .2em !important; white-space: normal !important; } }
"""
_PHONE_INCHES, _PHONE_LETTERS = 4.0, 34
SMALL_PRINT = "font-size:.85em;opacity:.7;margin-top:2rem"


def heading_html(level: int, words: str) -> str:
    return f"<h{level}>{escape(words)}</h{level}>"


def _image(ax: Axes, title: str) -> str:
    image = io.BytesIO()
    figure_of(ax).savefig(image, format="svg", metadata={"Date": None})
    return f'<img src="data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}" alt="{escape(title)}">'


def chart_html(ax: Axes, caption: str = "") -> str:
    """At its full width. On a phone it scrolls sideways, which keeps its text readable."""
    below = f"<figcaption>{escape(caption)}</figcaption>" if caption else ""
    return f'<figure><div class="wide" tabindex="0">{_image(ax, ax.get_title("left"))}</div>{below}</figure>'


def narrow_chart_html(ax: Axes, caption: str) -> str:
    """Drawn as wide as a phone, with its title as text above it."""
    title = ax.get_title("left")
    ax.set_title("", loc="left")
    ax.set_xlabel(textwrap.fill(ax.get_xlabel(), _PHONE_LETTERS))
    figure_of(ax).set_figwidth(_PHONE_INCHES)
    return f"<figure><b>{escape(title)}</b>{_image(ax, title)}<figcaption>{escape(caption)}</figcaption></figure>"


def charts_html(charts: Iterable[str]) -> str:
    """Narrow charts, side by side where there is room."""
    return f'<div class="charts">{"".join(charts)}</div>'


def document_html(title: str, parts: Iterable[str]) -> str:
    head = [
        f'<!doctype html><html lang="{say("en")}"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>",
    ]
    return "\n".join([*head, *parts, "</body></html>"]) + "\n"
