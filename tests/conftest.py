import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from manille.cli.main import commands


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
