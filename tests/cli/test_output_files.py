"""What becomes of a file that is already there when a command writes."""

import os
import stat
import sys
from pathlib import Path

import pandas as pd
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


def is_refused(cli, command, name):
    """Whether the command prints no result, leaves the file alone, and says how to insist."""
    before, result = Path(name).read_bytes(), cli(*command.split())
    return (result.exit_code, result.stdout, Path(name).read_bytes()) == (2, "", before) and "--force" in result.stderr


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("deal --deals 2 --out evening.csv", "evening.csv", "after,played\nhearts,9C JC AC 7C\n"),
        ("players deals.csv --rules house.toml --out house.toml", "house.toml", "target = 61"),
        ("players deals.csv --out house.toml", "house.toml", "target = 61"),
        (f"bid {H} --deals 100 --save notes.json", "notes.json", '{"format": 1}'),
    ],
)
def test_a_users_own_file_is_replaced_only_by_force(cli, command, name, text):
    manille.self_play(4).to_csv("deals.csv", index=False)
    Path(name).write_text(text)
    assert is_refused(cli, command, name)
    assert cli(*command.split(), "--force").exit_code == 0 and text not in Path(name).read_text("utf-8")


@pytest.mark.parametrize(
    "command", ["deal --deals 2 --out a.csv", "deal --deals 2 --out a.parquet", f"bid {H} --deals 100 --save a.json"]
)
def test_a_command_may_be_run_again(cli, command):
    written = set()
    for seed in range(3):
        assert cli(*command.split(), "--seed", seed).exit_code == 0
        written.add(Path(command.split()[-1]).read_bytes())
    assert len(written) == 3


def test_a_simulated_table_that_the_user_changed_is_his(cli):
    for name in ("a.csv", "a.parquet"):
        cli("deal", "--deals", 3, "--out", name)
    Path("a.csv").write_text(Path("a.csv").read_text("utf-8").replace("coinchee", "tournoi"), "utf-8")
    pd.read_parquet("a.parquet").assign(players="A, B, C, D").to_parquet("a.parquet")
    assert all(is_refused(cli, f"deal --deals 3 --out {name}", name) for name in ("a.csv", "a.parquet"))


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("club.toml", "[players.A]", f"bid {H} --deals 100 --player west=./club.toml:A --report a.html"),
        ("bots.py", "def f(view): pass", "deal --deals 2 --play bots.py:f --out a.csv"),
        ("house", "target = 61", f"bid {H} --deals 100 --rules=house --plot a.png"),
        ("evening.txt", "after,played", "review evening.txt --report a.html"),
    ],
)
def test_an_input_is_not_written_over_under_another_name(cli, link, name, text, command):
    Path(name).write_text(text)
    link(name, command.split()[-1])
    assert is_refused(cli, command, name) and "also uses" in cli(*command.split()).stderr


def test_two_outputs_cannot_share_a_file(cli):
    assert "also uses" in cli("chart", "--plot", "a.pdf", "--crib", "./a.pdf").stderr


@posix
def test_a_report_replaces_any_page_but_no_table_behind_a_link(cli):
    for name in ("a.html", "evening.csv"):
        Path(name).write_text("mine")
    Path("b.html").symlink_to("evening.csv")
    assert is_refused(cli, "problems --count 1 --out b.html", "evening.csv")
    assert cli("problems", "--count", 1, "--kind", "naming", "--out", "a.html").exit_code == 0
    assert "<html" in Path("a.html").read_text("utf-8")


def test_python_does_not_save_over_another_kind_of_file():
    Path("club.toml").write_text("[players.A]")
    Path("house.toml").write_text("target = 61")
    for result in (manille.load_players("club.toml"), manille.analyse(H, deals=100)):
        with pytest.raises(manille.ManilleError, match="work of your own"):
            result.save("house.toml")
    assert Path("house.toml").read_text() == "target = 61"
