"""Progress: what the user should work on, and how his losses go over time."""

from collections.abc import Mapping, Sequence

import numpy as np

from manille.coach.sentences import Points
from manille.coach.themes import TITLES
from manille.display.html import Picture, picture_of
from manille.display.screen import Grid
from manille.engine.stats.tally import mean_of
from manille.kernels.arrays import Array
from manille.practice.kinds import KINDS
from manille.reviews.at_the_table import take_back_lines
from manille.reviews.grades import FEW_DEALS
from manille.reviews.wording import habits_note, points_text, yardsticks_grid
from manille.text.language import marked, say
from manille.web.collections import grade_some
from manille.web.practice import has_earlier_attempts
from manille.web.progress import OwnDeal, comparable, counted, own_deals, theme_records
from manille.web.visits import PageRequest, route

# How many deals the table calls recent, and how many the chart shows.
_RECENT, _CHARTED = 20, 60


def _chart(losses: Mapping[str, Array]) -> Picture:
    """Draws a bar for each of the latest deals, of the points lost by each kind of decision.

    Nothing is smoothed, since a moving average would draw one early blunder as steady improvement.
    """
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    from manille.display.charts import PALETTE, axes_for, number_ticks

    # Not through pyplot, which is for one thread.
    ax = axes_for(Figure(figsize=(1, 3), layout="constrained").subplots(), say("Deal by deal"), 0)
    for (kind, lost), top in zip(losses.items(), np.cumsum(list(losses.values()), axis=0), strict=True):
        numbers, heights, tops = (each[-_CHARTED:] for each in (np.arange(len(lost)) + 1, lost, top))
        ax.bar(numbers, heights, bottom=tops - heights, color=PALETTE[list(KINDS).index(kind)], label=say(KINDS[kind]))
    ax.set(xlabel=say("Deal"), ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    number_ticks(ax.yaxis)
    ax.figure.legend(frameon=False, loc="outside upper center", ncols=2)
    return picture_of(ax)


def _rate(lost: Array) -> str:
    """The mean loss a deal, as text. A kind of decision that has cost nothing yet has no interval to show."""
    return points_text(mean_of(lost)) if lost.any() else say("nothing yet")


def _rates(losses: Mapping[str, Array], deals: int) -> Grid:
    """The table of points lost a deal by each kind of decision: over all deals, and over the latest."""
    spans = {say("all {count:,} deals", count=deals): deals}
    if deals > _RECENT:
        spans[say("the last {count}", count=_RECENT)] = _RECENT
    rows = {say(KINDS[kind]): lost for kind, lost in losses.items()}
    rows[say("In all")] = np.sum(list(losses.values()), axis=0)
    cells = [[name, *(_rate(lost[-span:]) for span in spans.values())] for name, lost in rows.items()]
    return Grid([say("decision"), *spans], cells)


def _remarks(deals: Sequence[OwnDeal]) -> list[str]:
    """Says how many hints and take-backs there were, and how they count."""
    taken_back = [each for deal in deals for each in deal.play.taken_back if each.is_wrong]
    hinted, remarks = sum(len(deal.play.hinted) for deal in deals), take_back_lines(taken_back)
    if hinted:
        message = marked(
            "Choices made after a hint: {count}. They don't count as yours, nor does a deal that was mostly hinted."
        )
        remarks.append(say(message, count=hinted))
    return remarks


def _progress(visit: PageRequest) -> str:
    every = own_deals(visit.store, visit.site.grader)
    whole = counted(deals := comparable(every))
    kinds = [kind for kind in KINDS if any(kind in deal.lost for deal in whole)]
    losses = {kind: np.array([deal.lost.get(kind, 0.0) for deal in whole]) for kind in kinds}
    has_rates = len(whole) >= FEW_DEALS
    return visit.page(
        "progress",
        left=sum(deal.needs_grading for deal in every),
        earlier=sum(deal.is_current is False for deal in every),
        shows_earlier=any(not deal.is_current for deal in deals),
        habits_note=habits_note(sum(deal.is_graded for deal in deals)),
        themes=theme_records(visit.store, deals),
        titles=TITLES,
        points=lambda cost: Points(*cost),
        deals=len(whole),
        lost=round(sum(lost.sum() for lost in losses.values())),
        few_deals=FEW_DEALS,
        grid=_rates(losses, len(whole)) if has_rates else None,
        chart=_chart(losses) if has_rates else None,
        charted=min(len(whole), _CHARTED),
        remarks=_remarks(deals),
        simulated=yardsticks_grid(),
        tally=visit.store.tally(),
        has_earlier_attempts=has_earlier_attempts(visit.store, visit.site.grader.judges),
        withdrawn=visit.store.one("SELECT count(*) FROM problems WHERE withdrawn")[0],
        kinds=KINDS,
        wanted={"kind": "progress"},
    )


def _grade(visit: PageRequest) -> str:
    waiting = [deal.kept.id for deal in own_deals(visit.store, visit.site.grader) if deal.needs_grading]
    return visit.graded_all_but(grade_some(visit.site.grader, waiting))


ROUTES = [route("/practice/progress", _progress), route("/practice/progress/grade", _grade, analyses=True)]
