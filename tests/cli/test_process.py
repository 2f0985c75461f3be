"""What only a process of its own can show."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import manille

pytestmark = pytest.mark.slow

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


posix = pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")


@contextlib.contextmanager
def dealing(file, deals="1e9", hangup="SIG_DFL", **streams):
    """A process that has begun to write deals to the file."""
    command = [sys.executable, "-m", "manille", "deal", "--deals", deals, "--threads", "1", "--out", file]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGHUP, getattr(signal, hangup)), **streams
    ) as process:
        try:
            while not any(draft.stat().st_size > 2_000_000 for draft in file.parent.glob(f"*{file.name}")):
                assert process.poll() is None
                time.sleep(0.01)
            yield process
            process.wait(240)
        finally:
            process.kill()


@posix
def test_kill_keeps_the_deals_that_were_finished(tmp_path):
    with dealing(file := tmp_path / "a.csv", stdout=subprocess.PIPE, text=True) as process:
        process.terminate()
        time.sleep(0.001)
        process.terminate()
        said = process.stdout.read()
    assert process.returncode == 130 and [*tmp_path.iterdir()] == [file]
    assert said.startswith(f"{len(pd.read_csv(file)):,} deals")


@posix
def test_a_closed_terminal_keeps_them_too(tmp_path):
    window, terminal = os.openpty()
    with dealing(file := tmp_path / "a.parquet", stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        os.close(window)
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 130 and [*tmp_path.iterdir()] == [file] and len(pd.read_parquet(file)) > 1000


@posix
def test_under_nohup_a_command_goes_on(tmp_path):
    with dealing(file := tmp_path / "a.csv", "50000", hangup="SIG_IGN") as process:
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 0 and len(pd.read_csv(file)) == 50_000


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("output_format", ["table", "json"])
def test_a_screen_that_cannot_be_written_costs_no_file(tmp_path, output_format):
    command = [sys.executable, *BID, "--format", output_format, "--save", tmp_path / "a.json"]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "Error: Cannot write the result: No space left on device.\n")
    assert manille.load(tmp_path / "a.json").deals == 9000


# Ctrl-C is pressed from within the program, at a moment that does not depend on the machine's speed.
CTRL_C = """
import os, pathlib, signal, threading
from numba.core import event
from manille.models import fitted
from manille.cli.main import main
from manille.kernels import disk_cache

def ctrl_c(*arguments, **options):
    signal.raise_signal(signal.SIGINT)

def ctrl_c_heard_only_by_python():
    signal.set_wakeup_fd(-1)
    ctrl_c()

def ctrl_c_unheard_by_python():
    signal.signal(signal.SIGINT, lambda number, frame: None)
    ctrl_c()
    threading.Event().wait()

class InSecondCompile(event.Listener):
    def __init__(self, act):
        self.act = act
        event.register("numba:compile", self)

    def on_start(self, started):
        if any(pathlib.Path(os.environ["MANILLE_CACHE"]).rglob("*.nbc")):
            self.act()

    def on_end(self, ended):
        pass

signal.signal(signal.SIGINT, signal.default_int_handler)
{moment}
main()
"""
WHILE_COMPILING = "Interrupted while the simulator was being compiled. What is compiled so far is kept."


@pytest.mark.parametrize(
    ("moment", "message", "keeps_a_kernel"),
    [
        ("fitted.first_compile_ahead = ctrl_c", "Interrupted before there was a result.", False),
        ("InSecondCompile(ctrl_c_heard_only_by_python)", WHILE_COMPILING, True),
        ("InSecondCompile(ctrl_c_unheard_by_python)", WHILE_COMPILING, True),
    ],
    ids=["before the compile", "in numba's Python code", "in LLVM"],
)
def test_ctrl_c_ends_the_first_run_with_one_message(python, tmp_path, moment, message, keeps_a_kernel):
    result = python("-c", CTRL_C.format(moment=moment), *BID[2:], MANILLE_CACHE=str(tmp_path))
    assert [line for line in result.stderr.splitlines() if not line.startswith("Compiling")] == [message]
    assert (result.returncode, result.stdout) == (128 + signal.SIGINT, "")
    assert any(tmp_path.rglob("*.nbc")) == keeps_a_kernel and not any(tmp_path.rglob("*play_deals*"))
