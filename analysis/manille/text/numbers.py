"""Checking the numbers that users give, and putting a wait into words."""

import functools
import numbers
import re
from decimal import Decimal
from typing import Any

from manille.text.errors import SettingError
from manille.text.language import current_language, marked, number_signs, say

MAX_THREADS = 256


def as_python(value: Any) -> Any:
    """A numpy scalar or array as Python's own, and anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def read_number(text: str) -> Decimal | None:
    """The number in a text, or None. Thousands are grouped as the language prints them; any other comma is a point."""
    sign, point = (each.translate(number_signs(current_language())) for each in ",.")
    between = r"\s" if sign.isspace() else rf"[\s{sign}]"
    if grouped := re.match(rf"[-+−]?[1-9][0-9]{{0,2}}({between}[0-9]{{3}})+(?=[{point}]|$)", text := text.strip()):
        text = re.sub(between, "", grouped[0]) + text[grouped.end() :]
    try:
        number = Decimal(text.replace(",", ".").replace("−", "-"))
    except ArithmeticError:
        return None
    return number if number.is_finite() else None


def _is_between(value: Any, low: float, high: float) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and bool(low <= value <= high)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """The value as an int, which is refused unless it is whole, as `1e6` is, and lies from `low` to `high`."""
    if _is_between(value := as_python(value), low, high) and value == int(value):
        return int(value)
    raise SettingError(
        "{name} takes a whole number from {low:,} to {high:,}, not {value!r}.",
        name=name,
        low=low,
        high=high,
        value=value,
    )


def number_between(name: str, value: Any, low: float, high: float) -> float:
    """The value as a float, which is refused unless it lies from `low` to `high`."""
    if _is_between(value := as_python(value), low, high):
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


@functools.cache
def _cores() -> int:
    """The cores that this process may use, within any quota that a container sets."""
    # A command that is told its threads is spared the time that this takes to import.
    from loky import cpu_count

    return int(cpu_count())


def check_threads(threads: object) -> int:
    """The number of threads that was asked for; or for None, all the cores that this process may use."""
    return min(_cores(), MAX_THREADS) if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
