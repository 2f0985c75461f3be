"""Many hands, and the strategy that they add up to. Input is checked before numba and pandas are imported."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from manille.display.caller import DrawnResult, LocalisedResult, Progress, Stop, frame_of, public
from manille.display.screen import CommandResult, Screen
from manille.game.play_models import DEFAULT_PLAY
from manille.game.rules import DEFAULT_PRESET
from manille.game.standing import Pair
from manille.notation.calls import CallsLike, read_auction, read_decision
from manille.notation.cards import read_hand
from manille.notation.facts import FactsLike, facts_of_any_seat
from manille.notation.seating import PlayerLike, PlayersLike, seating_to_analyse
from manille.search.settings import DEFAULT_SEED, settings_for_each
from manille.storage.files import as_path, writing
from manille.storage.rules_file import RulesLike, read_rules
from manille.surveys.plan import CRIB_DEALS, DEFAULT_FOLDER, SURVEY_PRECISION, decider, read_plan
from manille.text.errors import SettingError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from manille.surveys.crib_sheet import PrintedCrib
    from manille.surveys.shards import StoredSurvey
    from manille.surveys.strategy import Strategy
    from manille.surveys.summary import SurveySummary


class CribSheet(LocalisedResult):
    """A page of rules that a person can bid by: a point count of a dozen rules at most, and any for the opening lead.

    It prints as those rules, and can be called as a bidding function.
    """

    __name__ = "crib sheet"

    def __init__(self, printed: PrintedCrib) -> None:
        super().__init__()
        self.printed = printed
        # The points a deal that it loses to the built-in bidder, and the half-width of their 95% interval.
        self.cost, self.error = printed.cost

    def __call__(self, hand: str, after: str = "", score: Pair | None = None) -> dict[str, float]:
        auction = read_decision(after, self.printed.rules)
        return {self.printed.crib.call(read_hand(hand), auction): 1.0}

    @public
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one A4 page, as PDF, PNG or SVG."""
        from manille.display.charts import save_chart
        from manille.surveys.charts import plot_crib

        save_chart(plot_crib(self.printed), as_path(path))

    @public
    def __repr__(self) -> str:
        return "\n".join(self.printed.lines())


