"""Pages come from Jinja templates. A feature keeps its own in `templates/`, named `feature/file.html`."""

from __future__ import annotations

import base64
import functools
import io
import re
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from manille.display import words
from manille.display.screen import Drawn, Screen
from manille.game.cards import cards_in
from manille.text.language import say, terms, translated

if TYPE_CHECKING:
    import jinja2
    from matplotlib.axes import Axes

_PACKAGE = Path(__file__).parents[1]
_PHONE_INCHES, _PHONE_LETTERS = 4.0, 34
_RED_SUITS, _RED = "♥♦", "var(--red,#c8321e)"
# An estimate's ±, or the range that stands in its place.
_INTERVAL = re.compile(r" ±\u00a0\d+(?:[.,]\d+)*| \(0–[\d.,]+\)")


def _words(text: object) -> str:
    """Text for a page, with its red suits in red, and each interval in one piece that a page can hide."""
    from markupsafe import Markup, escape

    marked_up = _INTERVAL.sub(r'<span class="interval">\g<0></span>', str(escape(text)).replace("± ", "±\u00a0"))
    for symbol in _RED_SUITS:
        marked_up = marked_up.replace(symbol, f'<span style="color:{_RED}">{symbol}</span>')
    return Markup(marked_up)


@functools.cache
def _jinja_environment() -> jinja2.Environment:
    import jinja2

    loaders = {folder.parent.name: jinja2.FileSystemLoader(folder) for folder in _PACKAGE.glob("*/templates")}
    environment = jinja2.Environment(
        loader=jinja2.PrefixLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"say": say, "translated": translated, "table_words": words}
    environment.globals |= {"seat_name": words.seat_name, "label": words.label, "cards_in": cards_in}
    environment.filters |= {"words": _words, "terms": terms}
    # Every template has these macros as filters.
    parts = environment.get_template("display/parts.html").module
    environment.filters |= {name: getattr(parts, name) for name in ("lines", "grid", "chart")}
    return environment


def rendered(template: str, /, **values: object) -> str:
    """The HTML of a template, such as `web/table.html`, filled with these values."""
    return _jinja_environment().get_template(template).render(values)


def screen_html(screen: Screen) -> str:
    """A screen for Jupyter, with the style of its drawings if it has any."""
    has_drawings = any(isinstance(block, Drawn) for paragraph in screen for block in paragraph)
    return rendered("display/drawing_style.html") * has_drawings + rendered("display/screen.html", screen=screen)


class Picture(NamedTuple):
    """A chart as an image that a page can hold within itself."""

    title: str
    address: str
    is_narrow: bool


def picture_of(ax: Axes, *, narrow: bool = True) -> Picture:
    """A chart as an embedded SVG. A `narrow` one is as wide as a phone, and leaves its title to the page."""
    from manille.display.charts import figure_of

    drawing, title, image = figure_of(ax), str(ax.get_label()), io.BytesIO()
    if narrow:
        ax.set_title("", loc="left")
        ax.set_xlabel(textwrap.fill(ax.get_xlabel(), _PHONE_LETTERS))
        drawing.set_figwidth(_PHONE_INCHES)
        # Laid out here, since `savefig` would draw the whole chart an extra time for that.
        if layout := drawing.get_layout_engine():
            layout.execute(drawing)
            drawing.set_layout_engine(None)
    drawing.savefig(image, format="svg", metadata={"Date": None})
    return Picture(title, f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}", narrow)
