"""What `expert` takes from other players, beyond what `club` takes from them."""

import functools
import math

import numpy as np
from common import SEED, in_processes, markdown_table, write_page
from simple_bots import BOTS

import manille
from manille.arena.bot_player import BotPlayer
from manille.arena.dealing import SelfPlay
from manille.engine.play.card_players import Lineup
from manille.engine.play.dealing import Purpose
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import mean_of
from manille.game.players import Player, Seating
from manille.game.rules import Rules
from manille.models.fitted import Models
from manille.models.registry import card_player
from manille.search.settings import Settings

DEALS_A_PIECE, DEALS_TO_LEARN = 20, 40
LEARNED = f"`novice`, learned from {DEALS_TO_LEARN} of his deals"
OPPONENTS = {
    "`club`": ("club", 2200),
    "`novice`": ("novice", 800),
    LEARNED: ("novice", 800),
    **{f"`{bot.__name__}`": (bot, 800) for bot in BOTS},
}

METHOD = """
Each deal is played from both sides by `expert`, and again by `club`, against the same opponents, under
[the ladder's protocol](ladder.md). The figure is how many more points a deal `expert` takes from them. He is told
nothing of them but in the row that says so; there he is given the `Player`s learned from other deals. The
[three bots](../scripts/measure/simple_bots.py) were written after his reading was settled.
"""


@functools.cache
def learned_novices() -> manille.Players:
    return manille.fit_players(manille.self_play(DEALS_TO_LEARN, "novice", seed=SEED + 1), threads=1)


def gains(piece: tuple[str, int]) -> np.ndarray:
    name, start = piece
    deals, models = SelfPlay(Rules(), Settings(seed=SEED), Purpose.ARENA, bidding=False), Models(Rules())
    batch, opponents = (
        deals.batch(range(start, start + DEALS_A_PIECE)),
        BotPlayer(play, models.club()) if callable(play := OPPONENTS[name][0]) else card_player(models, play),
    )
    gain = np.zeros(DEALS_A_PIECE)
    for side, sign in enumerate((1, -1)):
        told = Seating(
            *(
                learned_novices()[seat] if name == LEARNED and place % 2 != side else Player()
                for place, seat in enumerate(Seating._fields)
            )
        )
        for player, share in ((card_player(models, "expert", told), 0.5), (models.club(), -0.5)):
            sides = [opponents, player] if side else [player, opponents]
            gain += sign * share * batch.played(Lineup.of(sides * 2)).points
    return gain


def main() -> None:
    found = {}
    for name, (_, count) in OPPONENTS.items():
        # Each row has deals of its own, so that the rows' errors are independent.
        first = sum(deals for other, (_, deals) in OPPONENTS.items() if other in found)
        pieces = [(name, start) for start in range(first, first + count, DEALS_A_PIECE)]
        found[name] = mean_of(np.concatenate(in_processes(gains, pieces, name)))
        print(name, f"{found[name]:+.2f}", flush=True)
    rows = [[name, f"{OPPONENTS[name][1]:,}", f"{gain:+.2f}"] for name, gain in found.items()]
    values, errors = zip(*list(found.values())[-len(BOTS) :], strict=True)
    average = Estimate(np.mean(values), math.hypot(*errors) / len(BOTS))
    table = markdown_table(
        ["against", "deals", "`expert` takes more than `club`"],
        [*rows, ["the three bots, on average", "", f"{average:+.2f}"]],
    )
    write_page("reading", "Reading people", METHOD, table)


if __name__ == "__main__":
    main()
