"""Ways of playing and of bidding, among themselves and against each other."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from manille.arena.outcomes import Duel, MatchRecord
from manille.display.caller import Progress, Stop, frame_of, public
from manille.engine.stats.estimate import MIN_DEALS
from manille.game.auction import opening
from manille.game.cards import SEATS, SOUTH, WEST
from manille.game.play_models import DEFAULT_PLAY
from manille.game.players import Player, Seating, bidding_of
from manille.game.question import Question
from manille.game.rules import DEFAULT_PRESET, Rules
from manille.game.styles import Style
from manille.notation.seating import (
    PlayerLike,
    PlayersLike,
    read_player,
    read_seating,
    read_seats,
    refuse_bots,
    refuse_slow,
    seating_to_analyse,
)
from manille.notation.standing import PairLike, read_standing
from manille.search.findings import Case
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


def _bidder(written: PlayerLike) -> Player:
    """The player that is described, where a bare function stands for his bidding and not for a bot."""
    refuse_bots([player := Player(style=cast(Style, written)) if callable(written) else read_player(written)])
    return player


def table_of(seat: int, rules: Rules, play: PlayerLike, players: PlayersLike, score: PairLike) -> Case:
    """A table before any card is dealt, as the player in this seat describes its score and its people."""
    question = Question(0, opening(rules), standing=read_standing(score, None, False, seat, rules))
    return Case(question, seating_to_analyse(play, players, seat))


def self_play_settings(
    deals: int, most: int, play: object, players: PlayersLike, seed: int, threads: int | None
) -> Settings:
    """Check a user's settings for self-play, with at `most` so many deals."""
    seating = read_seating(play, players)
    return Settings(seating, whole_number("deals", deals, 1, most), None, check_seed(seed), check_threads(threads))


@public
def self_play(
    deals: int,
    play: PlayerLike = DEFAULT_PLAY,
    players: PlayersLike = None,
    seed: int = DEFAULT_SEED,
    *,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> pd.DataFrame:
    """A table of deals, bid and played by the player `play`, but for the seats that are given `players`.

    Shuffled deals are independent, while an unshuffled pack is carried from row to row. More deals with the same seed
    start with the same rows. An interrupt returns those that were finished.
    """
    settings, chosen = self_play_settings(deals, MAX_SAMPLE, play, players, seed, threads), read_rules(rules)
    from manille.arena.self_play import as_frame

    return as_frame(chosen, settings)


@public
def duel(
    first: PlayerLike,
    second: PlayerLike = DEFAULT_PLAY,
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
    """What a pair of one player gains over a pair of another, on deals that are played from both sides.

    A player is a `Player`, the words for one, or a bot: a function of a `View` that returns a card, or None to play as
    `club` would. It may also return several cards, for `club` to choose from.
    With `bidding="longest"` the dealer names his longest suit, nobody doubles, and the margin is in points won.
    """
    players, chosen = Seating.by_sides(read_player(first), read_player(second)), read_rules(rules)
    if bidding not in BIDDINGS:
        raise SettingError("bidding takes one of {takes}, not {value!r}.", takes=", ".join(BIDDINGS), value=bidding)
    if bidding == "longest" and bidding_of(players.south) != bidding_of(players.west):
        raise SettingError("These two bid differently, which cannot show when the longest suit is always named.")
    if deals is None:
        deals = min(
            BOT_DEALS if callable(player.play) else default_deals(player.play, _PLAY_OUTS_A_DUEL, ARENA_DEALS)
            for player in players
        )
    settings = read_settings(DEFAULT_PLAY, deals, None, seed, threads)
    from manille.arena import duels

    return duels.duel(chosen, bidding, replace(settings, players=players))


@public
def play_matches(
    first: PlayerLike,
    second: PlayerLike = DEFAULT_PLAY,
    *,
    matches: int = DEFAULT_MATCHES,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    progress: Progress = None,
    stop: Stop = None,
) -> MatchRecord:
    """How often a pair of one player beats a pair of another, over whole matches that are played from both sides.

    A player is a `Player`, the words for one, or a bidding function.
    """
    players, chosen = Seating.by_sides(_bidder(first), _bidder(second)), read_rules(rules)
    refuse_slow(players)
    pairs = -(-whole_number("matches", matches, 2 * MIN_DEALS, MAX_DEALS) // 2)
    settings = read_settings(DEFAULT_PLAY, pairs, None, seed, threads)
    from manille.arena.matches import play_pairs

    return play_pairs(chosen, replace(settings, players=players))


@public
def bidding_cost(
    style: PlayerLike,
    *,
    seats: str | Iterable[str] = SEATS,
    deals: int = 100_000,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    players: PlayersLike = None,
    score: PairLike = None,
    rules: RulesLike = DEFAULT_PRESET,
    progress: Progress = None,
    stop: Stop = None,
) -> pd.DataFrame:
    """The points a deal that a player's bidding loses against the built-in bidder over duplicate deals, by decision.

    A row gives how often the decision was `met`, the share of those at which the style `differs`, and its
    `cost` with the `error`. The last row, `all`, adds them up. With seats on both sides, the style declares
    once and defends once on each deal, and the cost is the mean of the two. `us` and `them` among the `players`,
    and the `score`, are meant from the style's side. At a score, a cost is the manche lost, in points at its rate.
    """
    player, chosen = _bidder(style), read_rules(rules)
    styled = {seat for word in ([seats] if isinstance(seats, str) else seats) for seat in read_seats(word, SOUTH)}
    if not styled:
        raise SettingError("Name at least one seat to bid in this style.")
    settings = read_settings(DEFAULT_PLAY, deals, None, seed, threads)
    by_side = [table_of(seat, chosen, DEFAULT_PLAY, players, score) for seat in (SOUTH, WEST)]
    from manille.arena.costs import bidding_costs
    from manille.engine.bidding.styles import states_of
    from manille.models.fitted import models_for

    styles = models_for(chosen, settings.threads).styles(by_side[SOUTH].question.standing.score)
    tried = [styles.bidder(player, states_of(table.question.standing)) for table in by_side]
    rows = [(*counts, *cost) for *counts, cost in bidding_costs(by_side, tried, styled, settings)]
    return frame_of(rows, ["decision", "met", "differs", "cost", "error"], "decision")
