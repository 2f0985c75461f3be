"""Reading who sits where, from what a user passes as `play`, `styles` and `players`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from manille.game.cards import EAST, NORTH, SEATS, SOUTH, WEST, partner
from manille.game.play_models import PLAY_MODELS, check_play, is_model_name
from manille.game.players import TRAITS, Player, Seating
from manille.game.styles import STYLES, Style, check_style
from manille.notation.facts import read_seat
from manille.text.errors import NotationError, SettingError
from manille.text.reading import folded
from manille.text.vocabulary import SIDE_WORDS, STYLE_WORDS

PlayerLike = Player | str | Callable[..., Any]
PlayersLike = Mapping[str, PlayerLike] | Iterable[tuple[str, PlayerLike]] | None
StylesLike = Mapping[str, Style] | Iterable[tuple[str, Style]] | None


def _setting(word: str) -> tuple[str, object]:
    """One word of a description, such as `novice`, `bold` or `doubling=8`, as an argument of `Player`."""
    trait, sign, number = (part.strip() for part in word.partition("="))
    if sign and (trait := trait.replace("-", "_")) in TRAITS:
        try:
            return trait, float(number)
        except ValueError:
            return trait, number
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


def read_player(written: object, play: str | Callable[..., Any]) -> Player:
    """A `Player`, a bot, or words. Where the words don't say how he plays the cards, it is like `play`."""
    if isinstance(written, Player):
        return written
    if callable(written):
        return Player(written)
    settings: dict[str, Any] = {}
    for key, value in (_setting(word.strip()) for word in folded(str(written)).split(",")):
        if key in settings:
            raise SettingError("{key} is set twice.", key=key)
        settings[key] = value
    if "skill" not in settings:
        settings.setdefault("play", play)
    return Player(**settings)


def pairs_in(players: PlayersLike) -> list[tuple[str, PlayerLike]]:
    if (pairs := seat_pairs(players)) is None:
        raise SettingError("Players are given by seat, such as {{'west': 'novice'}}; not {players!r}.", players=players)
    return pairs


def refuse_bots(players: Iterable[Player]) -> None:
    if any(callable(player.play) for player in players):
        raise SettingError("A bot can sit only in self-play and in duels. A bidding function is given as a style.")


def read_seating(play: object, styles: StylesLike, players: PlayersLike, own_seat: int) -> Seating:
    """Whoever is not named plays like `play`. Any of them may be a bot."""
    usual = play if callable(play) else check_play(play)
    named: dict[int, Player] = {}
    for word, written in pairs_in(players):
        player = read_player(written, usual)
        for seat in read_seats(word, own_seat):
            if named.setdefault(seat, player) != player:
                raise SettingError(
                    "{seat} is given two players. Describe him at one go, as in novice,bold.", seat=SEATS[seat].title()
                )
    seated, unnamed = [], Player(usual)
    for seat, style in enumerate(read_styles(styles, own_seat)):
        player = named.get(seat, unnamed)
        if style and player.style not in (None, style):
            raise SettingError("{seat} is given two styles.", seat=SEATS[seat].title())
        seated.append(replace(player, style=style) if style else player)
    return Seating(*seated)


def seating_to_analyse(play: object, styles: StylesLike, players: PlayersLike, own_seat: int) -> Seating:
    refuse_bots(seating := read_seating(check_play(play), styles, players, own_seat))
    return seating


def read_seats(word: object, own_seat: int) -> tuple[int, ...]:
    """A seat, a side, or all the others."""
    ours = own_seat, partner(own_seat)
    theirs = tuple(seat for seat in range(len(SEATS)) if seat not in ours)
    sides = {"us": ours, "them": theirs, "others": (*theirs, partner(own_seat))}
    sides |= {"declarers": (SOUTH, NORTH), "defenders": (WEST, EAST)}
    name = folded(str(word))
    try:
        return sides[SIDE_WORDS[name]] if name in SIDE_WORDS else (read_seat(name, own_seat),)
    except NotationError as error:
        raise NotationError("{cause} The sides are us, them, declarers, defenders and others.", cause=error) from None


def seat_pairs(by_seat: object) -> list[tuple[str, Any]] | None:
    """The pairs of a mapping or of a sequence of pairs, and none for None; or None, for anything else."""
    if isinstance(by_seat, str) or not isinstance(by_seat, Iterable | None):
        return None
    pairs = list(by_seat.items() if isinstance(by_seat, Mapping) else () if by_seat is None else by_seat)
    return pairs if all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs) else None


def read_styles(styles: StylesLike, own_seat: int) -> tuple[Style | None, ...]:
    """By seat; None where no style was set."""
    if (pairs := seat_pairs(styles)) is None:
        raise SettingError("Styles are given by seat, such as {{'west': 'bold'}}; not {styles!r}.", styles=styles)
    by_seat: list[Style | None] = [None] * len(SEATS)
    for word, written in pairs:
        style = check_style(written)
        for seat in read_seats(word, own_seat):
            if by_seat[seat] not in (None, style):
                raise SettingError("{seat} is given two styles.", seat=SEATS[seat].title())
            by_seat[seat] = style
    return tuple(by_seat)
