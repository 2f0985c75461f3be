"""What becomes of a file that is already there when a command writes."""

import os
import stat
import sys

import pytest

import manille

H = "AQ97.108.K.A"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode(cli, tmp_path, mode):
    (file := tmp_path / "a.json").touch()
    file.chmod(mode)
    cli("bid", H, "--deals", 100, "--save", file)
    assert stat.S_IMODE(file.stat().st_mode) == mode and manille.load(file).deals == 100


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_stays_a_link(cli, tmp_path, link):
    (file := tmp_path / "kept").touch()
    link(file, "a.json")
    cli("bid", H, "--deals", 100, "--save", "a.json")
    assert file.samefile("a.json") and manille.load(file).deals == 100 and len([*tmp_path.iterdir()]) == 2
