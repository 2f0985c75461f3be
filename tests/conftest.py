import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from manille.cli.main import commands

# The longest files start first, so that no worker is left alone with one at the end. On a new machine the browser's
# server compiles the simulator, and meanwhile the other worker runs files that need other kernels.
FIRST = ["test_browser.py", "test_solver.py", "test_compiler.py", "test_matches.py", "test_manual.py"]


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
