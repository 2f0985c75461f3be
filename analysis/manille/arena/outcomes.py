"""What the arena's contests come to, and how the command shows it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from manille.display.caller import public
from manille.display.screen import CommandResult, Lines
from manille.display.words import deals_text, partial_result, player_title, run_line
from manille.engine.stats.estimate import Estimate
from manille.game.rules import Rules, total_points
from manille.storage.formats import rules_record
from manille.text.language import figure, say

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Duel:
    """What one player gains over another on duplicate deals. An error is half a 95% interval.

    The `margin` is the mean of his gains when `declaring` and when `defending`. `differed` is the share of the deals
    in which a side played some card that the other player would not have. `bidding` says how the deals were bid,
    and `unit` what the margin then counts.
    """

    margin: float
    error: float
    declaring: float
    declaring_error: float
    defending: float
    defending_error: float
    differed: float
    differed_error: float
    deals: int
    complete: bool
    bidding: str
    unit: str
    _list_deals: Callable[[], pd.DataFrame] = field(repr=False, compare=False)

    @property
    @public
    def table(self) -> pd.DataFrame:
        """A row a deal: the hands, `after`, the first player's `margin`, and the play with each player declaring."""
        return self._list_deals()


@dataclass(frozen=True)
class MatchRecord:
    """The share of whole matches that one player won against another, and half its 95% interval."""

    won: float
    error: float
    matches: int
    complete: bool

    @property
    def interval(self) -> tuple[float, float]:
        """Its two ends, within 0 and 1."""
        return max(self.won - self.error, 0.0), min(self.won + self.error, 1.0)


class Pairing(NamedTuple):
    """The names of the two players that met in the arena, with the rules and the seed."""

    first: str
    second: str
    rules: Rules
    seed: int

    def result(self, lines: list[str], size: str, figures: dict[str, object]) -> CommandResult:
        """What the command prints: the `lines` of the outcome and the method, how much was played, and a record."""
        warning = Lines([] if figures["complete"] else [partial_result(size)], "warning")
        footer = Lines([run_line(self.rules, None, size, seed=self.seed), say("± is a 95% interval.")], "small")
        record = self._asdict() | {"rules": rules_record(self.rules)} | figures
        return CommandResult([[warning, Lines(lines[:1], "bold"), Lines(lines[1:])], [footer]], record)


def _remark_if_level(result: Estimate, level: float) -> str:
    return say(", which is level") if abs(result.value - level) <= result.error else ""


def duel_result(pairing: Pairing, duel: Duel) -> CommandResult:
    """What `manille arena` prints of duplicate deals, in each format."""
    margin, fitted = Estimate(duel.margin, duel.error), duel.bidding == "fitted"
    lines = [
        say(
            "{first} against {second}: {margin:+.2f} points of score a deal{level}."
            if fitted
            else "{first} against {second}: {margin:+.2f} points won in tricks a deal, out of {total}{level}.",
            first=player_title(pairing.first),
            second=player_title(pairing.second),
            margin=margin,
            total=total_points(pairing.rules),
            level=_remark_if_level(margin, 0),
        ),
        "  " + say("declaring  {margin:+.2f}", margin=Estimate(duel.declaring, duel.declaring_error)),
        "  " + say("defending  {margin:+.2f}", margin=Estimate(duel.defending, duel.defending_error)),
        say("Their cards differed in {share:.1%} of the deals.", share=Estimate(duel.differed, duel.differed_error)),
    ]
    method = say(
        "Bidding: fitted. The simulated players bid and double."
        if fitted
        else "Bidding: longest. The dealer names his longest suit, and nobody doubles."
    )
    figures = {
        "margin_error" if name == "error" else name: value for name, value in vars(duel).items() if name[0] != "_"
    }
    lines.append(method + " " + say("Each deal is played from both sides."))
    return pairing.result(lines, deals_text(duel.deals), {"deals": duel.deals, "complete": duel.complete} | figures)


def matches_result(pairing: Pairing, record: MatchRecord) -> CommandResult:
    """What `manille arena` prints of whole matches, in each format."""
    won, (low, high) = Estimate(record.won, record.error), record.interval
    share = figure("{:.2%}", won)
    if low == 0 or high == 1:
        share = say("{won:.0%} ({low:.0%} to {high:.0%})", won=record.won, low=low, high=high)
    result = say(
        "{first} wins {share} of its matches against {second}{level}.",
        first=pairing.first,
        second=pairing.second,
        share=share,
        level=_remark_if_level(won, 0.5),
    )
    method = say("Each run of cards is played from both sides.")
    return pairing.result([result, method], say("{count:,} matches", count=record.matches), vars(record))
