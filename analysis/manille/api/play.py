"""Questions about card play. Input is checked before numba is imported, which takes a while."""

from manille.game.auction import CallsLike
from manille.game.cards import Card
from manille.game.notation import CardsLike
from manille.game.question import card_question
from manille.game.rules import DEFAULT_PRESET, RulesLike
from manille.game.settings import DEFAULT_PLAY, DEFAULT_SEED, check_play, check_seed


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
    from manille.api import running

    return running.choose_card(question, play, seed)
