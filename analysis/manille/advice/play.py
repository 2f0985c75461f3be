"""Questions about card play. Input is checked before numba is imported, which takes a while."""

from collections.abc import Iterable

from manille.advice.analysis import Analysis
from manille.advice.settings import DEFAULT_PLAY, DEFAULT_SEED, check_play, check_seed, read_settings
from manille.display.speech import speaks
from manille.game.auction import CallsLike
from manille.game.cards import Card
from manille.game.facts import FactsLike
from manille.game.notation import CardsLike
from manille.game.question import card_question, open_question
from manille.game.rules import DEFAULT_PRESET, RulesLike
from manille.text.errors import SettingError


@speaks
def choose_card(
    hand: CardsLike,
    after: CallsLike,
    played: CardsLike = "",
    play: str = DEFAULT_PLAY,
    seed: int = DEFAULT_SEED,
    *,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
) -> Card:
    """The card that a simulated player on turn picks, from the cards he still holds and all those played."""
    question = card_question(hand, after, played, (), rules, lang)
    play, seed = check_play(play), check_seed(seed)
    if play == "open":
        raise SettingError("open sees all four hands, so it cannot choose from one. Use solve.")
    from manille.advice import running

    return running.choose_card(question, play, seed)


@speaks
def analyse_play(
    hand: CardsLike,
    after: CallsLike,
    played: CardsLike = "",
    given: FactsLike = (),
    play: str = DEFAULT_PLAY,
    deals: int | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    *,
    precision: float | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
) -> Analysis:
    """What each legal card is worth to the player on turn, who still holds `hand`. The rest is as for `analyse`."""
    question = card_question(hand, after, played, given, rules, lang)
    settings = read_settings(play, deals, precision, seed, threads, question.play_outs_a_deal)
    from manille.advice import running

    return Analysis(running.value_choices(question, settings))


@speaks
def solve(
    hands: Iterable[CardsLike],
    after: CallsLike,
    played: CardsLike = "",
    *,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
) -> int:
    """The declarers' final points with open cards and best play, from the four hands as dealt, South first."""
    deal = open_question(hands, after, played, rules, lang)
    from manille.advice.study.solution import declarers_points

    return declarers_points(deal)
