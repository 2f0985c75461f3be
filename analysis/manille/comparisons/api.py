"""One question in several cases. Input is checked before numba and pandas are imported."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from manille.comparisons.cases import Variations, read_variations
from manille.comparisons.compared import Cases, Compared
from manille.comparisons.wording import comparison_screen, headline
from manille.display.caller import DrawnResult, Progress, Stop, frame_of, public
from manille.display.screen import CommandResult, Screen
from manille.game.cards import PACK, Card, cards_in
from manille.game.play_models import DEFAULT_PLAY, is_fast
from manille.game.rules import DEFAULT_PRESET
from manille.notation.calls import CallsLike
from manille.notation.cards import CardsLike
from manille.notation.facts import FactsLike
from manille.notation.seating import PlayerLike, PlayersLike
from manille.notation.standing import PairLike
from manille.search.findings import Case
from manille.search.settings import DEFAULT_SEED, settings_for_each
from manille.storage.rules_file import RulesLike

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

COMPARISON_PRECISION = 0.2


class Comparison(DrawnResult):
    """What each choice is worth in several cases of one question, and how that changes from the first case."""

    def __init__(self, found: Cases) -> None:
        super().__init__()
        self._found = found

    @property
    @public
    def table(self) -> pd.DataFrame:
        """A row for each case and choice."""
        return frame_of(self._found.rows())

    @property
    @public
    def verdict(self) -> str:
        """The sentence that says what to do in which cases."""
        return headline(self._found)

    @property
    def complete(self) -> bool:
        """Whether the run went to its end, and no interrupt cut it short."""
        return self._found.complete

    @public
    def plot(self) -> Axes:
        """Draw a new figure that suits what was varied, and return its first Axes."""
        from manille.comparisons.charts import plot_comparison

        return plot_comparison(self._found)

    def command_result(self) -> CommandResult:
        """What `manille compare` prints."""
        rows, seed = self._found.rows(), self._found.cases[0].found.findings.settings.seed
        record = {"vary": self._found.keys, "seed": seed, "complete": self.complete, "rows": rows}
        return CommandResult(self._screen(), record, rows)

    def _screen(self) -> Screen:
        return comparison_screen(self._found)


def _with_swaps(asked: Variations) -> list[tuple[Case, Card | None]]:
    """Every case in the order of the product, each with the card that stands in the place of the varied one."""
    if asked.card is None:
        return [(case, None) for case in asked.cases.values()]
    from manille.search.swaps import with_card_swapped

    at, order, cases = asked.keys.index("card"), [asked.card, *cards_in(PACK)], {}
    for places, (question, players) in asked.cases.items():
        for card, swapped in {asked.card: question, **with_card_swapped(question, asked.card)}.items():
            cases[*places[:at], order.index(card), *places[at + 1 :]] = Case(swapped, players), card
    return [cases[places] for places in sorted(cases)]


@public
def compare(
    hand: CardsLike | None = None,
    after: CallsLike = "",
    given: FactsLike = (),
    play: PlayerLike = DEFAULT_PLAY,
    deals: int | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    *,
    vary: Mapping[str, object],
    played: CardsLike = "",
    precision: float | None = None,
    score: PairLike = None,
    manches: PairLike = None,
    carried: bool = False,
    players: PlayersLike = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Comparison:
    """What each choice is worth in every case of a question, each value within ±0.2 unless told otherwise.

    `vary` gives the values to try for `hand`, `after`, `rules`, `score`, `players` or `given`, and the cases are their
    product. Its `card` is one of the hand, which is swapped for each of the others. After a finished auction, or with
    cards `played`, the choices are cards. The rest is as for `analyse`.
    """
    question = {"hand": hand, "after": after, "played": played, "given": given, "rules": rules, "lang": lang}
    table = {"score": score, "manches": manches, "carried": carried, "play": play, "players": players}
    asked = read_variations(vary, question | table)
    slowest = min((case.players for case in asked.cases.values()), key=lambda each: is_fast(each.slowest_play))
    settings = settings_for_each(slowest, deals, precision, seed, threads, COMPARISON_PRECISION)
    from manille.search.side_by_side import side_by_side

    cases, cards = zip(*_with_swaps(asked), strict=True)
    return Comparison(Cases(asked.keys, list(map(Compared, side_by_side(cases, settings), cards))))
