"""Checking the numbers that users give, and putting a wait into words."""

import numbers
import os
from typing import Any

from manille.text.errors import SettingError
from manille.text.language import marked, say

MAX_THREADS = 256


def as_python(value: Any) -> Any:
    """A numpy scalar or array as Python's own, and anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int. `1e6` is one."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        number: float = value  # type: ignore[assignment]
        if low <= number <= high and number == int(number):
            return int(number)
    raise SettingError(
        "{name} takes a whole number from {low:,} to {high:,}, not {value!r}.",
        name=name,
        low=low,
        high=high,
        value=value,
    )


def number_between(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and low <= float(value) <= high:
        return float(value)
    raise SettingError(
        "{name} takes a number from {low} to {high}, not {value!r}.", name=name, low=low, high=high, value=value
    )


_WAITS = (marked("{count:,} hours"), 3600), (marked("{count:,} minutes"), 60), (marked("{count:,} seconds"), 1)


def duration(seconds: float) -> str:
    """A rough wait, in words."""
    unit, length = next(((unit, length) for unit, length in _WAITS if seconds > 2 * length), _WAITS[-1])
    return say(unit, count=max(round(seconds / length), 2))


MAX_SEED = 2**64 - 1


def check_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def check_threads(threads: object) -> int:
    """All the cores that this process may use, unless told otherwise."""
    if threads is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, MAX_THREADS)
    return whole_number("threads", threads, 1, MAX_THREADS)
