"""This tree beside another commit, in alternation, so that a busy host slows both."""

import contextlib
import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from common import RESULTS, SEED, markdown_table, process

import manille

ROOT, HAND = RESULTS.parent, "10AK7.108.Q.9"
NEAR_RULES, FAR_RULES = "beat_partner = true\ntie_doubles_next = true\n", 'beat_partner = true\nleader = "next"\n'
# Runs each line that it is sent, and answers with the seconds. The lines use public names only.
TIMER = """
import sys, time, manille
for line in sys.stdin:
    start = time.perf_counter()
    exec(line)
    print(time.perf_counter() - start, flush=True)
"""


class Tree:
    """One installed commit, with a cache and a running Python of its own."""

    def __init__(self, source: Path, scratch: Path) -> None:
        self.scratch, site = scratch, scratch / "site"
        subprocess.run(
            [sys.executable, "-m", "pip", "-q", "install", "--no-deps", "--target", site, source], check=True
        )
        self.variables = {"PYTHONPATH": str(site), "MANILLE_CACHE": str(scratch / "cache"), "OPENBLAS_NUM_THREADS": "1"}
        self.python = subprocess.Popen(
            [sys.executable, "-c", TIMER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | self.variables,
            cwd=scratch,
        )

    def run(self, code: str) -> float:
        print(code, file=self.python.stdin, flush=True)
        return float(self.python.stdout.readline())

    def command(self, *arguments: str, cache: str = "cache") -> float:
        return process(*arguments, **self.variables | {"MANILLE_CACHE": str(self.scratch / cache)})[0]


@contextlib.contextmanager
def trees(commit: str) -> Iterator[tuple[Tree, Tree]]:
    with tempfile.TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(Path(scratch, "source"), filter="data")
        old, new = Tree(Path(scratch, "source"), Path(scratch, "old")), Tree(ROOT, Path(scratch, "new"))
        with old.python, new.python:
            yield old, new


def reviewing(number: int) -> str:
    row = manille.self_play(1, "novice", seed=SEED + number).iloc[0]
    return f"manille.review(manille.Deal(after={row.after!a}, played={row.played!a}), threads=1)"


def with_report(number: int) -> str:
    deals = f"manille.self_play(10, 'novice', seed={SEED + number})"
    return f"manille.review({deals}, threads=1).report('evening.html')"


def survey(number: int, threads: int, hands: int = 100) -> str:
    return f"manille.survey('', '{number}-{threads}-{hands}', hands={hands}, seed={SEED + number}, threads={threads})"


def against_table(commit: str) -> str:
    with trees(commit) as (old, new):
        (near := old.scratch / "near.toml").write_text(NEAR_RULES)
        (far := old.scratch / "far.toml").write_text(FAR_RULES)

        def both(code: Callable[[int], str]) -> Callable[[int], tuple[float, float]]:
            return lambda number: (old.run(code(number)), new.run(code(number)))

        def first_runs(*options: str) -> Callable[[int], tuple[float, ...]]:
            """Each round has a cache of its own, which the later jobs find as the earlier ones left it."""
            command = "bid", HAND, "--threads", "1", *options
            return lambda number: tuple(tree.command(*command, cache=f"first-{number}") for tree in (old, new))

        def threads(hands: int) -> Callable[[int], tuple[float, ...]]:
            return lambda number: tuple(new.run(survey(20 + number, count, hands)) for count in (1, 2))

        small = "[manille.analyse('10A.10K8.7.Q9', 'hearts', deals=2000, threads=1, seed={} + n) for n in range(20)]"
        # Each job with its rounds. A job of more than three gets one more beforehand, which doesn't count.
        jobs = {
            "`club` play-outs, through `analyse`": (
                41,
                both(lambda _: f"manille.analyse('{HAND}', deals=150_000, threads=1)"),
            ),
            '`analyse("10A.10K8.7.Q9", "hearts", deals=2000)`, twenty times': (
                41,
                both(lambda number: small.format(20 * number)),
            ),
            "a dealer's survey of 100 hands at ±0.5": (15, both(lambda number: survey(number, 1))),
            "that survey in this tree, on one thread and then on two": (9, threads(100)),
            "the same with 3,000 hands, where the second thread gets a process": (3, threads(3000)),
            "reviewing one deal": (15, both(reviewing)),
            "reviewing ten deals, with their report": (3, both(with_report)),
            "`expert` playing three deals": (
                9,
                both(lambda number: f"manille.self_play(3, 'expert', seed={number}, threads=1)"),
            ),
            "the default `bid` as a whole process, on all cores": (
                9,
                lambda _: (old.command("bid", HAND), new.command("bid", HAND)),
            ),
            "the first run ever": (3, first_runs()),
            "then the first run on new rules of play, `beat_partner`": (3, first_runs("--rules", str(near))),
            "then the first with another `leader` too, which refits the auction from scratch": (
                1,
                first_runs("--rules", str(far)),
            ),
        }
        rows = []
        for name, (rounds, job) in jobs.items():
            times = [job(number) for number in range(rounds + (rounds > 3))][-rounds:]
            ratios = [before / now for before, now in times]
            seconds = (f"{statistics.median(column):.3g}" for column in zip(*times, strict=True))
            rows.append(
                [name, rounds, *seconds, f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"]
            )
            print(*rows[-1], flush=True)
    return markdown_table(
        ["on one thread, unless stated", "rounds", f"seconds, {commit}", "seconds, now", "times as fast"], rows
    )
