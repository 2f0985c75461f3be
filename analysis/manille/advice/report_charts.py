"""Charts that explain one decision, each from its frame in `chart_data.py`. Colour never carries a meaning alone."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from manille.advice.breakdown import key_suit
from manille.advice.charts import axes_about
from manille.display.charts import GREY, INK, number_ticks
from manille.display.choice_charts import EXPECTED_POINTS, MANCHE_CHANCE, colours_of, short_name
from manille.display.words import label
from manille.game.cards import SUITS
from manille.search.findings import Findings
from manille.text.language import figure, say

_LINES, _MARKERS = ("-", "--"), ("o", "s")
# Scores further out than this share of the deals are gathered in the outer bars.
_TAIL, _BARS = 0.005, 24


def _by_manche(findings: Findings) -> bool:
    return findings.question.standing.score is not None


def _by_choice(data: pd.DataFrame, findings: Findings) -> list[tuple[str, pd.DataFrame, str]]:
    """Each choice's name, its rows and its colour. A worth that is a chance comes in percent."""
    colours, scale = colours_of(findings.question.choices), 100 if _by_manche(findings) else 1
    data = data.assign(worth=scale * data.worth, error=scale * data.error) if "worth" in data else data
    return [(label(str(choice)), rows, colours[str(choice)]) for choice, rows in data.groupby("choice", sort=False)]


def plot_spread(data: pd.DataFrame, findings: Findings, ax: Axes | None) -> Axes:
    """Draw how often each score comes up after the best choice and after its rival."""
    ax, chances = axes_about(findings, ax, say("How the deal may score"), 3.4), data.groupby("result").chance.mean()
    scores = chances.index.to_numpy()
    low, high = scores[np.searchsorted(chances.cumsum(), [_TAIL, 1 - _TAIL])]
    # A multiple of four, so that doubled scores fill every bar alike.
    width = 4 * max(np.ceil((high - low) / _BARS / 4), 1)
    # Bars count outwards from a score of nothing, which has one of its own.
    bars = (np.sign(scores.clip(low, high)) * np.ceil(np.abs(scores.clip(low, high)) / width)).astype(int)
    edges = (np.arange(bars.min(), bars.max() + 2) - 0.5) * width
    for (name, rows, colour), line in zip(_by_choice(data, findings), _LINES, strict=False):
        heights = np.bincount(bars - bars.min(), rows.chance)
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.15)
        ax.stairs(heights, edges, color=colour, linestyle=line, linewidth=1.8, label=name)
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


def plot_splits(data: pd.DataFrame, findings: Findings, ax: Axes | None) -> Axes:
    """Draw what those two choices are worth for each way that the key suit may lie."""
    splits = data[["partner", "longer", "shorter", "chance"]].drop_duplicates()
    title = say("By how the other {suit} were dealt", suit=SUITS[key_suit(findings)])
    ax = axes_about(findings, ax, title, max(1.6 + 0.3 * len(splits), 3.6))
    for (name, rows, colour), marker in zip(_by_choice(data, findings), _MARKERS, strict=False):
        ax.errorbar(rows.worth, range(len(splits)), xerr=rows.error, fmt=marker, color=colour, label=name)
    labels = [figure("{} / {}–{}  ({:.0%})", *split) for split in splits.itertuples(index=False)]
    ax.set_yticks(range(len(splits)), labels)
    ax.set(
        xlabel=say(MANCHE_CHANCE if _by_manche(findings) else EXPECTED_POINTS),
        ylabel=say("With partner / with the opponents"),
        ylim=(-0.7, len(splits) - 0.3),
    )
    number_ticks(ax.xaxis)
    ax.grid(axis="y", color=GREY, alpha=0.4)
    ax.legend(framealpha=0.9, edgecolor=GREY)
    return ax


def plot_convergence(data: pd.DataFrame, findings: Findings, ax: Axes | None) -> Axes:
    """Draw how the two choices' values and intervals settle as more deals are played."""
    ax = axes_about(findings, ax, say("How the values settle"), 3.4)
    for (name, rows, colour), line in zip(_by_choice(data, findings), _LINES, strict=False):
        ax.fill_between(rows.deals, rows.worth - rows.error, rows.worth + rows.error, color=colour, alpha=0.15, lw=0)
        ax.plot(rows.deals, rows.worth, line, color=colour, label=name)
    ax.set(
        xscale="log",
        xlabel=say("Deals played"),
        ylabel=say("Chance of the manche (%)" if _by_manche(findings) else "Expected points"),
    )
    number_ticks(ax.xaxis, "{:,.0f}")
    number_ticks(ax.yaxis)
    ax.legend(frameon=False)
    return ax


def plot_scores(data: pd.DataFrame, findings: Findings, ax: Axes | None) -> Axes:
    """Draw the best call at each score of a grid."""
    title = say("The best call for the manche, by score (paler where it is a tie)")
    ax, points = axes_about(findings, ax, title, 4.2, without="score"), sorted(set(data.us))
    for _, rows in data.groupby(["us", "them"]):
        best, is_tie = rows[rows.best].iloc[0], rows.ties_with_best.sum() > 1
        column, row = points.index(best.them), points.index(best.us)
        shade = to_rgba(colours_of([best.choice])[best.choice], 0.12 if is_tie else 0.4)
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, facecolor=shade, edgecolor="white", linewidth=2))
        style = "italic" if is_tie else "normal"
        ax.text(column, row, short_name(best.choice), ha="center", va="center", color=INK, style=style)
    outcomes = -0.5, len(points) - 0.5
    ax.set(xlim=outcomes, ylim=outcomes, xlabel=say("Their points"), ylabel=say("Your points"))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(range(len(points)), list(map(str, points)))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax
