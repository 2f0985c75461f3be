import gc
import os
import subprocess
import sys

import matplotlib
import pytest
from click.testing import CliRunner

from manille.cli.main import commands
from manille.models import fitted, recipes
from manille.models.fitting import manche, members
from manille.models.fitting.auction import AuctionSchedule
from manille.models.fitting.card_play import TrainingSchedule
from manille.models.fitting.members import Course

# The longest files start first, so that no worker is left alone with one at the end. On a new machine the browser's
# server compiles the simulator, and meanwhile the other worker runs files that need other kernels.
FIRST = [
    "test_browser.py",
    "test_solver.py",
    "test_compiler.py",
    "test_manual.py",
    "test_screens.py",
    "test_entry_browser.py",
    "test_practice.py",
    "test_survey.py",
    "test_matches.py",
]


def pytest_configure():
    # At Python's own threshold, a twentieth of the time goes to looking for cycles among the libraries' objects.
    gc.set_threshold(100_000)
    # On a desktop, each chart would otherwise get a window.
    matplotlib.use("agg")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: FIRST.index(item.path.name) if item.path.name in FIRST else len(FIRST))


@pytest.fixture
def cli():
    """Runs a command in this process."""
    return lambda *arguments: CliRunner().invoke(commands, [str(argument) for argument in arguments])


@pytest.fixture
def python():
    """Runs Python in a process of its own, with extra environment variables."""

    def run(*arguments, **variables):
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | variables
        return subprocess.run(
            [sys.executable, *arguments],
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=240,
        )

    return run


@pytest.fixture
def brief_fits(monkeypatch, tmp_path):
    """Fits rules that are no preset at a fraction of the real effort, and keeps those models from other tests."""
    monkeypatch.setenv("MANILLE_CACHE", str(tmp_path))
    monkeypatch.setattr(recipes, "BRIEF_COURSE", Course(TrainingSchedule(1, (0.01, 0.01), (0.35, 0.35))))
    monkeypatch.setattr(members, "DEALS_A_TABLE", 512)
    monkeypatch.setattr(recipes, "BRIEF_SCHEDULE", AuctionSchedule(2, 2, 2))
    monkeypatch.setattr(recipes, "NEAR_SCHEDULE", AuctionSchedule(2, 2, 2, spread=0.3))
    monkeypatch.setattr(recipes, "BRIEF_BANK", 1)
    monkeypatch.setattr(manche, "DEALS_A_CHUNK", 2048)
    monkeypatch.setattr(manche, "_SWEEPS", 2)
    monkeypatch.setattr(manche, "_RESPONSES_A_SWEEP", 1)
    yield
    fitted._in_memory.cache_clear()


@pytest.fixture
def short_booklet(monkeypatch):
    """Cuts the work that a strategy's booklet takes however few its hands: two calls are told, and few deals played."""
    monkeypatch.setattr("manille.surveys.booklet._CALLS_TOLD", [("hearts",), ("hearts", "coinche")])
    monkeypatch.setattr("manille.surveys.strategy._DEALS_FOR_ENDINGS", 4000)
