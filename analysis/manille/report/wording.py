"""An analysis in words, for the terminal and the notebook alike."""

import math
from typing import NamedTuple

from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import SEATS, SUITS, SYMBOLS, holding
from manille.game.question import Question
from manille.game.rules import rules_name
from manille.study.clues import CARD_POINTS, TRUMPS
from manille.study.findings import Clue, Findings, Option
from manille.study.tally import quantile_95

_ROLES = ("the dealer", "a defender", "the dealer's partner", "a defender")


class Grid(NamedTuple):
    headings: list[str]
    rows: list[list[str]]


def seat_name(seat: int) -> str:
    return SEATS[seat].title()


def hand_text(hand: int) -> str:
    return "  ".join(f"{symbol} {' '.join(holding(hand, suit)) or '-'}" for suit, symbol in enumerate(SYMBOLS))


def label(choice: str) -> str:
    return f"{SYMBOLS[SUITS.index(choice)]} {choice}" if choice in SUITS else choice


def signed(points: float) -> str:
    return f"{points:+z.2f}"


def _percent(chance: float) -> str:
    return f"{chance:.0%}"


def _said(seat: int, call: str, question: Question) -> str:
    verb = {PASS: "passed", COINCHE: "coinched", SURCOINCHE: "surcoinched"}.get(call, f"named {call}")
    return f"{'you' if seat == question.seat else seat_name(seat)} {verb}"


def situation(question: Question) -> list[str]:
    """Who I am, and what I know."""
    said = ", ".join(_said(before.seat, call, question) for before, call in question.auction.steps())
    said = f"{said[0].upper()}{said[1:]}." if said else "Nothing has been said yet."
    lines = [f"You are {seat_name(question.seat)}, {_ROLES[question.seat]}. {said}"]
    if question.facts:
        lines.append(f"Given: {'; '.join(map(str, question.facts))}.")
    return lines


def _in_words(choices: list[str]) -> str:
    return f"{', '.join(choices[:-1])} and {choices[-1]}"


def verdict(findings: Findings) -> str:
    best, *others = findings.options
    worth = f"{signed(best.value)} ± {best.error:.2f} points"
    if len(level := findings.level_with_best) > 1:
        return f"A tie between {_in_words([option.choice for option in level])}: about {worth}."
    action = best.choice.title() if best.choice in (PASS, COINCHE, SURCOINCHE) else f"Name {best.choice}"
    return f"{action}: {worth}, {others[0].gap:.2f} more than {others[0].choice}."


def _cells(option: Option, is_best: bool) -> dict[str, str]:
    cells = {
        "choice": label(option.choice),
        "points": f"{signed(option.value)} ± {option.error:.2f}",
        "behind": "" if is_best else f"{option.gap:.2f} ± {option.gap_error:.2f}",
        "win": _percent(option.win),
        "tie": _percent(option.tie),
        "loss": _percent(option.loss),
    }
    if option.coinched is not None:
        cells["coinched"] = _percent(option.coinched)
    return cells


def ranking(findings: Findings) -> Grid:
    rows = [_cells(option, place == 0) for place, option in enumerate(findings.options)]
    return Grid(list(rows[0]), [list(row.values()) for row in rows])


def _clue_text(clue: Clue) -> str:
    value, error = clue.average
    if clue.subject in (TRUMPS, CARD_POINTS):
        return f"{value:.2f} ± {error:.2f} ({clue.by_chance:.2f})"
    return f"{_percent(value)} ({_percent(clue.by_chance)})"


CLUES_TITLE = "What the others hold on average (in brackets, by chance alone)"


def clues(findings: Findings) -> Grid:
    seats = list(dict.fromkeys(clue.seat for clue in findings.clues))
    rows: dict[str, list[str]] = {}
    for clue in findings.clues:
        rows.setdefault(clue.subject, [clue.subject]).append(_clue_text(clue))
    return Grid(["", *map(seat_name, seats)], list(rows.values()))


def warnings(findings: Findings) -> list[str]:
    lines = []
    if not findings.complete:
        lines.append(f"Interrupted: this is a partial result, from {findings.deals:,} deals.")
    if findings.few_effective_deals:
        lines.append(
            f"Warning: few layouts fit what is known. The {findings.deals:,} deals count as only "
            f"{findings.effective_deals:,.0f} effective deals, so the intervals are rough."
        )
    return lines


def footer(findings: Findings) -> list[str]:
    settings, count = findings.settings, findings.effective_deals
    effective = "" if round(count) == findings.deals else f" ({count:,.0f} effective)"
    # No quantity between 0 and 1 has a standard deviation above one half.
    percent_error = min(math.ceil(1000 * quantile_95(count) / 2 / math.sqrt(count)) / 10, 100)
    return [
        f"Rules {rules_name(findings.question.rules)} · play {settings.play} · "
        f"{findings.deals:,} deals{effective} · seed {settings.seed}",
        f"Points are your side's score for this deal. Percentages are within ±{percent_error:g}.",
        "± is a 95% interval. It covers sampling only, not how real players differ.",
    ]
