"""How long and how an analysis runs, and the limits on that."""

import numbers
from dataclasses import dataclass

from manille.engine.stats.estimate import MIN_DEALS
from manille.game.play_models import is_fast, searches
from manille.game.players import DEFAULT_SEATING, Seating
from manille.notation.seating import seating_to_analyse
from manille.text.errors import SettingError
from manille.text.language import say
from manille.text.numbers import as_python, check_seed, check_threads, whole_number

DEFAULT_DEALS = 1_000_000
DEFAULT_SEED = 1
MAX_DEALS = 10_000_000_000
MAX_SAMPLE = 5_000_000
MIN_PRECISION, MAX_PRECISION = 0.001, 100
# About a minute's work on two cores. It is a count and not a time, so that a seed still fixes the digits.
_SOLVED_PLAY_OUTS = 72_000


def default_deals(play: str, play_outs_a_deal: int, if_fast: int) -> int:
    """How many deals a model plays unless told: `if_fast`, or a minute's worth. One who searches must be told."""
    if searches(play):
        raise SettingError(
            "{play} takes up to a second a play-out, so say how many deals to play: --deals 100, for one.", play=play
        )
    return if_fast if is_fast(play) else _SOLVED_PLAY_OUTS // play_outs_a_deal


@dataclass(frozen=True)
class Settings:
    """How a simulation is run: with which simulated players, for how long, from which seed, on how many threads."""

    players: Seating = DEFAULT_SEATING
    deals: int = MAX_DEALS  # with a precision, the most that may be played
    precision: float | None = None
    seed: int = DEFAULT_SEED
    threads: int = 1

    @property
    def play(self) -> str:
        """The table's play model or, where the seats differ, the slowest."""
        return self.players.slowest_play

    @property
    def is_quick(self) -> bool:
        """Whether kernels make every move: no seat has a slow play model, or bids by a user's function."""
        return is_fast(self.play) and not self.players.has_bidding_function


def read_settings(
    play: object, deals: object, precision: object, seed: object, threads: object, play_outs_a_deal: int = 1
) -> Settings:
    """Check a user's settings for one analysis. `play` is a `Seating`, or describes the player of all four seats."""
    players = play if isinstance(play, Seating) else seating_to_analyse(play)
    model = players.slowest_play
    if deals is not None and precision is not None:
        raise SettingError("Give a number of deals or a precision, not both.")
    points = None
    if precision is None or searches(model):
        deals = default_deals(model, play_outs_a_deal, DEFAULT_DEALS) if deals is None else deals
    elif isinstance(precision, numbers.Real) and MIN_PRECISION <= float(precision) <= MAX_PRECISION:
        deals, points = MAX_DEALS, as_python(precision)
    else:
        raise SettingError(
            "precision takes a number of points from {low} to {high}, not {value!r}.",
            low=MIN_PRECISION,
            high=MAX_PRECISION,
            value=precision,
        )
    count = whole_number("deals", deals, MIN_DEALS, MAX_DEALS)
    return Settings(players, count, points, check_seed(seed), check_threads(threads))


def settings_for_each(
    play: object, deals: object, precision: object, seed: object, threads: object, usual_precision: float
) -> Settings:
    """Check the settings for a job of many analyses, each played to a precision unless told otherwise."""
    players = play if isinstance(play, Seating) else seating_to_analyse(play)
    if deals is None and precision is None:
        if not is_fast(model := players.slowest_play):
            raise SettingError(
                "{play} is slow, so say how many deals to play for each hand: --deals 100, for one.", play=model
            )
        precision = usual_precision
    return read_settings(players, deals, precision, seed, threads)


def effort(settings: Settings) -> str:
    """The precision or the number of deals that each of many hands was given, in words."""
    if settings.precision:
        return say("each value within ±{precision:g}", precision=settings.precision)
    return say("{deals:,} deals a hand", deals=settings.deals)
