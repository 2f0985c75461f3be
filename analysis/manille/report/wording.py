"""An analysis in words, for the terminal and the notebook alike."""

import math
from typing import NamedTuple

from manille.game.auction import COINCHE, PASS, SURCOINCHE, Auction
from manille.game.cards import CONTRACTS, SEATS, SUITS, SYMBOLS, holding, listed
from manille.game.history import History
from manille.game.question import Question
from manille.game.rules import rules_name
from manille.game.standing import for_seat
from manille.game.styles import style_name
from manille.study.clues import CARD_POINTS, TRUMPS
from manille.study.findings import Clue, Findings, Option
from manille.study.tally import quantile_95

INTERVALS = "± is a 95% interval. It covers sampling only, not how real players differ."
_MINUTE, _HOUR = 60, 3600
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


def model_name(play: str) -> str:
    return "open (clairvoyant)" if play == "open" else play


def what_was_said(auction: Auction, own_seat: int | None) -> str:
    def said(seat: int, call: str) -> str:
        verb = {PASS: "passed", COINCHE: "coinched", SURCOINCHE: "surcoinched"}.get(call, f"named {call}")
        return f"{'you' if seat == own_seat else seat_name(seat)} {verb}"

    text = ", ".join(said(before.seat, call) for before, call in auction.steps())
    return f"{text[0].upper()}{text[1:]}." if text else "Nothing has been said yet."


def what_was_played(history: History) -> list[str]:
    played, players = history.played, len(SEATS)
    tricks = [listed(played[start : start + players]) for start in range(0, len(played) - len(history.trick), players)]
    lines = [f"Played: {', '.join(tricks)}."] if tricks else []
    if history.trick:
        lines.append(f"On the table: {listed(history.trick)}, led by {seat_name(history.seats[-len(history.trick)])}.")
    return lines


def _standing(question: Question) -> list[str]:
    standing, parts = question.standing, []
    if standing.score:
        us, them = for_seat(standing.score, question.seat)
        parts.append(f"You have {us} and they have {them}, playing to {question.rules.target}.")
    if standing.manches:
        parts.append("The manches stand {}–{}.".format(*for_seat(standing.manches, question.seat)))
    if standing.carried:
        parts.append("A carried tie doubles this deal.")
    return [" ".join(parts)] if parts else []


def situation(question: Question) -> list[str]:
    """Who I am, and what I know."""
    lines = [
        f"You are {seat_name(question.seat)}, {_ROLES[question.seat]}. {what_was_said(question.auction, question.seat)}"
    ]
    lines += what_was_played(question.history) if question.history else _standing(question)
    if styles := [f"{seat_name(seat)} {style_name(style)}" for seat, style in enumerate(question.styles) if style]:
        lines.append(f"Styles: {', '.join(styles)}.")
    if question.facts:
        lines.append(f"Given: {'; '.join(map(str, question.facts))}.")
    return lines


def _in_words(choices: list[str]) -> str:
    return f"{', '.join(choices[:-1])} and {choices[-1]}"


def points_text(option: Option) -> str:
    return f"{signed(option.value)} ± {option.error:.2f}"


def chance_text(chance: float, error: float) -> str:
    return f"{100 * chance:z.2f} ± {100 * error:.2f}%"


def verdict(findings: Findings) -> str:
    best, *others = findings.options
    worth = f"{points_text(best)} points"
    if best.manche is not None:
        worth = f"{chance_text(best.manche, best.manche_error)} to win the manche"
    if len(level := findings.level_with_best) > 1:
        return f"A tie between {_in_words([option.choice for option in level])}: about {worth}."
    if findings.question.history:
        action = f"Play {best.choice}"
    else:
        action = f"Name {best.choice}" if best.choice in CONTRACTS else best.choice.title()
    if not others:
        return f"{action}, your only legal card: {worth}."
    if others[0].manche is not None:
        return f"{action}: {worth}, against {others[0].manche:.2%} for {others[0].choice}."
    return f"{action}: {worth}, {others[0].gap:.2f} more than {others[0].choice}."


def disagreement(findings: Findings) -> list[str]:
    """Says so when the score changes the advice."""
    for_points = max(findings.options, key=lambda option: option.value)
    if for_points.ties_with_best or -for_points.gap <= for_points.gap_error:
        return []
    return [f"Points and the manche disagree: {for_points.choice} scores {-for_points.gap:.2f} more on average."]


def _cells(option: Option, is_best: bool) -> dict[str, str]:
    cells = {"choice": label(option.choice)}
    if option.manche is None:
        cells["points"] = points_text(option)
        cells["behind"] = "" if is_best else f"{option.gap:.2f} ± {option.gap_error:.2f}"
    else:
        cells["manche"] = chance_text(option.manche, option.manche_error)
        if option.match is not None:
            cells["match"] = chance_text(option.match, option.match_error)
        cells["points"] = points_text(option)
    cells["win"] = _percent(option.win)
    # Eighty columns can't hold these and the match too.
    if option.match is None:
        cells["tie"], cells["loss"] = _percent(option.tie), _percent(option.loss)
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
    if findings.strange_calls:
        lines.append(
            "Warning: against your hand the simulated players would hardly ever call like this. "
            "The answer rests on a guess at why they did, and is less sure than its intervals say."
        )
    if findings.settings.play == "open":
        widest = max(option.error for option in findings.options)
        lines.append(
            f"open is clairvoyant: all four players see every hand. It is slow too, and {findings.deals:,} deals "
            f"leave intervals of up to ±{widest:.2f} points."
        )
    return lines


def time_estimate(deals: int, seconds: float) -> str:
    units = (("hours", _HOUR), ("minutes", _MINUTE))
    unit, length = next(((unit, length) for unit, length in units if seconds > 2 * length), ("seconds", 1))
    wait = f"{max(round(seconds / length), 2):,} {unit}"
    return f"{deals:,} deals should take roughly {wait}. Ctrl-C gives the partial result."


def footer(findings: Findings) -> list[str]:
    settings, count = findings.settings, findings.effective_deals
    effective = "" if round(count) == findings.deals else f" ({count:,.0f} effective)"
    # No quantity between 0 and 1 has a standard deviation above one half.
    percent_error = min(math.ceil(1000 * quantile_95(count) / 2 / math.sqrt(count)) / 10, 100)
    possible = (
        [f"The rules allow {findings.layouts:,} layouts of the hidden cards."] if findings.question.history else []
    )
    return [
        *possible,
        f"Rules {rules_name(findings.question.rules)} · play {model_name(settings.play)} · "
        f"{findings.deals:,} deals{effective} · seed {settings.seed}",
        f"Points are your side's score for the deal. Chances are ±{percent_error:g}% before rounding.",
        INTERVALS,
    ]
