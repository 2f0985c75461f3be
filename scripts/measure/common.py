"""What the measurements share: hands from self-play, worker processes, and the pages of results/."""

import contextlib
import functools
import multiprocessing.pool
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import track

import manille
from manille.arena.dealing import SelfPlay
from manille.display.charts import figure_of, off_screen
from manille.engine.beliefs.posterior import Deals
from manille.engine.bidding.auctions import MOST_CALLS, by_seats, stages
from manille.engine.play.dealing import Purpose, shuffled, stream
from manille.game.auction import Auction
from manille.game.cards import SEATS
from manille.game.players import Player, Seating
from manille.game.question import Question
from manille.game.rules import Rules
from manille.models.fitted import Models
from manille.search.settings import Settings
from manille.search.simulation import Simulation

Piece = TypeVar("Piece")
Result = TypeVar("Result")

RESULTS = Path(__file__).parents[2] / "results"
# No fit and no tuning has used this seed.
SEED = 61_803
_DEALS_A_DRAW = 200_000


def decisions_met(rules: Rules, kinds: Sequence[str], count: int, *, doubling: bool = False) -> list[Question]:
    """Decisions of the given kinds as self-play meets them; with `doubling`, only those where the player doubled."""
    bidder, rng = Models(rules).bidder(), stream(SEED, Purpose.MEASUREMENT, *" ".join(kinds).encode(), doubling)
    met: list[Question] = []
    while len(met) < count:
        hands, uniforms = shuffled(rng, _DEALS_A_DRAW), rng.random((MOST_CALLS, _DEALS_A_DRAW))
        found = []
        for auction, deals, chances in stages(Auction(rules), by_seats([bidder] * len(SEATS), hands), uniforms):
            if auction.choices and auction.decision in kinds:
                kept = deals[uniforms[len(auction.calls), deals] < chances[0]] if doubling else deals
                found += [(deal, len(auction.calls), auction) for deal in kept[:count]]
        # In the order dealt, so that each auction comes as often as it happens.
        found.sort(key=lambda entry: entry[:2])
        met += [Question(int(hands[auction.seat, deal]), auction) for deal, _, auction in found]
    return met[:count]


def two_sets(simulation: Simulation, start: int, deals: int) -> list[Deals]:
    """Two independent sets of so many deals. Each starts a round of its own, since a round's deals share cards."""
    size = simulation.posterior.deals_a_round
    return [simulation.posterior.deals(at, at + deals) for at in (start, start + deals + -deals % size)]


@functools.cache
def _pool() -> multiprocessing.pool.Pool:
    return multiprocessing.Pool()


def in_processes(work: Callable[[Piece], Result], pieces: Iterable[Piece], label: str) -> list[Result]:
    """The results of the work on each piece, in order, from worker processes.

    Short analyses spend much of their time in Python, so threads would gain little.
    """
    pieces = list(pieces)
    return list(track(_pool().imap(work, pieces), label, len(pieces), console=Console(stderr=True)))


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


def share_text(count: int, total: int) -> str:
    """A share in percent, with its 95% interval by the normal approximation."""
    share = count / total
    return f"{share:.1%} ± {1.96 * (share * (1 - share) / total) ** 0.5:.1%}"


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def write_page(name: str, title: str, *parts: str) -> None:
    made_by = f"Made by `scripts/results {name}`, with seed {SEED}. ± is a 95% interval."
    text = "\n\n".join([f"# {title}", made_by, *(part.strip() for part in parts)]) + "\n"
    (RESULTS / f"{name}.md").write_text(text, encoding="utf-8")
    print(text)


def deals_between(declarers: str, defenders: str, numbers: range, bidding: str = "fitted") -> list[manille.Deal]:
    """Whole deals under the default rules. The same numbers give the same hands and calls."""
    settings = Settings(Seating.by_sides(Player(declarers), Player(defenders)), seed=SEED)
    states = SelfPlay(Rules(), settings, Purpose.MEASUREMENT, bidding=bidding == "fitted").deals(numbers)
    return [manille.Deal(after=state.auction.calls, played=state.played) for state in states]


def heat_map_images(survey: manille.Survey, folder: Path) -> list[str]:
    """Draws each heat map into a folder of results/, and returns the Markdown that shows them."""
    folder.mkdir(exist_ok=True)
    parts = []
    for decision, of_decision in survey.summary.groupby("decision", sort=False):
        parts.append(f"### {decision.capitalize()}")
        for topic in of_decision.topic.unique():
            with off_screen():
                ax, name = survey.plot(decision=decision, topic=topic), f"{decision} {topic}.png".replace(" ", "-")
            figure_of(ax).savefig(folder / name, dpi=100)
            parts.append(f"![{ax.get_label().splitlines()[1]}]({folder.name}/{name})")
    return parts


@contextlib.contextmanager
def serving(seed: int) -> Iterator[tuple[str, subprocess.Popen]]:
    """A server of its own with an empty store: its address, and its process."""
    with tempfile.TemporaryDirectory() as data:
        options = ["--no-browser", "--port", "0", "--data", data, "--seed", str(seed)]
        with subprocess.Popen(
            [sys.executable, "-m", "manille", "serve", *options], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                yield re.search(r"http\S+", server.stdout.readline())[0], server
            finally:
                server.terminate()
