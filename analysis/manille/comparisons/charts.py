"""A comparison as a chart that suits what was varied: a pack for a card, a panel for each of a few cases, or a list."""

import itertools
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from manille.comparisons.compared import Cases, Compared
from manille.comparisons.wording import headline, verdicts
from manille.display.charts import GREY, INK, draw_pack, gain_colour, number_ticks, panels
from manille.display.choice_charts import colours_of, draw_choices, short_name
from manille.display.figures import rounded
from manille.display.situation import caption
from manille.display.words import label
from manille.game.cards import Card
from manille.text.language import figure, say

_MOST_PANELS = 8
_PANEL_WIDTH, _PACK_SIZE, _LIST_WIDTH, _HEIGHT_A_ROW = 4.8, (7.6, 3.5), 8.0, 0.36
_PANEL_LETTERS = 44


def _choices_in(found: Cases) -> list[str]:
    """Every choice of any case, in the order of the first case's ranking."""
    return list(dict.fromkeys(option.choice for case in found.cases for option in case.found.findings.options))


def _title(found: Cases) -> list[str]:
    partial = "" if found.complete else " " + say("(partial result)")
    return [headline(found) + partial, caption(found.shared)]


def _plot_panels(found: Cases) -> Axes:
    """A panel for each case, with the choices in the same rows and colours. Those of the last key stand abreast."""
    choices, abreast = _choices_in(found), len({case.label(found.keys[-1:]) for case in found.cases})
    size = _PANEL_WIDTH, 1.1 + _HEIGHT_A_ROW * len(choices)
    axes = panels(len(found.cases), abreast if abreast <= 3 else 2, size, _title(found))
    options = [option for case in found.cases for option in case.found.findings.options]
    for case, ax in zip(found.cases, axes, strict=True):
        findings, by_manche = case.found.findings, case.best.manche is not None
        worths = {choice: findings.option(choice).worth for choice in choices if choice in findings.question.choices}
        level = [option.choice for option in findings.level_with_best]
        # Points have one scale in all panels, and so have chances of the manche.
        alike = [option.worth for option in options if (option.manche is not None) == by_manche]
        draw_choices(ax, worths, colours_of(choices), level, by_manche=by_manche, room_for=alike)
        ax.set_title(textwrap.fill(case.label(found.keys), _PANEL_LETTERS), loc="left", fontsize=10.5)
    return axes[0]


def _draw_swaps(ax: Axes, cases: Sequence[tuple[Compared, str]], found: Cases) -> None:
    """Draw the pack, with what each card would add to the hand, and the verdict where it would change."""
    (first, usual), cells = cases[0], dict[Card, tuple[str, object]]()
    scale = 100 if found.by_manche else 1
    for case, verdict in cases:
        change = found.amount(case.found.change_of_best).times(scale)
        text = say("as it is") if case is found.cases[0] else figure("{:+z.1f}", rounded(change)).replace(" ± ", " ±")
        advice = "" if verdict == usual and case is not first else "\n" + short_name(verdict)
        cells[Card(str(case.card))] = text.replace("-", "−") + advice, gain_colour(change.value)
    draw_pack(ax, cells)


def _plot_packs(found: Cases) -> Axes:
    others = [key for key in found.keys if key != "card"]
    groups: dict[str, list[tuple[Compared, str]]] = {}
    for case, verdict in zip(found.cases, verdicts(found), strict=True):
        groups.setdefault(case.label(others), []).append((case, verdict))
    subject = say(
        "The chance of the manche (%) gained with each card in place of {card}, and the best choice where it changes"
        if found.by_manche
        else "Points gained with each card in place of {card}, and the best choice where it changes",
        card=found.cases[0].card,
    )
    axes = panels(len(groups), 2, _PACK_SIZE, [*_title(found), subject])
    for (name, cases), ax in zip(groups.items(), axes, strict=True):
        _draw_swaps(ax, cases, found)
        ax.set_title(name, loc="left", fontsize=10.5)
    return axes[0]


def _plot_list(found: Cases) -> Axes:
    """A row for each case, with a dot for how far each choice trails the best there."""
    (ax,) = panels(1, 1, (_LIST_WIDTH, 1.6 + 0.26 * len(found.cases)), _title(found))
    choices, scale = _choices_in(found), 100 if found.by_manche else 1
    for (choice, colour), marker in zip(colours_of(choices).items(), itertools.cycle("os^Dv<>P")):
        gaps = {
            row: option.appraisal("manche_gap" if found.by_manche else "gap").overall
            for row, case in enumerate(found.cases)
            for option in case.found.findings.options
            if option.choice == choice
        }
        values, errors = scale * np.array(list(gaps.values())).T
        ax.errorbar(values, list(gaps), xerr=errors, fmt=marker, color=colour, label=label(choice))
    ax.set_yticks(range(len(found.cases)), [case.label(found.keys) for case in found.cases])
    ax.set_ylim(len(found.cases) - 0.5, -0.5)
    ax.set_xlabel(
        say(
            "Chance of the manche (%) lost against the best choice"
            if found.by_manche
            else "Points lost against the best choice"
        )
    )
    ax.axvline(0, color=INK, linewidth=0.8)
    ax.grid(axis="y", color=GREY, alpha=0.4)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    number_ticks(ax.xaxis)
    return ax


def plot_comparison(found: Cases) -> Axes:
    """Draw a new figure, and return its first Axes."""
    if "card" in found.keys:
        return _plot_packs(found)
    return _plot_panels(found) if len(found.cases) <= _MOST_PANELS else _plot_list(found)
