"""What every public function owes its caller: his language, his `progress` and his `stop`."""

import functools
import inspect
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, ParamSpec, TypeVar, cast

from manille.display.html import screen_html
from manille.display.progress import bar, shown
from manille.display.screen import Screen
from manille.engine.watch import Report, watcher
from manille.text.errors import ManilleError
from manille.text.language import ENGLISH, current_language, speaking
from manille.text.reading import check_language

if TYPE_CHECKING:
    import pandas as pd

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

Progress = Report | None
Stop = threading.Event | None


class LocalisedResult:
    """A result that goes on in the language that it was asked in, and prints nothing if it was asked quietly."""

    _lang, _quiet = ENGLISH, False

    def __init__(self) -> None:
        self._lang = current_language()
        self._quiet = watcher().open_task not in (None, bar)


def frame_of(rows: Iterable[object], columns: Sequence[str] | None = None, index: str | None = None) -> "pd.DataFrame":
    """Rows as a DataFrame. pandas is imported only now, since that takes longer than most answers."""
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=list(columns) if columns else None)
    return frame.set_index(index) if index else frame


def public(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Decorate a public function, so that its `lang=`, `progress=` and `stop=` hold while it runs."""
    takes_lang = "lang" in inspect.signature(function).parameters

    @functools.wraps(function)
    def answering(*arguments: Arguments.args, **options: Arguments.kwargs) -> Returned:
        lang, progress = ENGLISH if takes_lang else current_language(), None
        if arguments and isinstance(answer := arguments[0], LocalisedResult):
            lang = answer._lang
            progress = (lambda share: None) if answer._quiet and watcher().open_task is None else None
        lang = check_language(options.get("lang", lang))
        try:
            with (
                speaking(lang),
                shown(cast(Progress, options.get("progress", progress)), cast(Stop, options.get("stop"))),
            ):
                return function(*arguments, **options)
        except ManilleError as error:
            error.lang = lang
            raise

    return answering


class DrawnResult(LocalisedResult):
    """A result that prints as its command's screen, and draws the same screen in Jupyter."""

    def _screen(self) -> Screen:
        raise NotImplementedError

    @public
    def __repr__(self) -> str:
        from manille.display.terminal import screen_text

        return screen_text(self._screen())

    @public
    def _repr_html_(self) -> str:
        return screen_html(self._screen())
