"""Things that a user should hear of, though they stop nothing. Whoever called decides where they go."""

import contextlib
import contextvars
from collections.abc import Callable, Iterator

_listener = contextvars.ContextVar[Callable[[str], None]]("listener", default=lambda text: None)


def notify(text: str) -> None:
    _listener.get()(text)


@contextlib.contextmanager
def listening(listener: Callable[[str], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
