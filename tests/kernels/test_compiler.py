import os
import shutil
from pathlib import Path

import pytest

import manille
from manille.kernels.simd.emit import cpu_has

PLAY = """
import hashlib, numpy as np
from manille.engine.play.contracts import Contracts
from manille import Rules
from manille.engine.players.fast import NOVICE, RANDOM
from manille.engine.play.dealing import shuffled
from manille.engine.play.referee import played_out
from manille.models.fitted import shipped_club
hands, deals = shuffled(np.random.default_rng(1), 5000), np.arange(5000, dtype=np.uint32)
for player in (RANDOM, NOVICE, shipped_club("coinchee")):
    outcomes = played_out(player, Contracts(Rules(), deals % 5, deals & 2), hands, deals)
    print(hashlib.sha256(outcomes.astype(np.uint32)).hexdigest()[:12])
"""
# A change made for speed must leave these alone. Retraining changes the last.
SIGNATURE = ["83f6ad97ab5a", "1f29bdbf6f75", "8c0ea1dd9898"]
CPUS = {"native": {}, "no AVX": {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}}
# Only a machine with AVX-512 has to be told to use AVX2.
if cpu_has("avx512bw"):
    CPUS["AVX2"] = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "+ssse3,+sse4.1,+avx2"}


@pytest.mark.parametrize("cpu", CPUS)
def test_every_cpu_plays_the_same_cards(python, cpu):
    assert python("-c", PLAY, **CPUS[cpu]).stdout.split() == SIGNATURE


def test_an_edit_to_another_file_never_serves_stale_code(python, tmp_path):
    shutil.copytree(Path(manille.__file__).parent, tmp_path / "manille", ignore=shutil.ignore_patterns("data"))
    program = (
        "from manille.engine.play.dealing import *; print(shuffled(np.random.default_rng(1), 1).astype(int).sum())"
    )
    where = {"PYTHONPATH": str(tmp_path), "MANILLE_CACHE": str(tmp_path / "cache")}
    assert int(python("-c", program, **where).stdout) == 2**32 - 1
    assert list((tmp_path / "cache").rglob("*.nbc"))
    cards = tmp_path / "manille/game/cards.py"
    cards.write_text(cards.read_text("utf-8").replace("PACK = (1 << PACK_SIZE) - 1", "PACK = 0"), "utf-8")
    assert int(python("-c", program, **where).stdout) != 2**32 - 1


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
    program = (
        "from manille.engine.play.dealing import *; print(shuffled(np.random.default_rng(1), 1).astype(int).sum())"
    )
    for pattern, damage in (
        ("nothing", None),
        ("*.nbc", with_machine_code_zeroed),
        ("*.nbi", lambda content: content[:100]),
    ):
        damaged = {file: damage(file.read_bytes()) for file in tmp_path.rglob(pattern)}
        for file, content in damaged.items():
            file.write_bytes(content)
        assert int(python("-c", program, MANILLE_CACHE=str(tmp_path)).stdout) == 2**32 - 1
        assert all(file.read_bytes() != content for file, content in damaged.items())
    assert sorted(int(path.name) for path in tmp_path.glob("kernels/000000*")) == [3, 4, 5]


def test_line_ends_stray_files_and_messages_change_no_digest(python, tmp_path):
    shutil.copytree(Path(manille.__file__).parent, copy := tmp_path / "manille")
    program = "from manille.kernels import disk_cache as d; from manille.storage.cache import code_digest; "
    program += "print(d._DIGEST, code_digest('game', 'kernels', 'models'))"
    for path in copy.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n").replace(b"appears twice", b"is there twice"))
    (copy / "kernels/.DS_Store").write_bytes(b"\0")
    (copy / "kernels/._sums.py").write_bytes(b"\0")
    assert python("-c", program, PYTHONPATH=str(tmp_path)).stdout == python("-c", program).stdout != ""
