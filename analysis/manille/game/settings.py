"""How long and how an analysis runs, and the limits on that."""

import numbers
import os
from dataclasses import dataclass

from manille.game.errors import SettingError

DEFAULT_DEALS = 1_000_000
DEFAULT_SEED = 1
DEFAULT_PLAY = "club"
# One deal has no spread, hence no interval.
MIN_DEALS = 2
MAX_DEALS = 10_000_000_000
MAX_THREADS = 256
MAX_SEED = 2**64 - 1
MIN_PRECISION, MAX_PRECISION = 0.001, 100
PLAY_MODELS = ("random", "novice", "club")


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int. `1e6` is one."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        number: float = value  # type: ignore[assignment]
        if low <= number <= high and number == int(number):
            return int(number)
    raise SettingError(
        "{name} takes a whole number from {low:,} to {high:,}, not {value!r}.", name=name, low=low, high=high, value=value
    )


def check_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def check_threads(threads: object) -> int:
    """All the cores that this process may use, unless told otherwise."""
    if threads is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, MAX_THREADS)
    return whole_number("threads", threads, 1, MAX_THREADS)


def check_play(play: object) -> str:
    name = str(play).strip().lower()
    if name not in PLAY_MODELS:
        raise SettingError("'{play:.40}' is not a play model. The models are {models}.", play=name, models=", ".join(PLAY_MODELS))
    return name


@dataclass(frozen=True)
class Settings:
    play: str
    deals: int  # with a precision, the most that may be played
    precision: float | None
    seed: int
    threads: int


def read_settings(play: object, deals: object, precision: object, seed: object, threads: object) -> Settings:
    model = check_play(play)
    if precision is None:
        deals = DEFAULT_DEALS if deals is None else deals
    elif deals is not None:
        raise SettingError("Give a number of deals or a precision, not both.")
    elif isinstance(precision, int | float) and MIN_PRECISION <= precision <= MAX_PRECISION:
        deals = MAX_DEALS
    else:
        raise SettingError(
            "precision takes a number of points from {low} to {high}, not {value!r}.",
            low=MIN_PRECISION,
            high=MAX_PRECISION,
            value=precision,
        )
    count = whole_number("deals", deals, MIN_DEALS, MAX_DEALS)
    return Settings(model, count, precision, check_seed(seed), check_threads(threads))
