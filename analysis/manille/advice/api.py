"""Questions about one decision. Input is checked before numba and pandas are imported, which takes a while."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from manille.advice.analysis import Analysis
from manille.deals.view import View
from manille.display.caller import Progress, Stop, public
from manille.game.cards import Card
from manille.game.play_models import DEFAULT_PLAY, refuse_clairvoyant
from manille.game.players import Player
from manille.game.question import Question
from manille.game.rules import DEFAULT_PRESET
from manille.notation.calls import CallsLike, read_auction
from manille.notation.cards import CardsLike, read_hand
from manille.notation.deals import read_open_deal
from manille.notation.facts import FactsLike, read_facts
from manille.notation.questions import at_score, call_question, card_question, card_questions
from manille.notation.seating import (
    PlayerLike,
    PlayersLike,
    read_player,
    refuse_bots,
    seating_to_analyse,
)
from manille.notation.standing import PairLike
from manille.search.settings import DEFAULT_SEED, MAX_SAMPLE, Settings, read_settings
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import SettingError
from manille.text.language import current_language
from manille.text.numbers import check_seed, whole_number

if TYPE_CHECKING:
    import pandas as pd


def _question_of(view: object) -> Question:
    if not isinstance(view, View):
        raise SettingError("Expected a view, such as deal.view(), not {kind}.", kind=type(view).__name__)
    return view.question


def _honest_player(written: PlayerLike) -> Player:
    """The simulated player that is described, if he can choose from one seat's view."""
    refuse_bots([player := read_player(written)])
    refuse_clairvoyant(str(player.play))
    return player


def _run_analysis(question: Question, settings: Settings, other_versions: Sequence[Question] = ()) -> Analysis:
    from manille.advice.answers import refuse_if_guessed
    from manille.search.values import value_choices

    refuse_if_guessed(findings := value_choices(question, settings), other_versions)
    return Analysis(findings)


@public
def analyse(
    hand: CardsLike,
    after: CallsLike = "",
    given: FactsLike = (),
    play: PlayerLike = DEFAULT_PLAY,
    deals: int | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    *,
    precision: float | None = None,
    score: PairLike = None,
    manches: PairLike = None,
    carried: bool = False,
    players: PlayersLike = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Analysis:
    """What each call is worth to the player who holds `hand` and speaks after the calls `after`.

    It plays `deals` deals, a million by default, or as many as bring every interval within `precision`
    points. An interrupt returns the partial result. With `score=(us, them)` the choices are ranked by
    the chance of the manche. `players` maps seats or sides to a `Player` or to the words for one,
    and the player `play` sits in the other seats.
    """
    question = at_score(call_question(hand, after, given, read_rules(rules), lang), score, manches, carried)
    seating = seating_to_analyse(play, players, question.seat)
    return _run_analysis(question, read_settings(seating, deals, precision, seed, threads, len(question.choices)))


@public
def sample(
    hand: CardsLike,
    after: CallsLike = "",
    given: FactsLike = (),
    deals: int = 1000,
    seed: int = DEFAULT_SEED,
    *,
    score: PairLike = None,
    manches: PairLike = None,
    carried: bool = False,
    players: PlayersLike = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> pd.DataFrame:
    """The first `deals` layouts that `analyse` plays with this seed: four dotted hands and a weight."""
    question = at_score(call_question(hand, after, given, read_rules(rules), lang), score, manches, carried)
    seating = seating_to_analyse(DEFAULT_PLAY, players, question.seat)
    settings = Settings(seating, whole_number("deals", deals, 1, MAX_SAMPLE), seed=check_seed(seed))
    from manille.advice.breakdown import deals_frame

    return deals_frame(question, settings)


@public
def call_chances(
    hand: CardsLike,
    after: CallsLike = "",
    *,
    score: PairLike = None,
    manches: PairLike = None,
    carried: bool = False,
    players: PlayersLike = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> dict[str, float]:
    """How a simulated player bids this hand: the chance of each choice."""
    question = at_score(call_question(hand, after, (), read_rules(rules), lang), score, manches, carried)
    player = seating_to_analyse(DEFAULT_PLAY, players, question.seat)[question.seat]
    from manille.search import moves

    return moves.call_chances(question, player)


@public
def card_chances(
    view: View, player: PlayerLike = DEFAULT_PLAY, *, lang: str = "en", progress: Progress = None, stop: Stop = None
) -> dict[Card, float]:
    """How a simulated player would play from this view: the chance of each legal card."""
    if not (question := _question_of(view)).history:
        raise SettingError("This view faces a call. Use call_chances.")
    chosen = _honest_player(player)
    from manille.search import moves

    return moves.card_chances(question, chosen)


@public
def choose_card(
    hand: CardsLike,
    after: CallsLike,
    played: CardsLike = "",
    play: PlayerLike = DEFAULT_PLAY,
    seed: int = DEFAULT_SEED,
    *,
    score: PairLike = None,
    carried: bool = False,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Card:
    """The card that a simulated player on turn picks, from the cards he still holds and all those played."""
    question = at_score(card_question(hand, after, played, (), read_rules(rules), lang), score, None, carried)
    player, seed = _honest_player(play), check_seed(seed)
    from manille.search import moves

    return moves.choose_card(question, player, seed)


@public
def analyse_play(
    hand: CardsLike,
    after: CallsLike,
    played: CardsLike = "",
    given: FactsLike = (),
    play: PlayerLike = DEFAULT_PLAY,
    deals: int | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    *,
    precision: float | None = None,
    score: PairLike = None,
    manches: PairLike = None,
    carried: bool = False,
    players: PlayersLike = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Analysis:
    """What each legal card is worth to the player on turn, who still holds `hand`. The rest is as for `analyse`."""
    versions = card_questions(hand, after, played, given, read_rules(rules), lang)
    question, *others = (at_score(each, score, manches, carried) for each in versions)
    seating = seating_to_analyse(play, players, question.seat)
    settings = read_settings(seating, deals, precision, seed, threads, len(question.choices))
    return _run_analysis(question, settings, others)


@public
def advise(
    view: View,
    *,
    given: FactsLike = (),
    play: PlayerLike = DEFAULT_PLAY,
    players: PlayersLike = None,
    deals: int | None = None,
    precision: float | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Analysis:
    """What each choice is worth to the player whose view it is, call or card, at the deal's rules and score."""
    question = _question_of(view)
    facts = read_facts(given, question.dealt, question.seat, lang, question.auction.contract)
    seating = seating_to_analyse(play, players, question.seat)
    settings = read_settings(seating, deals, precision, seed, threads, len(question.choices))
    return _run_analysis(replace(question, facts=facts), settings)


@public
def solve(
    hands: Iterable[CardsLike],
    after: CallsLike,
    played: CardsLike = "",
    *,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
) -> int:
    """The declarers' final points with open cards and best play, from the four hands as dealt, South first."""
    deal = read_open_deal(hands, after, played, read_rules(rules), lang)
    from manille.search.solution import declarers_points

    return declarers_points(deal)


@public
def explorer(
    hand: CardsLike | None = None, after: CallsLike = "", *, rules: RulesLike = DEFAULT_PRESET, lang: str = "en"
) -> Any:
    """A Jupyter widget: click cards and calls, and the advice follows."""
    cards, auction = 0 if hand is None else read_hand(hand, lang), read_auction(after, read_rules(rules))
    if not importlib.util.find_spec("ipywidgets"):
        raise SettingError("The explorer needs ipywidgets. In manille's folder, run: pip install '.[notebook]'")
    from manille.advice.widget import Explorer

    return Explorer(cards, auction, current_language())
