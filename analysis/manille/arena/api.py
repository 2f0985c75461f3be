"""Ways of playing and of bidding, among themselves and against each other."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from manille.arena.bots import Bot, check_player
from manille.arena.outcomes import Duel, MatchRecord
from manille.display.caller import Progress, Stop, frame_of, public
from manille.engine.stats.estimate import MIN_DEALS
from manille.game.cards import SEATS, SOUTH
from manille.game.play_models import DEFAULT_PLAY
from manille.game.players import Player, Seating
from manille.game.rules import DEFAULT_PRESET
from manille.game.styles import OPTIMAL, Style, check_style
from manille.notation.seating import PlayersLike, StylesLike, read_seating, read_seats
from manille.search.settings import DEFAULT_SEED, MAX_DEALS, MAX_SAMPLE, Settings, default_deals, read_settings
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import SettingError
from manille.text.numbers import check_seed, check_threads, whole_number

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_MATCHES = 20_000
ARENA_DEALS, BOT_DEALS = 100_000, 20_000
BIDDINGS = ("fitted", "longest")
# Card by card, a slow player's deal costs about what so many straight play-outs do.
_PLAY_OUTS_A_DUEL = 8


def self_play_settings(
    deals: int, most: int, play: object, styles: StylesLike, players: PlayersLike, seed: int, threads: int | None
) -> Settings:
    seating = read_seating(play, styles, players, SOUTH)
    return Settings(seating, whole_number("deals", deals, 1, most), None, check_seed(seed), check_threads(threads))


@public
def self_play(
    deals: int,
    play: str | Bot = DEFAULT_PLAY,
    styles: StylesLike = None,
    seed: int = DEFAULT_SEED,
    *,
    players: PlayersLike = None,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> pd.DataFrame:
    """A table of deals, bid in the `styles` and played like `play`, but for the seats that are given `players`.

    Shuffled deals are independent, while an unshuffled pack is carried from row to row. More deals with the same seed
    start with the same rows. An interrupt returns those that were finished.
    """
    settings, chosen = self_play_settings(deals, MAX_SAMPLE, play, styles, players, seed, threads), read_rules(rules)
    from manille.arena.self_play import as_frame

    return as_frame(chosen, settings)


@public
def duel(
    first: str | Bot,
    second: str | Bot = DEFAULT_PLAY,
    deals: int | None = None,
    seed: int = DEFAULT_SEED,
    *,
    bidding: str = "fitted",
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Duel:
    """What one way of playing the cards gains over another, on deals that are played from both sides.

    A player is a model's name, or a bot: a function of a `View` that returns a card, or None to play as `club` would.
    It may also return several cards, for `club` to choose from.
    With `bidding="longest"` the dealer names his longest suit, nobody doubles, and the margin is in points won.
    """
    players, chosen = (check_player(first), check_player(second)), read_rules(rules)
    if bidding not in BIDDINGS:
        raise SettingError("bidding takes one of {takes}, not {value!r}.", takes=", ".join(BIDDINGS), value=bidding)
    if deals is None:
        deals = min(
            BOT_DEALS if callable(player) else default_deals(player, _PLAY_OUTS_A_DUEL, ARENA_DEALS)
            for player in players
        )
    settings = read_settings(DEFAULT_PLAY, deals, None, seed, threads)
    from manille.arena import duels

    return duels.duel(
        chosen, bidding, replace(settings, players=Seating.by_sides(Player(players[0]), Player(players[1])))
    )


@public
def play_matches(
    first: Style,
    second: Style = OPTIMAL,
    *,
    matches: int = DEFAULT_MATCHES,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    progress: Progress = None,
    stop: Stop = None,
) -> MatchRecord:
    """Whole matches between two sides' styles, in pairs that get the same cards with the sides swapped."""
    first, second, chosen = check_style(first), check_style(second), read_rules(rules)
    pairs = -(-whole_number("matches", matches, 2 * MIN_DEALS, MAX_DEALS) // 2)
    settings = read_settings(DEFAULT_PLAY, pairs, None, seed, threads)
    from manille.arena.matches import play_pairs

    return play_pairs(chosen, replace(settings, players=Seating.of(DEFAULT_PLAY, (first, second) * 2)))


@public
def bidding_cost(
    style: Style,
    *,
    seats: str | Iterable[str] = SEATS,
    deals: int = 100_000,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    progress: Progress = None,
    stop: Stop = None,
) -> pd.DataFrame:
    """The points a deal that a style loses against the built-in bidder over duplicate deals, by decision.

    A row gives how often the decision was `met`, the share of those at which the style `differs`, and its
    `cost` with the `error`. The last row, `all`, adds them up. With seats on both sides, the style declares
    once and defends once on each deal, and the cost is the mean of the two.
    """
    style, chosen = check_style(style), read_rules(rules)
    styled = {seat for word in ([seats] if isinstance(seats, str) else seats) for seat in read_seats(word, SOUTH)}
    if not styled:
        raise SettingError("Name at least one seat to bid in this style.")
    settings = read_settings(DEFAULT_PLAY, deals, None, seed, threads)
    from manille.arena.costs import bidding_costs
    from manille.models.fitted import models_for

    tried = models_for(chosen, settings.threads).styles().bidder(Player(style=style))
    rows = [(*counts, *cost) for *counts, cost in bidding_costs(chosen, tried, styled, settings)]
    return frame_of(rows, ["decision", "met", "differs", "cost", "error"], "decision")
