"""What the calls and cards tell. Input is checked before numba and pandas are imported."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from manille.display.caller import DrawnResult, Progress, Stop, frame_of, public
from manille.display.screen import CommandResult, Screen
from manille.game.cards import PACK_SIZE
from manille.game.history import possible_cards, replay
from manille.game.play_models import DEFAULT_PLAY
from manille.game.question import Question
from manille.game.rules import DEFAULT_PRESET, Rules
from manille.notation.calls import CallsLike, read_auction
from manille.notation.cards import CardsLike, all_named, each_once, read_played
from manille.notation.facts import FactsLike, facts_of_any_seat
from manille.notation.questions import at_score, call_or_card_question
from manille.notation.seating import PlayerLike, PlayersLike, seating_to_analyse
from manille.notation.standing import PairLike
from manille.search.settings import DEFAULT_SEED, read_settings
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import IllegalError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from manille.search.holdings import Inference

HOLDINGS_DEALS = 100_000


class Holdings(DrawnResult):
    """How likely each fact about the hidden hands has become, beside how likely it is by chance alone."""

    def __init__(self, found: Inference) -> None:
        super().__init__()
        self._found = found

    @property
    @public
    def table(self) -> pd.DataFrame:
        """A row for each hidden seat and fact, the most telling first."""
        from manille.inference.screen import tell_rows

        return frame_of(tell_rows(self._found))

    @property
    def complete(self) -> bool:
        """Whether the run went to its end, and no interrupt cut it short."""
        return self._found.complete

    @public
    def plot(self) -> Axes:
        """Draw the most telling facts, and where each card lies, on a new figure. Return its first Axes."""
        from manille.inference.charts import plot_holdings

        return plot_holdings(self._found)

    def command_result(self) -> CommandResult:
        """What `manille holdings` prints."""
        from manille.inference.screen import tell_rows

        found, rows = self._found, tell_rows(self._found)
        record = {"seed": found.settings.seed, "deals": found.deals, "complete": found.complete, "rows": rows}
        return CommandResult(self._screen(), record, rows)

    def _screen(self) -> Screen:
        from manille.inference.screen import holdings_screen

        return holdings_screen(self._found)


def _position(
    hand: CardsLike | None, after: CallsLike, played: CardsLike, given: FactsLike, rules: Rules, lang: str
) -> Question:
    """The position as the seat on turn sees it or, without a hand, as somebody does who sees no hand at all."""
    auction, cards = read_auction(after, rules), each_once(all_named(read_played(played, lang)))
    if hand:
        return call_or_card_question(hand, after, cards, given, rules, lang)
    if len(cards) == PACK_SIZE:
        raise IllegalError("All 32 cards have been played.")
    if cards and possible_cards(replay(auction, cards), {}) is None:
        raise IllegalError("No deal fits these cards: too many players have shown that they lack the same suit.")
    question = Question(0, auction.finished() if cards else auction, (), cards)
    return replace(question, facts=facts_of_any_seat(given, question.seat, lang, auction.contract))


@public
def holdings(
    after: CallsLike = "",
    hand: CardsLike | None = None,
    played: CardsLike = "",
    *,
    given: FactsLike = (),
    score: PairLike = None,
    manches: PairLike = None,
    carried: bool = False,
    play: PlayerLike = DEFAULT_PLAY,
    players: PlayersLike = None,
    deals: int = HOLDINGS_DEALS,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Holdings:
    """What the calls `after` and the cards `played` say about each hidden hand, against chance.

    With a `hand`, it is as the seat on turn sees it, who still holds those cards. Without one, all four are hidden.
    """
    question = at_score(_position(hand, after, played, given, read_rules(rules), lang), score, manches, carried)
    settings = read_settings(seating_to_analyse(play, players, question.seat), deals, None, seed, threads)
    from manille.search.holdings import inferred

    return Holdings(inferred(question, settings))
