"""Mutation testing: cosmic-ray makes small random faults, and each should fail a test.

One run under coverage finds the tests that reach each statement. Each mutant then gets a copy of the tree of its own,
and meets those tests first, quickest first. The checkout is never changed.
"""

import ast
import collections
import difflib
import functools
import multiprocessing
import os
import random
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click
import coverage
import pytest
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.operators.provider import OperatorProvider

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = Path("analysis/manille")


class Area(NamedTuple):
    """A part of the package, as patterns of its files, and the tests that answer for it."""

    sources: list[str]
    tests: list[str]


AREAS = {
    "review": Area(["reviews/**/*.py"], ["tests/reviews"]),
    "advice": Area(["advice/**/*.py"], ["tests/advice"]),
    "coach": Area(["coach/**/*.py"], ["tests/coach", "tests/advice"]),
    "search": Area(["search/**/*.py"], ["tests/search", "tests/advice", "tests/reviews"]),
    "engine": Area(["engine/**/*.py"], ["tests/engine", "tests/advice", "tests/arena"]),
    "game": Area(["game/**/*.py", "notation/**/*.py"], ["tests/game", "tests/deals", "tests/reviews"]),
    "arena": Area(["arena/**/*.py"], ["tests/arena"]),
    "site": Area(["web/**/*.py"], ["tests/web"]),
}
PYTEST = ["-q", "-x", "-p", "no:cacheprovider", "--disable-warnings", "--ignore=tests/web/test_browser.py"]
# The operators on variables have to be told the variables' names.
OPERATORS = [OperatorProvider()[name]() for name in OperatorProvider() if not name.startswith("Variable")]
# Every run is forked from one process that has imported these, which saves it a few seconds.
PRELOADED = ["__main__", "numba", "pandas", "pyarrow.parquet", "matplotlib.pyplot", "starlette.testclient"]
# A mutant that hangs, or that eats the memory, is killed. A test may take so many times as long as the slowest did.
PATIENCE, MOST_BYTES = 3, 4 << 30


class Mutant(NamedTuple):
    """One fault: a cosmic-ray operator, applied at one of the places in a file where it fits."""

    area: str
    path: Path
    line: int
    column: int
    operator: object
    occurrence: int


