"""The arena's results."""

from typing import NamedTuple

from rich.console import Console

from manille.arena.outcomes import Duel, MatchRecord
from manille.display.terminal import Screen
from manille.display.words import deals_text, partial_result, run_line
from manille.engine.estimate import Estimate
from manille.game.rules import Rules, total_points
from manille.storage.formats import rules_record
from manille.text.language import figure, marked, say

_BOTH_SIDES = marked("Each deal is played from both sides.")


class Pairing(NamedTuple):
    """The names of the two players or styles that met in the arena, with the rules and the seed."""

    first: str
    second: str
    rules: Rules
    seed: int

    def record(self, **figures: object) -> dict[str, object]:
        return {
            "first": self.first,
            "second": self.second,
            "rules": rules_record(self.rules),
            "seed": self.seed,
            **figures,
        }


def duel_figures(duel: Duel) -> dict[str, object]:
    figures = {"margin_error" if name == "error" else name: value for name, value in vars(duel).items()}
    return {"deals": duel.deals, "complete": duel.complete} | figures


def _show(console: Console, pairing: Pairing, lines: list[str], complete: bool, size: str, method: str) -> None:
    screen = Screen(console)
    screen.lines([] if complete else [partial_result(size)], "yellow")
    screen.lines(lines[:1], "bold")
    screen.lines([*lines[1:], method])
    screen.gap()
    screen.lines([run_line(pairing.rules, None, size, seed=pairing.seed), say("± is a 95% interval.")], "dim")
    screen.show()


def _if_level(result: Estimate, level: float) -> str:
    return say(", which is level") if abs(result.value - level) <= result.error else ""


def show_duel(pairing: Pairing, duel: Duel, console: Console) -> None:
    margin, fitted = Estimate(duel.margin, duel.error), duel.bidding == "fitted"
    lines = [
        say(
            "{first} against {second}: {margin:+.2f} points of score a deal{level}."
            if fitted
            else "{first} against {second}: {margin:+.2f} points won in tricks a deal, out of {total}{level}.",
            first=pairing.first,
            second=pairing.second,
            margin=margin,
            total=total_points(pairing.rules),
            level=_if_level(margin, 0),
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
    _show(console, pairing, lines, duel.complete, deals_text(duel.deals), f"{method} {say(_BOTH_SIDES)}")


def show_matches(pairing: Pairing, record: MatchRecord, console: Console) -> None:
    won, (low, high) = Estimate(record.won, record.error), record.interval
    share = figure("{:.2%}", won)
    if low == 0 or high == 1:
        share = say("{won:.0%} ({low:.0%} to {high:.0%})", won=record.won, low=low, high=high)
    result = say(
        "{first} wins {share} of its matches against {second}{level}.",
        first=pairing.first,
        second=pairing.second,
        share=share,
        level=_if_level(won, 0.5),
    )
    method = say("Each run of cards is played from both sides, by club.")
    _show(console, pairing, [result], record.complete, say("{count:,} matches", count=record.matches), method)
