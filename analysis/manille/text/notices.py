"""Things that a user should hear of, though they stop nothing. Whoever called decides where they go."""

import contextlib
import contextvars
from collections.abc import Callable

from manille.text.context import set_for_block

_listener = contextvars.ContextVar[Callable[[str], None]]("listener", default=lambda text: None)


def notify(text: str) -> None:
    """Passes a notice to whoever is `listening`."""
    _listener.get()(text)


def listening(listener: Callable[[str], None]) -> contextlib.AbstractContextManager[None]:
    """Within the block, notices go to this function."""
    return set_for_block(_listener, listener)


def without_notices() -> contextlib.AbstractContextManager[None]:
    """Within the block, notices are dropped."""
    return listening(lambda text: None)
