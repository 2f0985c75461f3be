"""What differs on Windows, on macOS and in containers, tried wherever the tests run."""

import ast
import contextlib
import errno
import io
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import platformdirs
import pytest
from packaging.requirements import Requirement
from platformdirs import windows

import manille
from manille.cli import output
from manille.deals.table import table_csv
from manille.display.screen import CommandResult
from manille.reviews.sources import read_source
from manille.storage import cache, files, folders
from manille.text.language import speaking

ROOT = Path(__file__).parents[1]
posix = pytest.mark.skipif(os.name == "nt", reason="runs a POSIX shell")


@pytest.fixture
def app_data(tmp_path, monkeypatch):
    """Makes the folders those of Windows, under the one that it returns."""
    places = {"CSIDL_APPDATA": tmp_path / "Roaming", "CSIDL_LOCAL_APPDATA": tmp_path / "Local"}
    (tmp_path / "Roaming").mkdir()
    monkeypatch.setattr(windows, "get_win_folder", lambda name: str(places[name]))
    monkeypatch.setattr(platformdirs, "PlatformDirs", windows.Windows)
    monkeypatch.delenv("MANILLE_CACHE", raising=False)
    return tmp_path


def with_the_releases_folder(app_data):
    (earlier := app_data / "Local/manille/manille/Cache").mkdir(parents=True)
    (earlier.parent / "manille.sqlite3").write_text("games")
    return earlier.parent


def test_on_windows_the_games_move_to_the_usual_folder_and_the_cache_lies_apart(app_data):
    with_the_releases_folder(app_data)
    assert folders.data_folder() == folders.data_folder() == app_data / "Roaming/manille"
    assert [path.read_text() for path in folders.data_folder().iterdir()] == ["games"]
    assert folders.cache_root() == app_data / "Local/manille/Cache"


def refuse(*arguments, **options):
    raise PermissionError(errno.EACCES, "Access is denied")


def test_games_that_cannot_be_moved_are_used_where_they_are(app_data, monkeypatch):
    earlier = with_the_releases_folder(app_data)
    monkeypatch.setattr(Path, "rename", refuse)
    assert folders.data_folder() == earlier


def test_a_folder_that_refuses_files_is_asked_only_once(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(Path, "open", lambda path, *arguments, **options: asked.append(path) or refuse())
    monkeypatch.setenv("MANILLE_CACHE", str(tmp_path))
    with pytest.raises(manille.ManilleError, match="permission is denied"):
        files.check_writable(tmp_path / "deals.csv")
    assert cache.cache_folder("kernels", "0" * 16) is None and len(asked) == 2


def test_a_file_that_a_spreadsheet_holds_is_found_before_the_work(cli, tmp_path, monkeypatch):
    (held := tmp_path / "chart.png").touch()
    usual = Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, *more, **options: (refuse if path == held else usual)(path, *more, **options)
    )
    result = cli("bid", "AQ97.108.K.A", "--deals", 100, "--plot", held)
    assert "open in another program" in result.stderr and not result.stdout


def test_a_result_is_kept_if_its_file_is_opened_meanwhile(tmp_path, monkeypatch):
    (held := tmp_path / "deals.csv").write_text("old")
    usual = Path.replace
    monkeypatch.setattr(Path, "replace", lambda path, target: (refuse if target == held else usual)(path, target))
    with pytest.raises(manille.ManilleError) as refusal, files.writing(held) as draft:
        draft.write_text("new")
    (kept,) = set(tmp_path.iterdir()) - {held}
    assert (held.read_text(), kept.read_text(), kept.suffix) == ("old", "new", ".csv") and kept.name in str(
        refusal.value
    )


