"""Jinja templates. A feature keeps its own in `templates/`, and they are named `feature/file.html`."""

import functools
from collections.abc import Callable
from pathlib import Path

import jinja2
from markupsafe import Markup

from manille.display.fragments import grid_html, paragraph_html, text_html
from manille.display.words import label, seat_name
from manille.text.language import figure, say, terms, translated

_PACKAGE = Path(__file__).parents[1]


def _safe(fragment: Callable[..., str]) -> Callable[..., Markup]:
    """A fragment has already escaped the text that it was given."""
    return lambda *arguments: Markup(fragment(*arguments))


@functools.cache
def _environment() -> jinja2.Environment:
    loaders = {folder.parent.name: jinja2.FileSystemLoader(folder) for folder in _PACKAGE.glob("*/templates")}
    environment = jinja2.Environment(
        loader=jinja2.PrefixLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "say": say,
        "figure": figure,
        "translated": translated,
        "seat_name": seat_name,
        "label": label,
    }
    environment.filters |= {
        "terms": terms,
        "words": _safe(text_html),
        "grid": _safe(grid_html),
        "lines": _safe(paragraph_html),
    }
    return environment


def rendered(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)
