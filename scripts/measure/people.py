"""Whether people are learned truly, and whether knowing them pays."""

import numpy as np
import pandas as pd
from common import SEED, in_processes, markdown_table, write_page

import manille
from manille.coach.comparison import compare
from manille.coach.paired_run import PairedRun
from manille.engine.play.dealing import Purpose, stream
from manille.engine.stats.tally import Tally, mean_of
from manille.game.cards import SEATS
from manille.game.players import TRAITS, Player, Seating
from manille.reviews.calls import REVIEW_PRECISION
from manille.search.costs import CostSearch
from manille.search.settings import Settings
from manille.search.simulation import simulation

NAMES = "ABCD"
CLUBS, DEALS, FEW_DEALS = 50, 200, 10
# Each planted trait is drawn evenly from its range.
RANGES = {"naming": (-6, 6), "doubling": (-10, 10), "no_trump": (-15, 15), "skill": (0, 1)}
BOLD = Player(doubling=8)
REPLAYED_DEALS, LAYOUTS_A_REPLAY = 600, 7680


def evening(people: list[Player], deals: int, seed: int) -> pd.DataFrame:
    """A table of so many deals among these four people, who deal in turn."""
    parts = []
    for dealer in range(len(SEATS)):
        order = [(dealer + seat) % len(SEATS) for seat in range(len(SEATS))]
        players = {seat: people[place] for seat, place in zip(SEATS, order, strict=True)}
        part = manille.self_play(len(range(dealer, deals, len(SEATS))), players=players, seed=4 * seed + dealer)
        parts.append(part.assign(players=", ".join(NAMES[place] for place in order)))
    return pd.concat(parts, ignore_index=True)


def recovered(club: int) -> pd.DataFrame:
    rng = stream(SEED, Purpose.MEASUREMENT, club, DEALS)
    people = [Player(**{trait: rng.uniform(*span) for trait, span in RANGES.items()}) for _ in NAMES]
    table = manille.fit_players(evening(people, DEALS, 4 * SEED + club), threads=1).table.loc[list(NAMES)]
    return table.assign(**{f"{trait}_planted": [getattr(each, trait) for each in people] for trait in TRAITS})


def claims(club: int) -> list[bool]:
    known = manille.fit_players(evening([Player()] * len(NAMES), FEW_DEALS, 2 * SEED + club), threads=1)
    return ["no clear habit" not in str(player) for player in known.values()]


def share(found) -> str:
    return f"{Tally.of([np.array(found, float)], np.ones(len(found))).share(0):.1%}"


def gain_in_deal(piece: tuple[manille.Deal, Seating]) -> float:
    """What the declarers' calls gain at the true table, if they are advised with the fitted players."""
    deal, fitted = piece
    gain, true = 0.0, Settings(Seating.by_sides(Player(), BOLD), LAYOUTS_A_REPLAY, seed=SEED + 1)
    for state, _ in deal.state.steps():
        if state.history is None and state.turn % 2 == 0:
            usual, informed = (
                CostSearch(simulation(state.question(), Settings(players, precision=REVIEW_PRECISION, seed=SEED)), None)
                .cost()
                .best
                for players in (Seating.of(Player("club")), fitted)
            )
            if usual != informed:
                gain += compare(PairedRun.of(simulation(state.question(), true), informed, usual)).gap.value
    return gain


def against_bold_doublers() -> str:
    known = manille.fit_players(evening([Player(), BOLD] * 2, DEALS, 3 * SEED))
    fitted = Seating(Player(), known["B"], Player(), known["D"])
    rows = manille.self_play(REPLAYED_DEALS, players={"defenders": BOLD}, seed=SEED).itertuples()
    deals = [(manille.Deal(after=row.after, played=row.played), fitted) for row in rows]
    gain = mean_of(np.array(in_processes(gain_in_deal, deals, "Replaying")))
    return f"""
Two opponents with `doubling={BOLD.doubling:g}` are learned from {DEALS} deals.
In {REPLAYED_DEALS} fresh deals against them, each
call of the declarers is advised twice: at the default table, and with the learned players. Where the two differ, both
are replayed against the true players on {LAYOUTS_A_REPLAY:,} other layouts.
The informed advice gains {gain:+.2f} points a deal.
"""


def main() -> None:
    found = pd.concat(in_processes(recovered, range(CLUBS), "Learning"))
    rows = [
        [
            f"`{trait}`",
            f"{low} to {high}",
            f"±{found[f'{trait}_error'].median():.2f}",
            share((found[trait] - found[f"{trait}_planted"]).abs() <= found[f"{trait}_error"]),
        ]
        for trait, (low, high) in RANGES.items()
    ]
    described = np.ravel(in_processes(claims, range(2 * CLUBS), "Describing"))
    write_page(
        "people",
        "Learning the people",
        f"{len(found)} simulated people, four to a table, have traits drawn at random, and play {DEALS} deals each.",
        markdown_table(["trait", "planted from", "median interval", "planted value within the interval"], rows),
        f"Of {len(described)} default players with {FEW_DEALS} deals each, {share(described)} are given a habit.",
        against_bold_doublers(),
    )


if __name__ == "__main__":
    main()
