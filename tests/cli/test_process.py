"""What only a process of its own can show."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import manille

H = "AQ97.108.K.A"
BID = ["-m", "manille", "bid", H, "--after", "hearts", "--deals", "9000"]


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["bid", "--help"], ["bid", "10AK7.108.Q"], ["rules"]])
def test_quick_answers_import_nothing_heavy(python, arguments):
    imported = {
        line.split("|")[-1].strip()
        for line in python("-X", "importtime", "-m", "manille", *arguments).stderr.splitlines()
    }
    assert "manille.cli.main" in imported
    assert not imported & {"numba", "numpy", "pandas", "matplotlib"}


@pytest.mark.parametrize("encoding", ["ascii", "cp850", "cp1252"])
def test_a_terminal_without_symbols(python, encoding):
    result = python(*BID, PYTHONIOENCODING=encoding)
    assert result.returncode == 0
    assert "spades A Q 9 7" in result.stdout and "?" not in result.stdout


def test_a_fresh_process_agrees_whatever_ran_before_and_whatever_its_hash_seed(python):
    manille.analyse(H, "hearts", deals=100)
    here = manille.analyse(H, "hearts", deals=9000, rules="tournoi").table.reset_index().to_dict("records")
    one, other = (python(*BID, "--rules", "tournoi", "--format", "json", PYTHONHASHSEED=seed).stdout for seed in "12")
    assert one == other and json.loads(one)["options"] == here


def test_a_closed_pipe_is_no_error_and_costs_no_file(tmp_path):
    command = [sys.executable, *BID, "--plot", tmp_path / "a.png"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert (tmp_path / "a.png").exists()


INTERRUPTED = """
import contextlib, signal, sys
from manille.display import progress
from manille.cli.main import main

def interrupt(share):
    if share > {share}:
        signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
progress.bar = lambda label: contextlib.nullcontext(interrupt)
main()
"""


@pytest.mark.parametrize(("play", "share"), [("club", 2e-5), ("sampler:1", 2e-9)])
def test_ctrl_c_gives_the_partial_result(python, play, share):
    result = python("-c", INTERRUPTED.format(share=share), *BID[2:-1], "1e9", "--play", play, "--format", "json")
    record = json.loads(result.stdout)
    assert record["complete"] is False and 0 < record["deals"] < 100_000
    assert "partial result" in result.stderr and result.returncode == 128 + signal.SIGINT


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("output_format", ["table", "json"])
def test_a_screen_that_cannot_be_written_costs_no_file(tmp_path, output_format):
    command = [sys.executable, *BID, "--format", output_format, "--save", tmp_path / "a.json"]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "Error: Cannot write the result: No space left on device.\n")
    assert manille.load(tmp_path / "a.json").deals == 9000


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_the_first_compile_before_it_is_done(tmp_path):
    with subprocess.Popen(
        [sys.executable, *BID],
        env=os.environ | {"MANILLE_CACHE": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(tmp_path.rglob("*shuffle*")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        # Which message comes depends on whether Python or the compiler was running just then.
        assert "Interrupted" in process.stderr.read() and process.wait() == 130
    assert not any(tmp_path.rglob("*play_deals*"))


DEAF_COMPILE = """
import signal, threading
from manille.cli.interrupts import exit_on_interrupted_compile
from manille.kernels.compiling import COMPILING

signal.signal(signal.SIGINT, lambda number, frame: None)
exit_on_interrupted_compile("en")
COMPILING.set()
signal.raise_signal(signal.SIGINT)
threading.Event().wait(60)
"""


def test_ctrl_c_ends_a_compile_that_python_cannot_interrupt(python):
    result = python("-c", DEAF_COMPILE)
    assert "being compiled" in result.stderr and result.returncode == 130
