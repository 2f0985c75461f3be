"""An evening in charts."""

import itertools

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from manille.display.charts import BLUE, INK, PALETTE, as_written, axes_for, number_ticks
from manille.display.words import deals_text, player_title
from manille.game.cards import SEATS
from manille.game.players import seating_words
from manille.game.rules import rules_name
from manille.reviews.grades import SCALE, GradedDeal, GradedRows
from manille.reviews.wording import player_name
from manille.text.language import in_words, say

_DOTS = dict(zip(SCALE, (70, 32, 9), strict=True))
_LINES = "-", "--", "-.", ":"
_MOST_NAMED = 8


def _caption(grading: GradedRows) -> str:
    """What a chart of the review is of: how many deals, under which rules, and graded at which table."""
    rules = in_words(list(dict.fromkeys(rules_name(deal.deal.rules) for deal in grading.deals)) or [""])
    players = say("with the players {players}", players=player_title(seating_words(grading.settings.players)))
    return " · ".join([deals_text(len(grading.deals)), say("under {rules}", rules=rules), players])


def plot_losses(grading: GradedRows, ax: Axes | None) -> Axes:
    """Draw a line for each player that climbs by what his choices cost, with a dot for each mistake."""
    ax, lines = axes_for(ax, say("Points lost, as play went on"), 4.0, _caption(grading)), {}
    alone = len(grading.rows) == 1

    def moment(deal: GradedDeal, step: int) -> float:
        """Where a move lies on the axis, in tricks for one deal and else in deals, each centred on its number."""
        if alone:
            calls = len(deal.deal.auction.calls)
            return -0.5 + step / max(calls, 1) if step < calls else 0.5 + (step - calls) / len(SEATS)
        return deal.number - 0.5 + step / max(len(deal.deal.moves), 1)

    for place, (name, deals) in enumerate(grading.by_player().items()):
        made = [(moment(deal, decision.step), decision) for deal, decisions in deals for decision in decisions]
        first, last = deals[0][0], deals[-1][0]
        times = [moment(first, 0), *(time for time, _ in made), moment(last, len(last.deal.moves))]
        lost = np.cumsum([0, *(decision.cost.points.value for _, decision in made), 0])
        colour = PALETTE[place % len(PALETTE)]
        (lines[name],) = ax.step(times, lost, _LINES[place % len(_LINES)], where="post", color=colour)
        dots = np.array([0, *(_DOTS.get(decision.grade, 0) for _, decision in made), 0])
        ax.scatter(np.array(times)[dots > 0], lost[dots > 0], dots[dots > 0], color=colour, zorder=3)
    named: dict[str, Line2D] = dict(itertools.islice(lines.items(), _MOST_NAMED))
    if named:
        ax.legend(
            named.values(), [f" {as_written(player_name(name))}" for name in named], frameon=False, loc="upper left"
        )
    ax.set(xlabel=say("Trick (0 is the auction)" if alone else "Deal"), ylabel=say("Points lost so far"))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    number_ticks(ax.yaxis)
    return ax


def plot_par(grading: GradedRows, ax: Axes | None) -> Axes:
    """Draw each finished deal's result as a bar, with a mark for its par."""
    ax = axes_for(ax, say("The result against par"), 4.0, _caption(grading))
    rows = [
        (deal.number, deal.deal.result, *deal.par.score.overall)
        for deal in grading.deals
        if deal.par and deal.deal.turn is None
    ]
    numbers, results, pars, errors = np.array(rows, float).reshape(-1, 4).T
    ax.bar(numbers, results, color=BLUE, alpha=0.75, label=say("result"))
    ax.errorbar(numbers, pars, errors, fmt="D", color=INK, markersize=4, label=say("par"))
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.set(xlabel=say("Deal"), ylabel=say("The declarers' score"))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    number_ticks(ax.yaxis)
    ax.legend(frameon=False)
    return ax
