"""What the hidden hands hold, as a picture: the facts that have moved most, and the chance of each card."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from manille.display.charts import BLUE, INK, draw_pack, gain_colour, new_figure, number_ticks, titled
from manille.display.facts import fact_label, seat_in_words
from manille.display.situation import caption, circumstances
from manille.display.words import percent
from manille.game.cards import cards_in
from manille.game.question import Question
from manille.inference.screen import most_telling, sentences
from manille.search.findings import Tell
from manille.search.holdings import Inference
from manille.text.language import capitalised, say

_MOST_BARS = 6
_WIDTH, _HEIGHT_A_BAR, _HEIGHT_A_PACK = 9.0, 0.34, 2.1
# A card's colour is that of so many points gained, for a chance that has risen from none to certainty.
_POINTS_FOR_CERTAINTY = 30


def _draw_facts(ax: Axes, tells: Sequence[Tell], question: Question) -> None:
    """Draw a bar for each fact's chance, and a mark for where chance alone would put it."""
    rows, (chances, errors) = range(len(tells)), zip(*(tell.chance for tell in tells), strict=True)
    ax.barh(rows, chances, xerr=errors, height=0.6, color=BLUE, alpha=0.75, label=say("now"))
    ax.plot([tell.by_chance for tell in tells], rows, "D", color=INK, label=say("by chance"))
    ax.set_yticks(rows, [fact_label(tell.fact, question) for tell in tells])
    ax.set(xlim=(0, 1), ylim=(len(tells) - 0.5, -0.5))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    number_ticks(ax.xaxis, "{:.0%}")


def _draw_cards(ax: Axes, tells: Sequence[Tell], question: Question) -> None:
    """Draw one seat's chance of each unseen card, coloured by how far it has moved."""
    cells = {
        next(cards_in(tell.fact.has)): (
            percent(tell.chance.value),
            gain_colour(_POINTS_FOR_CERTAINTY * (tell.chance.value - tell.by_chance)),
        )
        for tell in tells
    }
    draw_pack(ax, cells)
    who = capitalised(seat_in_words(tells[0].fact.seat, question))
    title = say("{who}: each card, by chance {chance:.0%}", who=who, chance=tells[0].by_chance)
    ax.set_title(title, loc="left", fontsize=10.5)


def plot_holdings(found: Inference) -> Axes:
    """Draw a new figure, and return its first Axes."""
    question, facts, by_seat = found.question, most_telling(found)[:_MOST_BARS], dict[int, list[Tell]]()
    for tell in sorted((tell for tell in found.tells if tell.fact.has), key=lambda tell: tell.fact.seat):
        by_seat.setdefault(tell.fact.seat, []).append(tell)
    heights = [0.5 + _HEIGHT_A_BAR * len(facts), _HEIGHT_A_PACK * max(-(-len(by_seat) // 2), 1)]
    drawing = new_figure(_WIDTH, sum(heights) + 0.9)
    above, below = map(drawing.add_subfigure, drawing.add_gridspec(2, height_ratios=heights))  # type: ignore[call-overload]
    if facts:
        _draw_facts(above.subplots(), facts, question)
    for place, tells in enumerate(by_seat.values(), 1):
        _draw_cards(below.add_subplot(-(-len(by_seat) // 2), 2, place), tells, question)
    legend = say("Blue cards are likelier than by chance, and orange ones less likely.")
    titled(drawing, [sentences(found)[0], caption(circumstances(question, found.settings.players)), legend])
    return drawing.axes[0] if drawing.axes else above.subplots()
