"""Bots: users' functions of a view, as players."""

import contextlib
import runpy
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError
from typing import cast

from manille.deals.view import View
from manille.game.cards import Card, listed, mask_of
from manille.game.players import Player, words_for
from manille.storage.files import cause_of
from manille.text.errors import IllegalError, ManilleError, SettingError

# Returns a card; or several, or None for all, to leave the choice among them to `club`.
Bot = Callable[[View], str | Collection[str] | None]


def bot_in_file(name: str) -> Bot | None:
    """The function that `bots.py:never_lead_trumps` names; None for any other kind of name."""
    path, _, function = name.rpartition(":")
    if name.endswith(".py"):
        raise SettingError("Name the bot after its file, as in {path}:never_lead_trumps.", path=name)
    if not path.endswith(".py"):
        return None
    try:
        bot = runpy.run_path(path).get(function)
    except Exception as error:
        cause = cause_of(error) if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
        raise SettingError("Cannot read {path}: {cause}", path=path, cause=cause) from None
    if not callable(bot):
        raise SettingError("{path} has no function {function}.", path=path, function=function)
    return cast(Bot, bot)


def cards_from(bot: Bot, view: View, deal: int) -> int:
    """Ask a bot, check its answer, and return it as a set of cards, which is empty if any will do."""
    try:
        answer = bot(view)
    except CancelledError:
        raise
    except Exception as error:
        raise IllegalError(
            "In deal {deal}, {bot} raised {error!r}. It was handed {view!r}.",
            deal=deal,
            bot=words_for(Player(bot)),
            error=error,
            view=view,
        ) from error
    if answer is None:
        return 0
    with contextlib.suppress(ManilleError):
        words = answer if isinstance(answer, list | tuple | set | frozenset) else [answer]
        if (cards := {Card(word if isinstance(word, str) else "") for word in words}).issubset(view.choices):
            return mask_of(cards)
    raise IllegalError(
        "In deal {deal}, {bot} returned {answer!r}, but the legal cards are {cards}. It was handed {view!r}.",
        deal=deal,
        bot=words_for(Player(bot)),
        answer=answer,
        cards=listed(map(Card, view.choices)),
        view=view,
    )
