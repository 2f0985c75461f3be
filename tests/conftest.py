import gc
import os
import subprocess
import sys

import matplotlib
import pytest
from click.testing import CliRunner

from manille.cli.main import commands
from manille.kernels.disk_cache import first_compile_ahead
from manille.models import fitted, recipes
from manille.models.fitting import manche, members
from manille.models.fitting.auction import AuctionSchedule
from manille.models.fitting.card_play import TrainingSchedule
from manille.models.fitting.members import Course

# The longest files start first, so that no worker is left alone with one at the end.
FIRST = [
    "test_browser.py",
    "test_screens.py",
    "test_manual.py",
    "test_compiler.py",
    "test_entry_browser.py",
    "test_survey.py",
    "test_process.py",
    "test_practice.py",
    "test_honesty.py",
    "test_matches.py",
    "test_whole_auction.py",
    "test_strategy.py",
    "test_fitted.py",
    "test_half_remembered.py",
]
# Between them these use all the large kernels. Those of one program share helpers, which a process compiles only once.
FIRST_RUNS = [
    """
from manille.engine.play.fast_players import NOVICE
from manille.search.solution import lost_in_hindsight, solution
from manille.search.timing import seconds_a_play_out
manille.analyse("AQ97.108.K.A", precision=9)
seconds_a_play_out(manille.Rules(), NOVICE, 0)
manille.duel("open", "random", deals=2)
deal = manille.Deal(**manille.self_play(1).iloc[0][["after", "played"]]).state
lost_in_hindsight(deal), solution(deal.at(30))
""",
    """
manille.analyse_play("..Q.Q8", "spades", "9S JS KS 7D JC KC AC 10C 10S 8S KH 7S 10D 9D 8D KD 7H AH 9H 8H", deals=9)
manille.analyse_play("Q9.K87.J.J", "spades", "9D AD 8D 7D", deals=9)
manille.analyse_play("Q9.K87.J.J", "spades", "9D AD 8D 7D", given="partner has 10H", deals=9)
""",
]


def pytest_configure():
    # At Python's own threshold, a twentieth of the time goes to looking for cycles among the libraries' objects.
    gc.set_threshold(100_000)
    # On a desktop, each chart would otherwise get a window.
    matplotlib.use("agg")


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """On a new machine, compile the kernels before the workers start, each of which would compile them all."""
    if session.config.getoption("numprocesses", None) and first_compile_ahead():
        runs = [
            subprocess.Popen([sys.executable, "-c", f"import gc; gc.disable(); import manille{code}"])
            for code in FIRST_RUNS
        ]
        assert [run.wait() for run in runs] == [0] * len(runs)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: FIRST.index(item.path.name) if item.path.name in FIRST else len(FIRST))
    # The libraries and the tests are loaded by now, and stay to the end.
    gc.freeze()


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


@pytest.fixture(scope="module")
def rough_pilots():
    """Has a whole file draw layouts without fitting a proposal to the calls. Figures get noisier, but not biased."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("manille.engine.beliefs.posterior._MOST_PILOTS", 1)
        patch.setattr("manille.engine.beliefs.posterior.RARE", 0)
        yield


@pytest.fixture(scope="module")
def rough_frequencies():
    """Has a whole file's surveys find from few deals how often their decision comes up."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("manille.surveys.surveyor._DRAWS_FOR_CHANCE", 2)
        yield


@pytest.fixture(scope="module")
def rough_surveys(rough_pilots, rough_frequencies):
    """Cuts the work that surveys take however few their hands."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("manille.search.calls._DEALS_FOR_A_REPLY", 100)
        yield


@pytest.fixture
def short_booklet(monkeypatch):
    """Has a strategy's booklet tell only two calls, and play few deals to see how the auction goes."""
    monkeypatch.setattr("manille.surveys.booklet._CALLS_TOLD", [("hearts",), ("hearts", "coinche")])
    monkeypatch.setattr("manille.surveys.strategy._DEALS_FOR_ENDINGS", 4000)
