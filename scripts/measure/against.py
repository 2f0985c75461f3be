"""This tree beside another commit, in alternation, so that a busy host slows both."""

import contextlib
import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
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
# What numba compiles for. Any x86 processor that has the wider vectors can run the narrower paths.
_SSE = "+64bit,+cx16,+popcnt,+sse,+sse2,+sse3,+ssse3,+sse4.1,+sse4.2"
TARGETS = {
    "host": {},
    "avx2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": f"{_SSE},+avx,+avx2,+bmi,+bmi2,+fma,+lzcnt,+movbe"},
    "128": {"NUMBA_CPU_NAME": "nehalem", "NUMBA_CPU_FEATURES": _SSE},
}
DEALS_TIMED = 150_000
PLAY_OUTS = f"manille.analyse('{HAND}', deals={DEALS_TIMED}, threads=1)"
EVENING, EVENINGS = 40, 7


class Timer(subprocess.Popen):
    """A running Python, which times the lines that it is given."""

    def __init__(self, variables: dict[str, str], folder: Path | None = None) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        super().__init__([sys.executable, "-c", TIMER], env=os.environ | variables, cwd=folder, **pipes)

    def run(self, code: str) -> float:
        print(code, file=self.stdin, flush=True)
        return float(self.stdout.readline())


class Tree:
    """One installed commit, with a cache of its own, and a running Python for the host's vectors and for AVX2."""

    def __init__(self, source: Path, scratch: Path) -> None:
        self.scratch, site = scratch, scratch / "site"
        subprocess.run(
            [sys.executable, "-m", "pip", "-q", "install", "--no-deps", "--target", site, source], check=True
        )
        self.variables = {"PYTHONPATH": str(site), "MANILLE_CACHE": str(scratch / "cache"), "OPENBLAS_NUM_THREADS": "1"}
        self.python, self.with_avx2 = (Timer(self.variables | TARGETS[name], scratch) for name in ("host", "avx2"))

    def command(self, *arguments: str, cache: str = "cache") -> float:
        return process(*arguments, **self.variables | {"MANILLE_CACHE": str(self.scratch / cache)})[0]


@contextlib.contextmanager
def trees(commit: str) -> Iterator[tuple[Tree, Tree]]:
    with tempfile.TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(Path(scratch, "source"), filter="data")
        old, new = Tree(Path(scratch, "source"), Path(scratch, "old")), Tree(ROOT, Path(scratch, "new"))
        with old.python, old.with_avx2, new.python, new.with_avx2:
            yield old, new


def reviewing(number: int) -> str:
    row = manille.self_play(1, "novice", seed=SEED + number).iloc[0]
    return f"manille.review(manille.Deal(after={row.after!a}, played={row.played!a}), threads=1)"


def evening(number: int, threads: int = 1) -> str:
    return f"manille.review('../evening-{number}.csv', threads={threads})"


def survey(number: int, threads: int, hands: int = 100) -> str:
    return f"manille.survey('', '{number}-{threads}-{hands}', hands={hands}, seed={SEED + number}, threads={threads})"


def with_range(ratios: Sequence[float]) -> str:
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def against_table(commit: str, *, brief: bool) -> str:
    with trees(commit) as (old, new):
        (near := old.scratch / "near.toml").write_text(NEAR_RULES)
        (far := old.scratch / "far.toml").write_text(FAR_RULES)
        for number in range(EVENINGS + 1):
            manille.self_play(EVENING, "novice", seed=SEED + number).to_csv(
                old.scratch.parent / f"evening-{number}.csv"
            )

        def both(code: Callable[[int], str]) -> Callable[[int], tuple[float, float]]:
            return lambda number: (old.python.run(code(number)), new.python.run(code(number)))

        def first_runs(*options: str) -> Callable[[int], tuple[float, ...]]:
            """Each round has a cache of its own, which the later jobs find as the earlier ones left it."""
            command = "bid", HAND, "--threads", "1", *options
            return lambda number: tuple(tree.command(*command, cache=f"first-{number}") for tree in (old, new))

        def threads(code: Callable[[int, int], str]) -> Callable[[int], tuple[float, ...]]:
            return lambda number: tuple(new.python.run(code(number, count)) for count in (1, 2))

        small = "[manille.analyse('10A.10K8.7.Q9', 'hearts', deals=2000, threads=1, seed={} + n) for n in range(20)]"
        # Each job with its rounds, and those of a brief run. With more than three, one more beforehand doesn't count.
        jobs = {
            f"reviewing {EVENING} deals of `novice`'s": (EVENINGS, 4, both(evening)),
            "the same, with its report": (
                EVENINGS,
                0,
                both(lambda number: f"{evening(number)}.report('evening.html')"),
            ),
            "that review on two threads, in both": (EVENINGS, 4, both(lambda number: evening(number, 2))),
            "that review in this tree, on one thread and then on two": (
                3 * EVENINGS,
                0,
                threads(lambda number, count: evening(number % EVENINGS, count)),
            ),
            "reviewing one deal": (15, 0, both(reviewing)),
            "`club` play-outs, through `analyse`": (81, 15, both(lambda _: PLAY_OUTS)),
            "the same with AVX2 alone": (81, 0, lambda _: (old.with_avx2.run(PLAY_OUTS), new.with_avx2.run(PLAY_OUTS))),
            '`analyse("10A.10K8.7.Q9", "hearts", deals=2000)`, twenty times': (
                41,
                9,
                both(lambda number: small.format(20 * number)),
            ),
            "a dealer's survey of 100 hands at ±0.5": (15, 4, both(lambda number: survey(number, 1))),
            "that survey in this tree, on one thread and then on two": (
                31,
                0,
                threads(lambda number, count: survey(20 + number, count)),
            ),
            "the same with 3,000 hands, where the second thread gets a process": (
                3,
                0,
                threads(lambda number, count: survey(20 + number, count, 3000)),
            ),
            "`expert` playing three deals": (
                9,
                4,
                both(lambda number: f"manille.self_play(3, 'expert', seed={number}, threads=1)"),
            ),
            "the default `bid` as a whole process, on all cores": (
                21,
                9,
                lambda _: (old.command("bid", HAND), new.command("bid", HAND)),
            ),
            "the first run ever": (3, 1, first_runs()),
            "then the first run on new rules of play, `beat_partner`": (3, 1, first_runs("--rules", str(near))),
            "then the first with another `leader` too, which refits the auction from scratch": (
                1,
                0,
                first_runs("--rules", str(far)),
            ),
        }
        rows = []
        for name, (usual_rounds, brief_rounds, job) in jobs.items():
            if not (rounds := brief_rounds if brief else usual_rounds):
                continue
            times = [job(number) for number in range(rounds + (rounds > 3))][-rounds:]
            ratios = [before / now for before, now in times]
            seconds = (f"{statistics.median(column):.3g}" for column in zip(*times, strict=True))
            rows.append([name, rounds, *seconds, with_range(ratios)])
            print(*rows[-1], flush=True)
    return markdown_table(
        ["on one thread, unless stated", "rounds", f"seconds, {commit}", "seconds, now", "times as fast"], rows
    )
