"""What the checks of other platforms share: another system's Python, and what it must print as this machine's does."""

import os
import re
import shutil
import subprocess
import sys

from environment import ROOT, prepare, run

HOST = prepare()
_KERNEL_TESTS = (ROOT / "tests/kernels/test_compiler.py").read_text("utf-8")
PLAY = re.search(r'PLAY = """(.*?)"""', _KERNEL_TESTS, re.DOTALL)[1]
SIGNATURE = re.findall(r"\w{12}", re.search(r"SIGNATURE = (.*)", _KERNEL_TESTS)[1])
COMMANDS = [
    "bid AQ97.108.K.A --deals 3000",
    "play Q9.K87.J.J --after spades --played 9D,AD,8D,7D --deals 1000",
    "compare 10A.10K8.7.Q9 --after hearts --vary score=85-60 --deals 1000",
    "holdings AQ97.108.K.A --after pass --deals 1000",
    "solve 10AK7.108.Q.9 Q9.AK7.A7.J J.QJ.10KJ.A8 8.9.98.10KQ7 --after spades",
    "arena club novice --deals 500",
    "review --after hearts --played 9C,JC,AC,7C --hand west=Q9.AK7.A7.J",
]


def check(passed, what):
    print("passed:" if passed else "FAILED:", what, flush=True)
    if not passed:
        sys.exit(1)


def install_from_debian(*packages):
    """Install those of Debian's packages that are missing."""
    if subprocess.run(["dpkg", "--status", *packages], capture_output=True).returncode:
        apt = ["sudo"] * bool(os.geteuid()) + ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--no-install-recommends", *packages, stdout=subprocess.DEVNULL)


def python_from_conda(folder, platform, *packages, version="3.11"):
    """Put a platform's own Python into a folder, unless it is there."""
    if not shutil.which("micromamba"):
        sys.exit("This check needs micromamba, to fetch another Python.")
    if not (folder / "conda-meta").exists():
        where = "--prefix", folder, "--platform", platform, "--channel", "conda-forge"
        run("micromamba", "create", "--quiet", "--yes", *where, f"python={version}", *packages)


def built_wheel(folder):
    """Build the wheel of this tree into an empty folder."""
    shutil.rmtree(folder, ignore_errors=True)
    run(HOST, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def printed(python, *arguments, **options):
    """The words that a Python prints. Its terminal may draw rules and break lines in its own way."""
    variables = options.pop("env", os.environ) | {"PYTHONIOENCODING": "utf-8", "COLUMNS": "200"}
    words = [str(word) for word in (*python, *arguments)]
    output = subprocess.check_output(words, env=variables, stdin=subprocess.DEVNULL, encoding="utf-8", **options)
    return re.findall(r"[\w.,%♠♥♦♣±]+", output)


def check_same_answers(python, **options):
    """The kernels must play the cards of the signature, and the main commands print what they do here."""
    check(printed(python, "-c", PLAY, **options) == SIGNATURE, "the kernels play the cards of the signature")
    for command in COMMANDS:
        words = "-m", "manille", *command.split()
        check(printed(python, *words, **options) == printed([HOST], *words), f"manille {command}")