def unmutated_spans(source: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The parts of a source in which no fault is made, since they never run: annotations and the like."""
    for node in ast.walk(ast.parse(source)):
        parts = [getattr(node, "annotation", None), getattr(node, "returns", None)]
        match node:
            case ast.If(test=ast.Name("TYPE_CHECKING")):
                parts.append(node)
            case ast.Assign([ast.Name(name)]) if name[0].isupper() and not name.isupper():
                parts.append(node)
        for part in filter(None, parts):
            yield (part.lineno, part.col_offset), (part.end_lineno, part.end_col_offset)


def mutants_in(area: str, tree: Path) -> Iterator[Mutant]:
    for path in sorted({path for pattern in AREAS[area].sources for path in (tree / PACKAGE).glob(pattern)}):
        source = path.read_text("utf-8")
        nodes, skipped = list(ast_nodes(get_ast(source))), list(unmutated_spans(source))
        for operator in OPERATORS:
            places = (place for node in nodes for place, _ in operator.mutation_positions(node))
            for occurrence, place in enumerate(places):
                if not any(start <= place < end for start, end in skipped):
                    yield Mutant(area, path.relative_to(tree), *place, operator, occurrence)


def drawn(mutants: Sequence[Mutant], count: int, by_place: bool, rng: random.Random) -> list[Mutant]:
    if by_place:
        at_place = collections.defaultdict(list)
        for mutant in mutants:
            at_place[mutant.path, mutant.line, mutant.column].append(mutant)
        mutants = [rng.choice(alike) for alike in at_place.values()]
    return rng.sample(mutants, min(count, len(mutants)))


class Recorder:
    """A pytest plugin that tells coverage which test is running, or which fixture that several tests share."""

    def __init__(self, tracer: coverage.Coverage) -> None:
        self.tracer, self.context = tracer, ""
        self.seconds: dict[str, float] = {}
        self.users = collections.defaultdict(set)

    def switch(self, context: str) -> None:
        self.context = context
        self.tracer.switch_context(context)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        for context in (item.nodeid, *item.fixturenames):
            self.users[context].add(item.nodeid)
        self.switch(item.nodeid)
        start = time.perf_counter()
        outcome = yield
        self.seconds[item.nodeid] = time.perf_counter() - start
        return outcome

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        outer = self.context
        self.switch(outer if fixturedef.scope == "function" else fixturedef.argname)
        try:
            return (yield)
        finally:
            self.switch(outer)


class Baseline(NamedTuple):
    """What the tests do without a mutant: how long each takes, and which of them run each line of each file."""

    seconds: dict[str, float]
    tests_at: dict[Path, dict[int, set[str]]]

    def quickest_first(self, tests: Iterable[str]) -> list[str]:
        """The tests in the order of their speed. A file's stay together, since they share fixtures."""
        by_file = collections.defaultdict(list)
        for test in sorted(tests, key=self.seconds.get):
            by_file[test.partition("::")[0]].append(test)
        files = sorted(by_file.values(), key=lambda some: sum(map(self.seconds.get, some)))
        return [test for some in files for test in some]

    def tests_for(self, mutant: Mutant, source: str) -> list[str]:
        """The tests to try on a mutant: those that ran its statement, then the area's others, which may use a cache."""
        statements = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
        # The walk is breadth first, so the last is the innermost. A decorator lies before its statement.
        around = [node for node in statements if node.lineno <= mutant.line <= node.end_lineno][-1:]
        lines = [line for node in around for line in range(node.lineno, node.end_lineno + 1)] or [mutant.line]
        reached = [self.tests_at[mutant.path][line] for line in lines if line in self.tests_at.get(mutant.path, ())]
        if not reached:
            return []
        likely = set().union(*reached)
        of_area = {test for test in self.seconds if test.startswith(tuple(AREAS[mutant.area].tests))}
        return [*self.quickest_first(likely), *self.quickest_first(of_area - likely)]


def enter(tree: Path) -> None:
    """From here on, this process and its children import the package in `tree`."""
    os.chdir(tree)
    os.environ["PYTHONPATH"] = str(tree / PACKAGE.parent)
    sys.path.insert(0, os.environ["PYTHONPATH"])


def baseline_of(tree: Path, tests: Sequence[str]) -> Baseline:
    enter(tree)
    patterns = [str(tree / PACKAGE / pattern) for area in AREAS.values() for pattern in area.sources]
    tracer = coverage.Coverage(data_file=None, include=patterns, config_file=False)
    recorder = Recorder(tracer)
    with tracer.collect():
        if pytest.main([*PYTEST, *tests], [recorder]):
            raise click.ClickException("The tests fail without a mutant.")
    data = tracer.get_data()
    tests_at = {
        Path(file).relative_to(tree): {
            line: set().union(*(recorder.users[context] for context in contexts))
            for line, contexts in data.contexts_by_lineno(file).items()
        }
        for file in data.measured_files()
    }
    return Baseline(recorder.seconds, tests_at)


def run_tests(tree: Path, tests: Sequence[str], seconds_a_test: float) -> None:
    """Run these tests in a tree, and end the process with pytest's status."""
    enter(tree)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    with Path(os.devnull).open("w") as nowhere:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(nowhere.fileno(), stream.fileno())
    limit = ["-o", f"faulthandler_timeout={seconds_a_test}", "-o", "faulthandler_exit_on_timeout=true"]
    # A mutant may leave a thread running, which an orderly exit would wait for.
    os._exit(pytest.main([*PYTEST, *limit, "--tb=no", f"--basetemp={tree / 'temporary'}", *tests]))


def survival(mutant: Mutant, tree: Path, baseline: Baseline, new_process: Callable) -> str | None:
    """The mutant as a diff, if no test fails."""
    source = (tree / mutant.path).read_text("utf-8")
    mutated = mutate_code(source, mutant.operator, mutant.occurrence)
    if tests := baseline.tests_for(mutant, source):
        with tempfile.TemporaryDirectory(dir=tree.parent) as folder:
            copy = shutil.copytree(tree, Path(folder, "tree"))
            (copy / mutant.path).write_text(mutated, "utf-8")
            process = new_process(target=run_tests, args=(copy, tests, PATIENCE * max(baseline.seconds.values())))
            process.start()
            process.join(PATIENCE * sum(baseline.seconds.values()))
            process.kill()
            process.join()
        if process.exitcode:
            return None
    names = f"a/{mutant.path}", f"b/{mutant.path}"
    diff = difflib.unified_diff(source.splitlines(keepends=True), mutated.splitlines(keepends=True), *names, n=0)
    return (f"It passes {len(tests)} tests:\n" if tests else "No test runs this:\n") + "".join(diff)


@click.command(help=__doc__)
@click.argument("areas", nargs=-1, type=click.Choice(list(AREAS)))
@click.option("--count", type=click.IntRange(1), default=60, show_default=True, help="Mutants, shared among the areas.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Mutants to test at a time.")
@click.option(
    "--by-place",
    is_flag=True,
    help="Give every place in the code the same chance. It is harder: a + has eleven mutants, and many just crash.",
)
def main(areas: Sequence[str], count: int, seed: int, jobs: int, by_place: bool) -> None:
    areas, processes = list(dict.fromkeys(areas or AREAS)), multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(PRELOADED)
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "tree").resolve()
        for part in ("analysis", "tests"):
            shutil.copytree(ROOT / part, tree / part)
        shutil.copy(ROOT / "pyproject.toml", tree)
        mutants = [
            mutant
            for place, area in enumerate(areas)
            for share in [len(range(place, count, len(areas)))]
            for mutant in drawn(list(mutants_in(area, tree)), share, by_place, random.Random(f"{area} {seed}"))
        ]
        # A Pool's workers are daemons, which may not start the processes that some tests need.
        with ProcessPoolExecutor(1, processes) as pool:
            baseline = pool.submit(
                baseline_of, tree, list({test: None for area in areas for test in AREAS[area].tests})
            ).result()
        test = functools.partial(survival, tree=tree, baseline=baseline, new_process=processes.Process)
        killed, start = collections.defaultdict(list), time.perf_counter()
        with ThreadPoolExecutor(jobs) as threads:
            for mutant, diff in zip(mutants, threads.map(test, mutants), strict=True):
                killed[mutant.area].append(diff is None)
                click.echo(diff or f"Killed: {mutant.path}:{mutant.line}")
    for area, outcomes in killed.items():
        click.echo(f"{area}: {sum(outcomes)} of {len(outcomes)}")
    total, seconds = sum(map(sum, killed.values())), time.perf_counter() - start
    click.echo(f"{total} of {len(mutants)} mutants were killed, in {seconds:.0f} s. Seed {seed}.")


if __name__ == "__main__":
    main()
