"""Settings that hold for one call, in whichever threads work for it."""

import contextlib
import contextvars
from collections.abc import Iterator
from typing import TypeVar

Value = TypeVar("Value")


@contextlib.contextmanager
def set_for_block(variable: contextvars.ContextVar[Value], value: Value) -> Iterator[None]:
    """Gives a context variable this value within the block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