class Survey(DrawnResult):
    """The values of every choice for many hands at a decision: one survey or several, read from disk when asked for."""

    def __init__(self, surveys: Sequence[StoredSurvey]) -> None:
        super().__init__()
        self._surveys = surveys

    @property
    def complete(self) -> bool:
        """Whether all the hands that were asked for have been valued."""
        return not any(stored.missing() for stored in self._surveys)

    @property
    @public
    def table(self) -> pd.DataFrame:
        """A row for each hand: its calls, weight and best choice, each choice's value and error, and its survey."""
        from manille.surveys.strategy import stacked

        return stacked(self._surveys)

    @functools.cached_property
    def _summary(self) -> SurveySummary:
        from manille.surveys.summary import SurveySummary

        if len(self._surveys) > 1:
            raise SettingError("These are {count} surveys. Open one folder for its choices.", count=len(self._surveys))
        return SurveySummary(self._surveys[0])

    @property
    @public
    def choices(self) -> pd.DataFrame:
        """A row for each choice: on what share of hands it is `best`, its mean `value`, and its `cost` as a rule."""
        from manille.surveys.summary import CHOICE_COLUMNS

        return frame_of(self._summary.rows(), CHOICE_COLUMNS, "choice")

    @property
    @public
    def share(self) -> float:
        """The share of the hands at this decision that fit the given facts."""
        return self._summary.stored.share.value

    @property
    @public
    def share_error(self) -> float:
        """Half of the 95% interval of `share`, which is exact before any call."""
        return self._summary.stored.share.error

    @property
    @public
    def exceptions(self) -> dict[str, object] | None:
        """Where a kind of hand's `usual` call is wrong: on what `share`, with which `feature`, and `examples`."""
        return self._summary.exceptions()

    @functools.cached_property
    def _strategy(self) -> Strategy:
        from manille.surveys.strategy import Strategy

        return Strategy(self._surveys)

    @property
    @public
    def summary(self) -> pd.DataFrame:
        """A row for each cell of each heat map."""
        from manille.surveys.heat_map_tables import CELL_COLUMNS, cell_rows

        return frame_of(cell_rows(self._strategy.heat_maps), CELL_COLUMNS)

    @public
    def plot(self, ax: Axes | None = None, *, decision: str | None = None, topic: str | None = None) -> Axes:
        """Draw the first heat map, or the first of a `decision` and a `topic` that `summary` lists."""
        from manille.surveys.charts import plot_heat_map

        for heat_map in self._strategy.heat_maps:
            if decision in (None, heat_map.decision) and topic in (None, heat_map.topic):
                return plot_heat_map(heat_map, ax)
        maps = "; ".join(f"{heat_map.decision}, {heat_map.topic}" for heat_map in self._strategy.heat_maps)
        raise SettingError("There is no such heat map. By decision and topic, there are: {maps}.", maps=maps)

    @public
    def plot_all(self) -> Axes:
        """Draw every heat map on one figure, and return the first Axes."""
        from manille.surveys.charts import plot_heat_maps

        return plot_heat_maps(self._strategy.heat_maps)

    @public
    def crib_sheet(
        self,
        *,
        deals: int = CRIB_DEALS,
        seed: int = DEFAULT_SEED,
        threads: int | None = None,
        progress: Progress = None,
        stop: Stop = None,
    ) -> CribSheet:
        """Fit a point count to these hands, and measure what it costs on `deals` fresh deals."""
        return CribSheet(self._strategy.sheet(deals, seed, threads))

    @public
    def report(
        self,
        path: str | os.PathLike[str],
        crib_sheet: CribSheet | None = None,
        *,
        progress: Progress = None,
        stop: Stop = None,
    ) -> None:
        """Write one self-contained HTML page with a crib sheet and every heat map."""
        page = self._strategy.page((crib_sheet or self.crib_sheet()).printed)
        with writing(path) as draft:
            draft.write_text(page, encoding="utf-8")

    def command_result(self) -> CommandResult:
        """What `manille survey` prints: a row for each choice."""
        return self._summary.command_result()

    def chart_result(self, crib_sheet: CribSheet) -> CommandResult:
        """What `manille chart` prints: every heat map, and this crib sheet."""
        return self._strategy.command_result(crib_sheet.printed, self.complete)

    def _screen(self) -> Screen:
        from manille.surveys.summary import SurveySummary, summaries_screen

        return summaries_screen(list(map(SurveySummary, self._surveys)))


@public
def survey(
    after: CallsLike = "",
    folder: str | os.PathLike[str] | None = None,
    *,
    given: FactsLike = (),
    hands: int | None = None,
    every_hand: bool = False,
    play: PlayerLike = DEFAULT_PLAY,
    players: PlayersLike = None,
    deals: int | None = None,
    precision: float | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    scheduler: str | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Survey:
    """Value random hands at the decision after `after`, a thousand by default and each within ±0.5, into `folder`.

    After a finished auction, the decision is the opening lead. Facts that are `given`, such as `me spades=5`,
    narrow it to a kind of hand. The hands come as the `players` bid, and are valued at their table.
    An interrupt keeps what is done, and the same call goes on from there. With `scheduler`, the address of a
    Dask scheduler, its workers value the hands.
    """
    auction = read_auction(after, read_rules(rules))
    seating = seating_to_analyse(play, players, decider(auction))
    settings = settings_for_each(seating, deals, precision, seed, threads, SURVEY_PRECISION)
    facts = facts_of_any_seat(given, decider(auction), lang, auction.contract)
    plan = read_plan(auction, hands, every_hand, settings, facts)
    from manille.surveys.running import run_survey

    return Survey([run_survey(plan, plan.usual_folder if folder is None else as_path(folder), scheduler)])


@public
def load_survey(*folders: str | os.PathLike[str], lang: str = "en") -> Survey:
    """Open the surveys in these folders or just below them as one; by default, those under `surveys`.

    By default, those of earlier simulated players are left out once today's have made one.
    """
    from manille.surveys.shards import surveys_in

    found = (stored for folder in folders or [DEFAULT_FOLDER] for stored in surveys_in(as_path(folder)))
    surveys = list({stored.folder.resolve(): stored for stored in found}.values())
    if not folders and len({stored.fit for stored in surveys}) > 1:
        from manille.surveys.running import without_outdated

        surveys = without_outdated(surveys)
    return Survey(surveys)
