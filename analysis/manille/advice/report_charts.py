"""Charts that explain one decision. Colour never carries a meaning alone."""

from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from manille.advice.breakdown import Breakdown
from manille.advice.charts import EXPECTED_POINTS, MANCHE_CHANCE
from manille.display.charts import GREY, INK, PALETTE, axes_for, number_ticks
from manille.display.words import label
from manille.engine.stats.estimate import Estimate
from manille.game.cards import SUITS, SYMBOLS
from manille.game.standing import Pair
from manille.kernels.arrays import Array
from manille.search.findings import Findings
from manille.text.language import figure, say, terms

_LINES, _MARKERS = ("-", "--"), ("o", "s")
# Scores further out than this share of the deals are gathered in the outer bars.
_TAIL, _BARS = 0.005, 24
_CELL_LETTERS = 5


def _in_units(breakdown: Breakdown, estimates: Iterable[Estimate]) -> Array:
    """Values and errors, with chances in percent."""
    return np.array([np.multiply(estimate, 100 if breakdown.by_manche else 1) for estimate in estimates]).T


def plot_spread(breakdown: Breakdown, ax: Axes | None) -> Axes:
    ax = axes_for(ax, say("How the deal may score"), height=3.4)
    scores, chances = breakdown.spread()
    shares = np.mean(list(chances.values()), axis=0).cumsum()
    low, high = scores[np.searchsorted(shares, [_TAIL, 1 - _TAIL])]
    # A multiple of four, so that doubled scores fill every bar alike.
    width = 4 * max(np.ceil((high - low) / _BARS / 4), 1)
    # Bars count outwards from a score of nothing, which has one of its own.
    bars = (np.sign(scores.clip(low, high)) * np.ceil(np.abs(scores.clip(low, high)) / width)).astype(int)
    edges = (np.arange(bars.min(), bars.max() + 2) - 0.5) * width
    for (choice, of_scores), colour, line in zip(chances.items(), PALETTE, _LINES, strict=False):
        heights = np.bincount(bars - bars.min(), of_scores)
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.15)
        ax.stairs(heights, edges, color=colour, linestyle=line, linewidth=1.8, label=label(choice))
    number_ticks(ax.xaxis)
    number_ticks(ax.yaxis, "{:.0%}")
    ax.yaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    ax.set(
        xlabel=say(
            "Score for your side, in steps of {width:.0f} points (the outer bars hold the extremes)", width=width
        ),
        ylabel=say("Share of deals"),
    )
    ax.legend(frameon=False)
    return ax


def plot_splits(breakdown: Breakdown, ax: Axes | None) -> Axes:
    splits = breakdown.splits()
    title = say("By how the other {suit} were dealt", suit=SUITS[breakdown.key_suit])
    ax = axes_for(ax, title, height=max(1.6 + 0.3 * len(splits), 3.6))
    for choice, colour, marker in zip(breakdown.contenders, PALETTE, _MARKERS, strict=False):
        values, errors = _in_units(breakdown, (split.values[choice] for split in splits))
        ax.errorbar(values, range(len(splits)), xerr=errors, fmt=marker, color=colour, label=label(choice))
    labels = [
        figure("{partner} / {opponents[0]}–{opponents[1]}  ({chance:.0%})", **split._asdict()) for split in splits
    ]
    ax.set_yticks(range(len(splits)), labels)
    ax.set(
        xlabel=say(MANCHE_CHANCE if breakdown.by_manche else EXPECTED_POINTS),
        ylabel=say("With partner / with the opponents"),
        ylim=(-0.7, len(splits) - 0.3),
    )
    number_ticks(ax.xaxis)
    ax.grid(axis="y", color=GREY, alpha=0.4)
    ax.legend(framealpha=0.9, edgecolor=GREY)
    return ax


def plot_convergence(breakdown: Breakdown, ax: Axes | None) -> Axes:
    ax, steps = axes_for(ax, say("How the values settle"), height=3.4), breakdown.convergence()
    for choice, colour, line in zip(breakdown.contenders, PALETTE, _LINES, strict=False):
        values, errors = _in_units(breakdown, (step[choice] for step in steps.values()))
        ax.fill_between(list(steps), values - errors, values + errors, color=colour, alpha=0.15, linewidth=0)
        ax.plot(list(steps), values, line, color=colour, label=label(choice))
    ax.set(
        xscale="log",
        xlabel=say("Deals played"),
        ylabel=say("Chance of the manche (%)" if breakdown.by_manche else "Expected points"),
    )
    number_ticks(ax.xaxis, "{:,.0f}")
    number_ticks(ax.yaxis)
    ax.legend(frameon=False)
    return ax


def _short(call: str) -> str:
    """A call's name, shortened to fit a cell on a phone."""
    if call in SUITS:
        return SYMBOLS[SUITS.index(call)]
    words = terms(call)
    return words if len(words) <= _CELL_LETTERS else words[: _CELL_LETTERS - 1] + "."


def plot_scores(verdicts: Mapping[Pair, Findings], colours: Mapping[str, str], ax: Axes | None) -> Axes:
    ax = axes_for(ax, say("The best call for the manche, by score (paler where it is a tie)"), height=4.2)
    points = sorted({us for us, _ in verdicts})
    for (us, them), found in verdicts.items():
        best, is_tie = found.options[0].choice, len(found.level_with_best) > 1
        column, row = points.index(them), points.index(us)
        shade = to_rgba(colours[best], 0.12 if is_tie else 0.4)
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, facecolor=shade, edgecolor="white", linewidth=2))
        ax.text(
            column,
            row,
            _short(best),
            ha="center",
            va="center",
            color=INK,
            style="italic" if is_tie else "normal",
        )
    outcomes = -0.5, len(points) - 0.5
    ax.set(xlim=outcomes, ylim=outcomes, xlabel=say("Their points"), ylabel=say("Your points"))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(range(len(points)), list(map(str, points)))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax
