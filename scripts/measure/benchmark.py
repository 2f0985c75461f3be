"""Speed as a ratio to the Rust belote engine colver, and memory."""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import colver
import numpy as np
from common import SEED, markdown_table, write_page

import manille
from manille.engine.arrays import dotted_hands
from manille.engine.dealing import Purpose, shuffled, stream
from manille.game.cards import SUITS
from manille.game.settings import check_threads
from manille.kernels.search import MEMORY_WORDS

HAND = "10AK7.108.Q.9"
PLAY_OUTS_A_DEAL = 6
ROUNDS = 9
SOLVES_A_ROUND = 200

METHOD = f"""
Each of {ROUNDS} rounds times colver and then each line, so that a busy moment slows both sides of a ratio. The
figures are medians, with the lowest and highest ratio in brackets. `analyse` runs on `{HAND}` as the dealer, with
dealing and bidding included, and a deal counts as six play-outs. (`novice` plays alike whoever named, so his sixth
is looked up among the other five.) colver plays belote out at random. The solver is
timed through `manille.solve` on random full deals, beside colver's `solve_all_suits`, which is four solves.
"""


def timed(work: Callable[[], float]) -> float:
    """`work` returns how many things it did; this gives them per second."""
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def colver_play_outs(count: int = 300_000) -> int:
    game = colver.Env.deal(dealer=0, seed=1)
    game.set_contract(0, 80, 0, 0)
    game.set_phase_playing()
    game.rollout(count)
    return count


def colver_solves(first_seed: int, deals: int = 12) -> int:
    for seed in range(first_seed, first_seed + deals):
        colver.Env.deal(dealer=0, seed=seed).solve_all_suits()
    return deals * len(SUITS)


def play_outs(play: str, deals: int, threads: int = 1) -> int:
    return PLAY_OUTS_A_DEAL * manille.analyse(HAND, play=play, deals=deals, threads=threads).deals


def effective_deals(hand: str, after: str) -> float:
    return manille.analyse(hand, after, deals=400_000, threads=1).effective_deals


def solves(round_number: int) -> int:
    deals = shuffled(stream(SEED, Purpose.MEASUREMENT, round_number), SOLVES_A_ROUND // len(SUITS))
    for hands in deals.T:
        for suit in SUITS:
            manille.solve(dotted_hands(hands), suit)
    return SOLVES_A_ROUND


def rates(round_number: int) -> dict[str, float]:
    return {
        "colver's random play-outs": timed(colver_play_outs),
        "`club` play-outs": timed(lambda: play_outs("club", 100_000)),
        "`novice` play-outs": timed(lambda: play_outs("novice", 500_000)),
        "`club` play-outs on two threads": timed(lambda: play_outs("club", 300_000, threads=2)),
        "effective deals, `10A.10K8.7.Q9 --after hearts`": timed(lambda: effective_deals("10A.10K8.7.Q9", "hearts")),
        'effective deals, `98.K.10AJ8.10 --after "diamonds coinche"`': timed(
            lambda: effective_deals("98.K.10AJ8.10", "diamonds coinche")
        ),
        "colver's solves": timed(lambda: colver_solves(100 * round_number)),
        "solves": timed(lambda: solves(round_number)),
    }


def speed_table() -> str:
    names = list(rates(ROUNDS))
    found = np.array([list(rates(number).values()) for number in range(ROUNDS)]).T
    peer, club, novice, both_cores, defender, surcoinche, peer_solves, own_solves = found
    comparisons = [
        None,
        (club / peer, "× colver"),
        (novice / peer, "× colver"),
        (both_cores / club, "× one thread"),
        (club / defender, "play-outs each"),
        (club / surcoinche, "play-outs each"),
        None,
        (own_solves / peer_solves, "× colver"),
    ]
    rows = []
    for name, rate, comparison in zip(names, found, comparisons, strict=True):
        ratio = ""
        if comparison:
            ratios, unit = comparison
            ratio = f"{np.median(ratios):.2f} {unit} ({ratios.min():.2f} to {ratios.max():.2f})"
        rows.append([name, f"{float(f'{np.median(rate):.3g}'):,.0f}", ratio])
    return markdown_table(["on one thread, unless stated", "a second", "ratio"], rows)


def process(*arguments: str, **variables: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command. A small parent starts it, since a child inherits a peak."""
    parent = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run([sys.executable, '-m', 'manille', *sys.argv[1:]], capture_output=True, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    output = subprocess.check_output([sys.executable, "-c", parent, *arguments], env=os.environ | variables)
    seconds, peak = map(float, output.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def process_table() -> str:
    def usual(*arguments: str) -> tuple[float, ...]:
        return tuple(map(statistics.median, zip(*(process(*arguments) for _ in range(3)), strict=True)))

    with tempfile.TemporaryDirectory() as cache:
        rules = Path(cache, "rules.toml")
        rules.write_text("beat_partner = true\ntie_doubles_next = true\n")
        new_rules = "bid", HAND, "--rules", str(rules), "--score", "62-91"
        found = {
            "`--help`": usual("--help"),
            "`bid`": usual("bid", HAND),
            "`bid --score 62-91`": usual("bid", HAND, "--score", "62-91"),
            "`bid --deals 1e7`": process("bid", HAND, "--deals", "1e7"),
            "`bid --play open`": process("bid", HAND, "--play", "open"),
            "`bid`, the first run ever": process("bid", HAND, MANILLE_CACHE=cache),
            "`bid --score 62-91`, the first run on new rules of play": process(*new_rules, MANILLE_CACHE=cache),
        }
    rows = [[name, f"{seconds:.2f}", f"{peak:.0f}"] for name, (seconds, peak) in found.items()]
    return markdown_table(["whole process, all cores", "seconds", "peak MB"], rows)


def machine() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    cpu = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    tools = ", ".join(f"{name} {version(name)}" for name in ("numba", "colver"))
    return f"Machine: {check_threads(None)} cores of an {cpu}; Python {platform.python_version()}, {tools}."


def main() -> None:
    solver = f"The solver's working memory is {8 * MEMORY_WORDS / 1e6:.1f} MB a thread."
    write_page(
        "benchmark",
        "Speed and memory",
        machine(),
        METHOD,
        speed_table(),
        process_table(),
        solver,
        made_by="Made by `scripts/benchmark`.",
    )


if __name__ == "__main__":
    main()
