"""Trying a way of bidding against the built-in one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from manille.advice.settings import DEFAULT_SEED, MAX_DEALS, read_settings
from manille.display.caller import Progress, Stop, public
from manille.engine.estimate import MIN_DEALS
from manille.game.cards import SEATS, SOUTH
from manille.game.rules import DEFAULT_PRESET
from manille.game.styles import OPTIMAL, Style, check_style, read_seats
from manille.models.registry import DEFAULT_PLAY
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import SettingError
from manille.text.numbers import whole_number

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_MATCHES = 20_000
ARENA_DEALS = 100_000


@dataclass(frozen=True)
class MatchRecord:
    """The share of the matches that the first style won, and the half-width of its 95% interval."""

    won: float
    error: float
    matches: int
    complete: bool

    @property
    def interval(self) -> tuple[float, float]:
        """Its two ends, within 0 and 1."""
        return max(self.won - self.error, 0.0), min(self.won + self.error, 1.0)


@public
def play_matches(
    first: Style,
    second: Style = OPTIMAL,
    *,
    matches: int = DEFAULT_MATCHES,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    progress: Progress = None,
    stop: Stop = None,
) -> MatchRecord:
    """Whole matches between two sides' styles, in pairs that get the same cards with the sides swapped."""
    first, second, chosen = check_style(first), check_style(second), read_rules(rules)
    pairs = -(-whole_number("matches", matches, 2 * MIN_DEALS, MAX_DEALS) // 2)
    settings = read_settings(DEFAULT_PLAY, pairs, None, seed, threads)
    from manille.arena import running

    record = running.play_matches(chosen, first, second, settings)
    return MatchRecord(*record.won, record.matches, record.complete)


@public
def bidding_cost(
    style: Style,
    *,
    seats: str | Iterable[str] = SEATS,
    deals: int = 100_000,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    progress: Progress = None,
    stop: Stop = None,
) -> pd.DataFrame:
    """The points a deal that a style loses against the built-in bidder over duplicate deals, by decision.

    A row gives how often the decision was `met`, the share of those at which the style `differs`, and its
    `cost` with the `error`. The last row, `all`, adds them up. With seats on both sides, the style declares
    once and defends once on each deal, and the cost is the mean of the two.
    """
    style, chosen = check_style(style), read_rules(rules)
    styled = {seat for word in ([seats] if isinstance(seats, str) else seats) for seat in read_seats(word, SOUTH)}
    if not styled:
        raise SettingError("Name at least one seat to bid in this style.")
    settings = read_settings(DEFAULT_PLAY, deals, None, seed, threads)
    from manille.arena import running

    return running.costs_frame(chosen, style, styled, settings)
