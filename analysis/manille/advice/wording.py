"""An analysis in words, for the terminal and the notebook alike."""

import math

from manille.display.screen import Grid
from manille.display.situation import action
from manille.display.words import (
    INTERVALS,
    chance_text,
    deals_text,
    label,
    partial_result,
    percent,
    run_line,
    seat_name,
)
from manille.engine.stats.estimate import quantile_95
from manille.game.play_models import CLAIRVOYANT
from manille.search.findings import NEAR_TIE, POINTS_HELD, TRUMPS_HELD, Clue, Findings, Option
from manille.text.language import figure, in_words, marked, say, terms, translated

CLUES_TITLE = marked("What the others hold on average (in brackets, by chance alone)")


def seeming_novices(findings: Findings) -> list[str]:
    """A line for each seat that is taken for a novice because of its cards so far."""
    message = marked("{seat} has played like a novice so far, and is taken to go on that way.")
    return [say(message, seat=seat_name(seat)) for seat in findings.seeming_novices]


def _points_text(option: Option) -> str:
    return figure("{:+z.2f} ± {:.2f}", option.value, option.error)


def worth_text(option: Option) -> str:
    """The figure that ranks a choice, with its interval: its points or, at a score, its chance of the manche."""
    return _points_text(option) if option.manche is None else chance_text(option.manche, option.manche_error)


def verdict(findings: Findings) -> str:
    """The headline: what to do, or which choices tie."""
    best, *others = findings.options
    if len(level := findings.level_with_best) > 1:
        return say("A tie between {choices}.", choices=in_words([terms(option.choice) for option in level]))
    return f"{action(best.choice)}." if others else say("{action}, your only legal card.", action=action(best.choice))


def disagreement(findings: Findings) -> list[str]:
    """A line for when the points settle a tie for the manche, or when they favour another choice than it does."""
    best, *level = findings.level_with_best
    gaps = {other.choice: other.points_behind for other in level}
    if best.manche is not None and gaps and all(gap.value > max(gap.error, NEAR_TIE) for gap in gaps.values()):
        message = marked("The points settle it: {choice} scores {gap:.2f} more on average than {other}.")
        next_best = min(gaps, key=gaps.__getitem__)
        return [say(message, choice=best.choice, gap=gaps[next_best].value, other=next_best)]
    for_points = max(findings.options, key=lambda option: option.value)
    if for_points.ties_with_best or -for_points.gap <= max(for_points.gap_error, NEAR_TIE):
        return []
    message = marked("Points and the manche disagree: {choice} scores {gap:.2f} more on average.")
    return [say(message, choice=for_points.choice, gap=-for_points.gap)]


def _option_cells(option: Option, is_best: bool) -> dict[str, str]:
    cells = {say("choice"): label(option.choice)}
    if option.manche is None:
        cells[say("points")] = _points_text(option)
        cells[say("behind")] = "" if is_best else figure("{:z.2f} ± {:.2f}", option.gap, option.gap_error)
    else:
        cells[say("manche")] = worth_text(option)
        if option.match is not None:
            cells[say("match")] = chance_text(option.match, option.match_error)
        cells[say("points")] = _points_text(option)
    cells[say("win")] = percent(option.win)
    # Eighty columns can't hold these and the match too.
    if option.match is None:
        cells[say("tie")], cells[say("loss")] = percent(option.tie), percent(option.loss)
    if option.coinched is not None:
        cells[say("coinched")] = percent(option.coinched)
    return cells


def ranking(findings: Findings) -> Grid:
    """The table of all choices, best first."""
    rows = [_option_cells(option, place == 0) for place, option in enumerate(findings.options)]
    return Grid(list(rows[0]), [list(row.values()) for row in rows], bold_rows=len(findings.level_with_best))


def _clue_text(clue: Clue) -> str:
    if clue.subject in (TRUMPS_HELD, POINTS_HELD):
        return figure("{:.2f} ({:.2f})", clue.average, clue.by_chance)
    return f"{percent(clue.average.value)} ({percent(clue.by_chance)})"


def clues(findings: Findings) -> Grid:
    """The table of what each hidden hand holds on average."""
    seats = list(dict.fromkeys(clue.seat for clue in findings.clues))
    rows: dict[str, list[str]] = {}
    for clue in findings.clues:
        rows.setdefault(clue.subject, [translated(clue.subject)]).append(_clue_text(clue))
    return Grid(["", *map(seat_name, seats)], list(rows.values()))


def warnings(findings: Findings) -> list[str]:
    """Say that a run was interrupted, that the calls are all but unheard of, or that the players see every hand."""
    lines = [] if findings.complete else [partial_result(deals_text(findings.deals))]
    if findings.strange_calls:
        message = marked(
            "Warning: against your hand the simulated players would hardly ever call like this. "
            "The answer rests on a guess at why they did, and is less sure than its intervals say."
        )
        lines.append(say(message))
    if all(player.play == CLAIRVOYANT for player in findings.settings.players):
        message = marked(
            "open is clairvoyant: all four players see every hand. It is slow too, and {deals:,} deals "
            "leave intervals of up to ±{widest:.2f} points."
        )
        lines.append(say(message, deals=findings.deals, widest=max(option.error for option in findings.options)))
    return lines


def footer(findings: Findings) -> list[str]:
    settings, count = findings.settings, findings.effective_deals
    size = deals_text(findings.deals)
    if round(count) != findings.deals:
        size = say("{deals} ({count:,.0f} effective)", deals=size, count=count)
    # No quantity between 0 and 1 has a standard deviation above one half.
    percent_error = min(math.ceil(1000 * quantile_95(count) / 2 / math.sqrt(count)) / 10, 100)
    possible = say(
        "Layouts of the hidden cards that the rules allow: {layouts:,}. Each was played."
        if findings.every_layout
        else "The rules allow {layouts:,} layouts of the hidden cards.",
        layouts=findings.layouts,
    )
    return [
        *([possible] if findings.question.history else []),
        run_line(
            findings.question.rules, settings.play if settings.players.is_plain else None, size, seed=settings.seed
        ),
        say("Points are your side's score for the deal. Chances are ±{error:g}% before rounding.", error=percent_error),
        say(INTERVALS),
    ]
