"""How calls and cards look in every chart: each in a colour of its own, and as bars of what they are worth."""

import itertools
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes

from manille.display.charts import BLUE, GREEN, INK, ORANGE, PALETTE, PINK, RED, SKY, SLATE, number_ticks
from manille.display.figures import rounded_alike
from manille.display.words import chance_text, label
from manille.engine.stats.estimate import Appraisal
from manille.game.auction import CALLS
from manille.game.cards import SUITS, SYMBOLS, Card
from manille.text.language import figure, marked, say, terms

EXPECTED_POINTS = marked("Expected points for your side, with 95% intervals")
MANCHE_CHANCE = marked("Chance of winning the manche (%), with 95% intervals")
_OF_CALLS = dict(zip(CALLS, (BLUE, RED, ORANGE, GREEN, PINK, SLATE, SKY, INK), strict=True))
_CELL_LETTERS = 5
# In widths of all the bars together.
_LABEL_ROOM, _MARGIN = 0.85, 0.04
_PALE = 0.4


def colours_of(choices: Iterable[str]) -> dict[str, str]:
    """Each choice's colour. A call has the same one everywhere, and a card in all charts of the same choices."""
    choices = list(choices)
    cards = sorted((Card(choice) for choice in choices if choice not in CALLS), reverse=True)
    colours = _OF_CALLS | dict(zip(cards, itertools.cycle((*PALETTE, SLATE, INK))))
    return {choice: colours[choice] for choice in choices}


def short_name(choice: str) -> str:
    """A choice's name, shortened to fit a cell on a phone."""
    if choice in SUITS:
        return SYMBOLS[SUITS.index(choice)]
    words = terms(choice)
    return words if len(words) <= _CELL_LETTERS else words[: _CELL_LETTERS - 1] + "."


def draw_choices(
    ax: Axes,
    worths: Mapping[str, Appraisal],
    colours: Mapping[str, str],
    best: Collection[str],
    *,
    by_manche: bool,
    room_for: Iterable[Appraisal] = (),
) -> None:
    """Draw a bar for each choice, with its interval and its figure. All but the `best` are pale.

    The axis also leaves `room_for` the figures of other panels, so that they all get the same scale.
    """
    scale = 100 if by_manche else 1
    values, errors = scale * np.array([worth.overall for worth in worths.values()]).T
    bars = ax.barh(
        list(map(label, worths)),
        values,
        xerr=errors,
        color=[colours[choice] for choice in worths],
        height=0.62,
        error_kw={"ecolor": INK, "capsize": 3, "elinewidth": 1},
    )
    rows = zip(worths, bars, rounded_alike(list(worths.values())), np.maximum(values + errors, 0), strict=True)
    for row, (choice, bar, shown, end) in enumerate(rows):
        bar.set_alpha(1 if choice in best else _PALE)
        text = (chance_text(shown) if by_manche else figure("{:+z.2f}", shown)).replace("-", "−")
        # Every label stands to the right of its bar and of zero, well clear of the choices' names.
        weight = "bold" if choice in best else "normal"
        ax.annotate(text, (end, row), (6, 0), textcoords="offset points", va="center", weight=weight)
    ax.axvline(0, color=INK, linewidth=0.8)
    middles, reaches = scale * np.array([worth.overall for worth in (*worths.values(), *room_for)]).T
    low, high = min(0, *(middles - reaches)), max(0, *(middles + reaches))
    ax.set_xlim(low - _MARGIN * (high - low) * (low < 0), high + (_LABEL_ROOM * (high - low) or 1))
    if by_manche:
        # The room for the labels may reach past 100%, but the axis doesn't.
        ax.set_xticks([tick for tick in ax.get_xticks() if 0 <= tick <= min(100, ax.get_xlim()[1])])
        ax.spines["bottom"].set_bounds(0, min(100, ax.get_xlim()[1]))
    ax.set_ylim(len(worths) - 0.5, -0.5)
    ax.set_xlabel(say(MANCHE_CHANCE if by_manche else EXPECTED_POINTS))
    number_ticks(ax.xaxis)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