def test_a_closed_pipe_is_no_error_as_windows_tells_of_it(monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    silenced = []
    monkeypatch.setattr(output, "silence", silenced.append)
    with contextlib.redirect_stdout(pipe := Closed()):
        output.print_result("table", CommandResult("text", {}))
    assert silenced == [pipe]


@pytest.mark.slow
def test_charts_and_reports_need_no_window(python, tmp_path):
    command = "-m", "manille", "holdings", "AQ97.108.K.A", "--deals", "10", "--plot", tmp_path / "a.png"
    assert python(*command, MPLBACKEND="nonsense").returncode == 0
    program = f"""
import sys, manille
manille.analyse_play("Q9.K87.J.J", "spades", "9D AD 8D 7D", deals=20).report({str(tmp_path / "a.html")!r})
deal = manille.Deal(["987.98.87.7", None, None, None], "spades")
manille.review(deal, precision=9).report({str(tmp_path / "b.html")!r})
print("matplotlib.pyplot" in sys.modules)
"""
    assert python("-c", program, MPLBACKEND="module://no_such_backend").stdout.strip() == "False"


def test_a_digest_is_the_same_on_every_python():
    """`ast.unparse` or `ast.dump` writes each of these lines differently in some version."""
    code = """
def f(x):
    a, b = f"{x['k']:>{x}}", [(c, d) for c, d in x]
    return lambda: (a, "two words")
"""
    assert cache.digest_of([cache._without_prose(ast.parse(code)).encode()]) == "f7459d1668494ca7"


@pytest.mark.slow
def test_threads_keep_within_the_cores_that_the_process_is_allowed(python):
    program = "from manille.text.numbers import check_threads; print(check_threads(None))"
    # loky takes the least of this limit, the affinity and a container's quota.
    assert python("-c", program, LOKY_MAX_CPU_COUNT="1").stdout.strip() == "1"


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", False), ("arm64", True)])
def test_an_intel_mac_gets_the_last_llvmlite_that_has_a_wheel_for_it(machine, allowed):
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    bounds = [
        each.specifier for each in needs if each.name == "llvmlite" and (not each.marker or each.marker.evaluate(mac))
    ]
    assert all("0.45.1" in each for each in bounds) and all("0.46.0" in each for each in bounds) == allowed


def test_a_download_has_the_separator_of_the_users_excel_and_reads_back(tmp_path):
    deals = read_source(manille.self_play(2), manille.Rules(), "en")
    records = list(deals.rows.values())
    with speaking("fr"):
        (tmp_path / "a.csv").write_bytes(french := table_csv(records))
    assert b"after;played" in french and b"after,played" in table_csv(records)
    again = read_source(tmp_path / "a.csv", manille.Rules(), "fr").rows.values()
    assert [each.deal for each in again] == [each.deal for each in records]


@pytest.mark.slow
def test_a_half_made_venv_is_made_again(python, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    program = f"import environment, pathlib; environment.install(pathlib.Path({str(tmp_path)!r}), '--no-index', 'pip')"
    assert python("-c", program, PYTHONPATH=str(ROOT / "scripts")).returncode == 0


@posix
def test_the_double_click_file_says_where_to_get_python_and_waits(tmp_path):
    shell = [shutil.which("sh"), ROOT / "scripts/start-table.command"]
    result = subprocess.run(shell, env={"PATH": str(tmp_path)}, input="\n", capture_output=True, encoding="utf-8")
    assert result.returncode == 1 and "python.org/downloads" in result.stdout and "Press Enter" in result.stdout


@posix
def test_a_checkout_for_windows_keeps_each_launchers_line_ends(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts", ignore=shutil.ignore_patterns("measure"))
    shutil.copy(ROOT / ".gitattributes", tmp_path)
    for words in ("init", "add .", "checkout-index --all --prefix=out/"):
        subprocess.run(
            ["git", "-c", "core.autocrlf=true", *words.split()], cwd=tmp_path, check=True, capture_output=True
        )
    with_crlf = [
        path.name for path in (tmp_path / "out/scripts").iterdir() if path.is_file() and b"\r\n" in path.read_bytes()
    ]
    assert with_crlf == ["start-table.bat"]
