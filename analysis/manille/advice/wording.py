"""An analysis in words, for the terminal and the notebook alike."""

import math
from collections.abc import Sequence

from manille.coach.tells import tell_text
from manille.display.figures import Rounded, rounded, rounded_alike
from manille.display.screen import Grid
from manille.display.situation import STRANGE_CALLS, action
from manille.display.words import (
    chance_text,
    deals_text,
    intervals_line,
    label,
    partial_result,
    percent,
    run_line,
    seat_name,
)
from manille.engine.stats.estimate import Appraisal, Estimate, quantile_95
from manille.game.play_models import CLAIRVOYANT
from manille.search.findings import NEAR_TIE, POINTS_HELD, TRUMPS_HELD, Clue, Findings
from manille.text.language import figure, in_words, marked, say, terms, translated

CLUES_TITLE = marked("What the others hold on average (in brackets, by chance alone)")


def seeming_novices(findings: Findings) -> list[str]:
    """A line for each seat that is taken for a novice because of its cards so far."""
    messages = (
        marked("{seat} has played like a novice so far, and is taken to go on that way."),
        marked("This player takes you for a novice, from your cards so far."),
    )
    return [say(messages[name == say("You")], seat=name) for name in map(seat_name, findings.seeming_novices)]


def _shown(findings: Findings, column: Sequence[Estimate | Appraisal]) -> Sequence[Rounded | Estimate]:
    """The figures of one column, rounded by their ±. A file from before model errors keeps the digits it showed."""
    figures = rounded_alike(column)
    return [Estimate(each.value, each.error) for each in figures] if findings.predates_model_errors else figures


def _column(findings: Findings, name: str) -> list[str]:
    """Each choice's figure in one column of the table, with its ±."""
    figures = _shown(findings, [option.appraisal(name) for option in findings.options])
    if name in ("manche", "match"):
        return list(map(chance_text, figures))
    return [figure("{:+z.2f}" if name == "value" else "{:z.2f}", each) for each in figures]


def worth_texts(findings: Findings) -> list[str]:
    """The figure that ranks each choice, with its ±: its points or, at a score, its chance of the manche."""
    return _column(findings, "value" if findings.options[0].manche is None else "manche")


def _quoted(findings: Findings, points: Appraisal) -> Rounded | float:
    """Points as a sentence gives them, without their ±."""
    return points.value if findings.predates_model_errors else rounded(points).alone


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
    if best.manche is not None and gaps and all(gap.exceeds(NEAR_TIE) for gap in gaps.values()):
        message = marked("The points settle it: {choice} scores {gap:.2f} more on average than {other}.")
        next_best = min(gaps, key=gaps.__getitem__)
        return [say(message, choice=best.choice, gap=_quoted(findings, gaps[next_best]), other=next_best)]
    for_points = max(findings.options, key=lambda option: option.value)
    lead = for_points.appraisal("gap").times(-1)
    if for_points.ties_with_best or not lead.exceeds(NEAR_TIE):
        return []
    message = marked("Points and the manche disagree: {choice} scores {gap:.2f} more on average.")
    return [say(message, choice=for_points.choice, gap=_quoted(findings, lead))]


def ranking(findings: Findings) -> Grid:
    """The table of all choices, best first."""
    options, best = findings.options, findings.options[0]
    columns = {say("choice"): [label(option.choice) for option in options]}
    if best.manche is not None:
        columns[say("manche")] = _column(findings, "manche")
    if best.match is not None:
        columns[say("match")] = _column(findings, "match")
    columns[say("points")] = _column(findings, "value")
    if best.manche is None:
        columns[say("behind")] = ["", *_column(findings, "gap")[1:]]
    columns[say("win")] = [percent(option.win) for option in options]
    # Eighty columns can't hold these and the match too.
    if best.match is None:
        columns[say("tie")] = [percent(option.tie) for option in options]
        columns[say("loss")] = [percent(option.loss) for option in options]
    if best.coinched is not None:
        columns[say("coinched")] = [percent(option.coinched or 0) for option in options]
    rows = list(map(list, zip(*columns.values(), strict=True)))
    return Grid(list(columns), rows, bold_rows=len(findings.level_with_best))


def tells(findings: Findings) -> list[str]:
    """A sentence for each of the facts about the hidden hands that the calls and cards have moved most."""
    return [tell_text(tell, findings.question) for tell in findings.tells]


def _clue_texts(findings: Findings, of_seats: Sequence[Clue]) -> list[str]:
    """The cells of one subject's row."""
    if of_seats[0].subject not in (TRUMPS_HELD, POINTS_HELD):
        return [f"{percent(clue.average.value)} ({percent(clue.by_chance)})" for clue in of_seats]
    averages = _shown(findings, [clue.average for clue in of_seats])
    return [figure("{:.2f} ({:.2f})", shown, clue.by_chance) for shown, clue in zip(averages, of_seats, strict=True)]


def clues(findings: Findings) -> Grid:
    """The table of what each hidden hand holds on average."""
    seats = list(dict.fromkeys(clue.seat for clue in findings.clues))
    by_subject: dict[str, list[Clue]] = {}
    for clue in findings.clues:
        by_subject.setdefault(clue.subject, []).append(clue)
    rows = [[translated(subject), *_clue_texts(findings, of_seats)] for subject, of_seats in by_subject.items()]
    return Grid(["", *map(seat_name, seats)], rows)


def warnings(findings: Findings) -> list[str]:
    """Say that a run was interrupted, that the calls are all but unheard of, or that the players see every hand."""
    lines = [] if findings.complete else [partial_result(deals_text(findings.deals))]
    lines += [say(STRANGE_CALLS)] * findings.strange_calls
    if all(player.play == CLAIRVOYANT for player in findings.settings.players):
        message = marked(
            "open is clairvoyant: all four players see every hand. It is slow too, and {deals:,} deals "
            "leave intervals of up to ±{widest:.2f} points."
        )
        widest = max(option.error for option in findings.options)
        lines.append(say(message, deals=findings.deals, widest=_quoted(findings, Appraisal(widest, widest))))
    return lines


def footer(findings: Findings) -> list[str]:
    """The small print of an analysis: its layouts, its run, and how sure its figures are."""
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
        say("Points are your side's score for the deal. Chances are sampled to ±{error:g}%.", error=percent_error),
        intervals_line(any(option.model_error or option.gap_model_error for option in findings.options)),
    ]
