import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from manille.cli.main import commands


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.name not in ("test_browser.py", "test_manual.py", "test_matches.py"))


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
