"""Self-contained HTML pages."""

import base64
import io
from collections.abc import Iterable
from html import escape

from matplotlib.axes import Axes

from manille.display.charts import figure_of
from manille.text.language import say

_STYLE = """
body { max-width: 46rem; margin: 0 auto; padding: 1rem; font: 16px/1.45 system-ui, sans-serif; color: #222; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.2rem; margin: 2rem 0 .5rem; } h3 { font-size: 1rem; margin: 1.4rem 0 0; }
table { font-variant-numeric: tabular-nums; } li { margin: .3em 0; }
figure { margin: 1.6rem 0; } img { width: 100%; } figcaption { font-size: .85em; opacity: .7; text-align: center; }
@media (max-width: 30rem) { body { font-size: 14px; }
  td, th { font-size: 11px; padding-inline: .3em !important; white-space: normal !important; } }
"""
SMALL_PRINT = "font-size:.85em;opacity:.7;margin-top:2rem"


def heading_html(level: int, words: str) -> str:
    return f"<h{level}>{escape(words)}</h{level}>"


def chart_html(ax: Axes, caption: str = "") -> str:
    image = io.BytesIO()
    figure_of(ax).savefig(image, format="svg", metadata={"Date": None})
    source = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
    below = f"<figcaption>{escape(caption)}</figcaption>" if caption else ""
    return f'<figure><img src="{source}" alt="{escape(ax.get_title("left"))}">{below}</figure>'


def document_html(title: str, parts: Iterable[str]) -> str:
    head = [
        f'<!doctype html><html lang="{say("en")}"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>",
    ]
    return "\n".join([*head, *parts, "</body></html>"]) + "\n"
