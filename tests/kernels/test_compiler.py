import os
import shutil
from pathlib import Path

import pytest

import manille
from manille.kernels.simd.emit import cpu_has
from manille.storage.cache import cache_folder

pytestmark = pytest.mark.slow

PLAY = """
import gc; gc.disable()
import hashlib, numpy as np
from manille.engine.play.contracts import Contracts
from manille import Rules
from manille.engine.play.fast_players import NOVICE, RANDOM
from manille.engine.play.dealing import shuffled
from manille.engine.play.referee import played_out
from manille.models.fitted import shipped_club
hands, deals = shuffled(np.random.default_rng(1), 5000), np.arange(5000, dtype=np.uint32)
for player in (RANDOM, NOVICE, shipped_club("coinchee")):
    outcomes = played_out(player, Contracts(Rules(), deals % 5, deals & 2, deals % 7), hands, deals)
    print(hashlib.sha256(outcomes.astype(np.uint32)).hexdigest()[:12])
"""
DEAL = "from manille.engine.play.dealing import *; print(shuffled(np.random.default_rng(1), 1).astype(int).sum())"
# A change made for speed must leave these alone. Retraining changes the last.
SIGNATURE = ["83f6ad97ab5a", "1f29bdbf6f75", "e8aded40f770"]
CPUS = {"native": {}, "no AVX": {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}}
# Only a machine with AVX-512 has to be told to use AVX2.
if cpu_has("avx512bw"):
    CPUS["AVX2"] = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "+ssse3,+sse4.1,+avx2"}


@pytest.mark.parametrize("cpu", CPUS)
def test_every_cpu_plays_the_same_cards(python, cpu):
    assert python("-c", PLAY, **CPUS[cpu]).stdout.split() == SIGNATURE


def test_an_edit_to_another_file_never_serves_stale_code(python, tmp_path):
    shutil.copytree(Path(manille.__file__).parent, tmp_path / "manille", ignore=shutil.ignore_patterns("data"))
    where = {"PYTHONPATH": str(tmp_path), "MANILLE_CACHE": str(tmp_path / "cache")}
    cards_held = DEAL.replace(".astype(int).sum()", ".item(0).bit_count()")
    assert int(python("-c", cards_held, **where).stdout) == 8
    assert list((tmp_path / "cache").rglob("*.nbc"))
    cards = tmp_path / "manille/game/cards.py"
    # The kernel that deals has this constant compiled into it.
    cards.write_text(cards.read_text("utf-8") + "\nHAND_SIZE = 7\n", "utf-8")
    assert int(python("-c", cards_held, **where).stdout) == 7


def test_it_runs_without_a_writable_cache(python, tmp_path):
    (tmp_path / "file").touch()
    program = "import manille; print(manille.call_chances('10AK7.108.Q.9', 'hearts'))"
    result = python("-c", program, MANILLE_CACHE=str(tmp_path / "file/cache"))
    assert result.stdout.strip() == str(manille.call_chances("10AK7.108.Q.9", "hearts"))


def with_machine_code_zeroed(content):
    """The machine code comes first, as one long string of bytes, so the file still unpickles."""
    return content[:512] + bytes(1024) + content[1536:]


def test_a_damaged_kernel_is_compiled_again_and_old_folders_go(python, tmp_path):
    for number in range(6):
        (old := tmp_path / "kernels" / f"{number:016}").mkdir(parents=True)
        os.utime(old, (number, number))
    assert int(python("-c", DEAL, MANILLE_CACHE=str(tmp_path)).stdout) == 2**32 - 1
    (file,) = tmp_path.rglob("*.nbc")
    for damage in (with_machine_code_zeroed, lambda content: content[:100]):
        file.write_bytes(damaged := damage(file.read_bytes()))
        assert int(python("-c", DEAL, MANILLE_CACHE=str(tmp_path)).stdout) == 2**32 - 1
        assert file.read_bytes() != damaged
    assert sorted(int(path.name) for path in tmp_path.glob("kernels/000000*")) == [3, 4, 5]


def test_each_cpu_and_version_has_kernels_of_its_own_and_pushes_out_no_others(python, tmp_path):
    def find_no_kernel(*changes, **variables):
        """Whether the cache is empty after each of these changes, of which each is undone again."""
        program = "import importlib, sys, llvmlite, numba; from manille.kernels import disk_cache\n"
        for name in changes:
            program += (
                f"{name} += '1'; print(importlib.reload(disk_cache).first_compile_ahead()); {name} = {name}[:-1]\n"
            )
        program += "print(importlib.reload(disk_cache).first_compile_ahead())"
        return [line == "True" for line in python("-c", program, **usual | variables).stdout.split()]

    usual = {"MANILLE_CACHE": str(tmp_path), "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    python("-c", DEAL, **usual)
    (file,) = tmp_path.rglob("*.nbc")
    written = file.stat().st_mtime_ns
    assert find_no_kernel(NUMBA_CPU_NAME="nehalem") == find_no_kernel(NUMBA_CPU_FEATURES="+ssse3") == [True]
    assert find_no_kernel("numba.__version__", "llvmlite.__version__", "sys.version") == [True, True, True, False]
    assert int(python("-c", DEAL, **usual).stdout) == 2**32 - 1
    assert file.stat().st_mtime_ns == written


def test_the_folder_used_last_stays_however_long_ago_it_was_made(tmp_path, monkeypatch):
    monkeypatch.setenv("MANILLE_CACHE", str(tmp_path))
    digests = [f"{number:016}" for number in range(5)]
    for number, digest in enumerate(digests[:4]):
        os.utime(cache_folder("kernels", digest, "target").parent, (number, number))
    cache_folder("kernels", digests[0], "target")
    cache_folder("kernels", digests[4], "target")
    assert {path.name for path in tmp_path.glob("kernels/*")} == {*digests} - {digests[1]}


def test_line_ends_stray_files_and_messages_change_no_digest(python, tmp_path):
    shutil.copytree(Path(manille.__file__).parent, copy := tmp_path / "manille")
    program = "from manille.kernels import disk_cache as d; from manille.storage.cache import code_digest; "
    program += "print(d._DIGEST, code_digest('game', 'kernels', 'models'))"
    for path in copy.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n").replace(b"appears twice", b"is there twice"))
    (copy / "kernels/.DS_Store").write_bytes(b"\0")
    (copy / "kernels/._sums.py").write_bytes(b"\0")
    assert python("-c", program, PYTHONPATH=str(tmp_path)).stdout == python("-c", program).stdout != ""
