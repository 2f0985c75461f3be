"""Reading who sits where, from what a user passes as `play` and `players`."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from manille.game.cards import EAST, NORTH, SEATS, SOUTH, WEST, partner
from manille.game.play_models import DEFAULT_PLAY, PLAY_MODELS, is_fast, is_model_name
from manille.game.players import DEFAULT_PLAYER, TRAITS, Player, Seating
from manille.game.styles import STYLES
from manille.notation.facts import read_seat
from manille.text.errors import NotationError, SettingError
from manille.text.numbers import read_number
from manille.text.reading import any_of, folded, reads
from manille.text.vocabulary import NEIGHBOUR_WORDS, SEAT_WORDS, SIDE_WORDS, STYLE_WORDS

PlayerLike = Player | str | Callable[..., Any]
PlayersLike = Mapping[str, PlayerLike] | Iterable[tuple[str, PlayerLike]] | None
# A pattern for any word that names a seat or a side.
WHO = any_of([*SEAT_WORDS, *NEIGHBOUR_WORDS, *SIDE_WORDS])
_SEAT_AND_SIGN = re.compile(rf"(?:^|[\s,;]+)({WHO})\s*[=:]\s*")


def _setting(word: str) -> tuple[str, object]:
    """Reads one word, such as `novice`, `bold` or `doubling=8`, into the name and value of an argument of `Player`."""
    trait, sign, text = (part.strip() for part in word.partition("="))
    if sign and (trait := trait.replace("-", "_")) in TRAITS:
        return trait, text if (number := read_number(text)) is None else float(number)
    if word in STYLE_WORDS:
        return "style", word
    if is_model_name(word):
        return "play", word
    raise SettingError(
        "'{word:.40}' does not describe a player. Give a play model ({models}), a style ({styles}), "
        "or a number for one of {traits}, as in novice,bold or doubling=8.",
        word=word,
        models=", ".join(PLAY_MODELS),
        styles=", ".join(STYLES),
        traits=", ".join(TRAITS),
    )


def read_player(written: object, usual: Player = DEFAULT_PLAYER) -> Player:
    """The player that a `Player`, a bot or words describe. Words that give no card play keep that of `usual`."""
    if isinstance(written, Player):
        return written
    if callable(written):
        return Player(written)
    if isinstance(written, str) and written == DEFAULT_PLAY:
        return DEFAULT_PLAYER
    settings: dict[str, Any] = {}
    # No word starts with a digit, so a comma before one is part of a number.
    for key, value in (_setting(word.strip()) for word in re.split(",(?![0-9])", folded(str(written)))):
        if key in settings:
            raise SettingError("{key} is set twice.", key=key)
        settings[key] = value
    if settings.keys().isdisjoint({"play", "skill"}):
        settings |= {"play": usual.play, "skill": usual.skill}
    return Player(**settings)


def pairs_in(players: PlayersLike) -> list[tuple[str, PlayerLike]]:
    """The (seat, player) pairs of a mapping or of a sequence."""
    if isinstance(players, Iterable | None) and not isinstance(players, str):
        pairs = list(players.items() if isinstance(players, Mapping) else () if players is None else players)
        if all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            return pairs
    raise SettingError("Players are given by seat, such as {{'west': 'novice'}}; not {players!r}.", players=players)


def described_seats(words: object) -> tuple[tuple[str, PlayerLike], ...]:
    """Reads `west=novice,bold partner=timid`, `novice` for all four, or a mapping, into pairs of seat and player.

    It returns none for any other text, such as four people's names.
    """
    if isinstance(words, Mapping):
        return tuple(words.items())
    if reads(read_player, words):
        return tuple((seat, read_player(words)) for seat in SEATS)
    before, *parts = _SEAT_AND_SIGN.split(folded(str(words)))
    return () if before else tuple(zip(parts[::2], parts[1::2], strict=True))


def refuse_bots(players: Iterable[Player]) -> None:
    if any(callable(player.play) for player in players):
        raise SettingError(
            "A bot can sit only in self-play and in duels. A bidding function f is given as Player(style=f)."
        )


def read_seating(play: object, players: PlayersLike = None, own_seat: int = SOUTH) -> Seating:
    """Seats the `players` who are named, and the player `play` everywhere else. Any of them may be a bot."""
    usual, named = read_player(play), dict[int, Player]()
    for word, written in pairs_in(players):
        player = read_player(written, usual)
        for seat in read_seats(word, own_seat):
            if named.setdefault(seat, player) != player:
                raise SettingError(
                    "{seat} is given two players. Describe him at one go, as in novice,bold.", seat=SEATS[seat].title()
                )
    return Seating(*(named.get(seat, usual) for seat in range(len(SEATS))))


def seating_to_analyse(play: object, players: PlayersLike = None, own_seat: int = SOUTH) -> Seating:
    """Seats the players as `read_seating` does, but refuses a bot."""
    refuse_bots(seating := read_seating(play, players, own_seat))
    return seating


def read_seats(word: object, own_seat: int) -> tuple[int, ...]:
    """The seats that a word names: one seat, a side, or all the others."""
    ours = own_seat, partner(own_seat)
    theirs = tuple(seat for seat in range(len(SEATS)) if seat not in ours)
    sides = {"us": ours, "them": theirs, "others": (*theirs, partner(own_seat))}
    sides |= {"declarers": (SOUTH, NORTH), "defenders": (WEST, EAST)}
    name = folded(str(word))
    try:
        return sides[SIDE_WORDS[name]] if name in SIDE_WORDS else (read_seat(name, own_seat),)
    except NotationError as error:
        raise NotationError("{cause} The sides are us, them, declarers, defenders and others.", cause=error) from None


def refuse_slow(players: Iterable[Player]) -> None:
    for play in (str(player.play) for player in players):
        if not is_fast(play):
            raise SettingError("Reviews, matches and strategies need a fast play model, and {play} is slow.", play=play)
