"""Many hands, and the strategy that they add up to. Input is checked before numba and pandas are imported."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from manille.arena.api import table_of
from manille.display.caller import DrawnResult, LocalisedResult, Progress, Stop, frame_of, public
from manille.display.screen import CommandResult, Lines, Screen
from manille.engine.stats.estimate import MIN_DEALS
from manille.game.auction import Auction, opening
from manille.game.play_models import DEFAULT_PLAY
from manille.game.rules import DEFAULT_PRESET, Rules
from manille.game.standing import Pair
from manille.notation.calls import CallsLike, read_auction, read_decision
from manille.notation.cards import read_hand
from manille.notation.facts import FactsLike, facts_of_any_seat
from manille.notation.seating import PlayerLike, PlayersLike, pairs_in, refuse_slow
from manille.notation.standing import PairLike
from manille.search.settings import DEFAULT_SEED, MAX_DEALS, read_settings, settings_for_each
from manille.storage.files import as_path, writing
from manille.storage.rules_file import RulesLike, read_rules
from manille.surveys.plan import (
    CRIB_DEALS,
    DEFAULT_FOLDER,
    MAX_HANDS,
    MIN_HANDS,
    STRATEGY_DEALS,
    STRATEGY_HANDS,
    SURVEY_PRECISION,
    SurveyPlan,
    decider,
    read_plan,
    strategy_folder,
)
from manille.text.errors import SettingError
from manille.text.language import marked, say
from manille.text.numbers import check_seed, whole_number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from manille.surveys.crib import PointCountBidder
    from manille.surveys.crib_sheet import PrintedCrib
    from manille.surveys.shards import StoredSurvey
    from manille.surveys.strategy import Strategy
    from manille.surveys.summary import SurveySummary

UNFINISHED_STRATEGY = marked("Unfinished: the hands so far are kept. Ask for the same strategy again to go on.")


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

    def bidder_under(self, rules: Rules) -> PointCountBidder | None:
        """For the simulator: the same calls for many hands at once; None under other rules than the sheet's."""
        return self.printed.crib if rules == self.printed.rules else None

    @public
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one A4 page, as PDF, PNG or SVG."""
        from manille.display.charts import save_chart
        from manille.surveys.charts import plot_crib

        save_chart(functools.partial(plot_crib, self.printed), as_path(path))

    @public
    def __repr__(self) -> str:
        return "\n".join(self.printed.lines())


class Survey(DrawnResult):
    """The values of every choice for many hands at a decision: one survey or several, read from disk when asked for."""

    def __init__(self, surveys: Sequence[StoredSurvey]) -> None:
        super().__init__()
        self._surveys, self._sheets = surveys, dict[tuple[int, int], CribSheet]()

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

    def _labelled(self, rows: Sequence[Mapping[str, object]], *more_columns: str) -> pd.DataFrame:
        from manille.surveys.summary import CHOICE_COLUMNS, assumed_cells

        frame = frame_of(rows, (*CHOICE_COLUMNS, *more_columns), "choice")
        frame.attrs.update(assumed_cells(self._summary.stored.plan).items())
        return frame

    @property
    @public
    def choices(self) -> pd.DataFrame:
        """A row for each choice: on what share of hands it is `best`, its mean `value`, and its `cost` as a rule."""
        return self._labelled(self._summary.rows())

    @property
    @public
    def answers(self) -> pd.DataFrame:
        """The same for what a screen shows, such as `your longest suit`, with the share of hands that `held` it."""
        return self._labelled(self._summary.answer_rows(), "held")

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
        from manille.surveys.strategy import Strategy, refuse_unlike

        if not self._is_a_strategy:
            refuse_unlike(self._surveys)
        return Strategy(self._surveys)

    @property
    def _is_a_strategy(self) -> bool:
        """Whether these are the surveys that one call of `strategy` made."""
        folders = {stored.folder.parent if stored.plan.focused else None for stored in self._surveys}
        return len(self._surveys) > 1 and len(folders) == 1 and None not in folders

    @property
    @public
    def summary(self) -> pd.DataFrame:
        """A row for each cell of each heat map."""
        from manille.surveys.heat_map_tables import CELL_COLUMNS

        return frame_of(self._strategy.cell_rows(), (*CELL_COLUMNS, "given", "rules", "score", "players"))

    @property
    @public
    def auction(self) -> pd.DataFrame:
        """A row for each way that the auction can go at this table: its `share` of deals, and the declarers' score."""
        from manille.surveys.booklet import ending_rows
        from manille.surveys.summary import assumed_cells

        cells = assumed_cells(
            min((stored.plan for stored in self._surveys), key=lambda plan: decider(plan.auction) % 2)
        )
        return frame_of(ending_rows(self._strategy.endings)).assign(
            **{key: cells[key] for key in ("rules", "score", "players")}
        )

    @public
    def plot(self, ax: Axes | None = None, *, decision: str | None = None, topic: str | None = None) -> Axes:
        """Draw the first heat map, or the first of a `decision` and a `topic` that `summary` lists."""
        from manille.surveys.charts import plot_heat_map

        for heat_map in self._strategy.heat_maps:
            if decision in (None, heat_map.decision) and topic in (None, heat_map.topic):
                return plot_heat_map(heat_map, self._strategy.caption(heat_map), ax)
        maps = "; ".join(f"{heat_map.decision}, {heat_map.topic}" for heat_map in self._strategy.heat_maps)
        raise SettingError("There is no such heat map. By decision and topic, there are: {maps}.", maps=maps)

    @public
    def plot_all(self) -> Axes:
        """Draw every heat map on one figure, and return the first Axes."""
        from manille.surveys.charts import plot_heat_maps

        return plot_heat_maps(self._strategy.heat_maps, list(map(self._strategy.caption, self._strategy.heat_maps)))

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
        """Fit a point count to these hands, and measure what it costs on `deals` fresh deals at their table."""
        key = whole_number("deals", deals, MIN_DEALS, MAX_DEALS), check_seed(seed)
        if key not in self._sheets:
            self._sheets[key] = CribSheet(self._strategy.sheet(deals, seed, threads))
        return self._sheets[key]

    @public
    def report(
        self,
        path: str | os.PathLike[str],
        crib_sheet: CribSheet | None = None,
        *,
        progress: Progress = None,
        stop: Stop = None,
    ) -> None:
        """Write a booklet as one self-contained HTML page: a crib sheet, what goes with it, and every heat map."""
        page = self._strategy.page((crib_sheet or self.crib_sheet()).printed)
        with writing(path) as draft:
            draft.write_text(page, encoding="utf-8")

    def command_result(self) -> CommandResult:
        """What `manille survey` prints: a row for each choice."""
        return self._summary.command_result()

    def chart_result(self, crib_sheet: CribSheet) -> CommandResult:
        """What `manille chart` prints: every heat map, and this crib sheet."""
        return self._strategy.chart_result(crib_sheet.printed, self.complete)

    def strategy_result(self, crib_sheet: CribSheet) -> CommandResult:
        """What `manille strategy` prints: this crib sheet, and how the auction goes."""
        return self._strategy.strategy_result(crib_sheet.printed)

    def _screen(self) -> Screen:
        from manille.surveys.summary import SurveySummary, summaries_screen

        if self._is_a_strategy and not self.complete:
            return [[Lines([say(UNFINISHED_STRATEGY)], "warning")]]
        if self._is_a_strategy:
            return cast(Screen, self.strategy_result(self.crib_sheet()).screen)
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
    score: PairLike = None,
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
    With `score=(us, them)`, meant from the side that decides, they are valued by the chance of the manche.
    An interrupt keeps what is done, and the same call goes on from there. With `scheduler`, the address of a
    Dask scheduler, its workers value the hands.
    """
    auction = read_auction(after, read_rules(rules))
    table = table_of(decider(auction), auction.rules, play, players, score)
    settings = settings_for_each(table.players, deals, precision, seed, threads, SURVEY_PRECISION)
    facts = facts_of_any_seat(given, decider(auction), lang, auction.contract)
    plan = read_plan(replace(table.question, auction=auction, facts=facts), hands, every_hand, settings)
    from manille.surveys.running import run_surveys

    return Survey(run_surveys({plan.usual_folder if folder is None else as_path(folder): plan}, scheduler))


@public
def strategy(
    rules: RulesLike = DEFAULT_PRESET,
    folder: str | os.PathLike[str] | None = None,
    *,
    play: PlayerLike = DEFAULT_PLAY,
    players: PlayersLike = None,
    score: PairLike = None,
    hands: int = STRATEGY_HANDS,
    deals: int = STRATEGY_DEALS,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    scheduler: str | None = None,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Survey:
    """Survey every decision of the auction for one table, on about so many `hands` in all, with so many `deals` each.

    `us` and `them` among the `players`, and the `score`, are meant from the reader's side, whether it deals or defends.
    Most hands go where the call is in doubt. An interrupt keeps what is done, and the same call goes on from there.
    """
    chosen, hands = read_rules(rules), whole_number("hands", hands, MIN_HANDS, MAX_HANDS)
    described = pairs_in(players)

    def plan_at(auction: Auction) -> SurveyPlan:
        table = table_of(auction.seat, chosen, play, described, score)
        refuse_slow(table.players)
        settings = read_settings(table.players, deals, None, seed, threads)
        return replace(read_plan(replace(table.question, auction=auction), hands, False, settings), focused=True)

    place = strategy_folder(list(map(plan_at, opening(chosen).decisions))) if folder is None else as_path(folder)
    from manille.surveys.running import run_surveys
    from manille.surveys.whole_auction import plans_for

    return Survey(run_surveys(plans_for(chosen, hands, plan_at, place), scheduler))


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
