"""What only a process of its own can show."""

import json
import signal
import subprocess
import sys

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


def test_a_closed_pipe_is_no_error():
    with subprocess.Popen([sys.executable, *BID], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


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
