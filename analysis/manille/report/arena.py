"""The arena's results."""

from typing import NamedTuple

from rich.console import Console

from manille.game.rules import Rules, rules_name, total_points
from manille.report import wording
from manille.report.records import rules_record
from manille.report.terminal import Screen
from manille.study.arena import Duel
from manille.study.tally import Estimate


class Bout(NamedTuple):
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
    figures: dict[str, object] = {"deals": duel.deals, "complete": duel.complete}
    for name, estimate in (("margin", duel.margin), ("declaring", duel.declaring), ("defending", duel.defending)):
        figures[name], figures[f"{name}_error"] = estimate
    return figures


def _show(console: Console, bout: Bout, lines: list[str], complete: bool, size: str, method: str) -> None:
    screen = Screen(console)
    screen.lines([] if complete else [f"Interrupted: this is a partial result, from {size}."], "yellow")
    screen.lines(lines[:1], "bold")
    screen.lines(lines[1:])
    screen.gap()
    screen.lines([f"Rules {rules_name(bout.rules)} · {size} · seed {bout.seed}", method, "± is a 95% interval."], "dim")
    screen.show()


def show_duel(bout: Bout, duel: Duel, console: Console) -> None:
    first, second = wording.model_name(bout.first), wording.model_name(bout.second)
    level = ", which is level" if abs(duel.margin.value) <= duel.margin.error else ""
    lines = [
        f"{first} against {second}: {duel.margin:+.2f} points a deal, out of {total_points(bout.rules)}{level}.",
        f"  declaring  {duel.declaring:+.2f}",
        f"  defending  {duel.defending:+.2f}",
    ]
    method = "Each deal is played from both sides. The dealer names his longest suit, and nobody doubles."
    _show(console, bout, lines, duel.complete, f"{duel.deals:,} deals", method)


def show_matches(bout: Bout, won: Estimate, matches: int, complete: bool, console: Console) -> None:
    level = ", which is level" if abs(won.value - 0.5) <= won.error else ""
    lines = [f"{bout.first} wins {won:.2%} of its matches against {bout.second}{level}."]
    method = "Each run of cards is played from both sides, by club."
    _show(console, bout, lines, complete, f"{matches:,} matches", method)
