"""The store through damage, sudden ends and other writers."""

import functools
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest

import manille
from manille.web.store import Store

RELEASED = Path(__file__).parents[1] / "data/release-6727c33/manille.sqlite3"
PAGE_BYTES = 4096


@pytest.fixture
def file(tmp_path):
    """A well-used store, where `visitor()` will look for it."""
    (tmp_path / "data").mkdir()
    return Path(shutil.copy(RELEASED, tmp_path / "data"))


def other_program(file):
    return closing(sqlite3.connect(file, isolation_level=None))


def zero_page(file, number):
    with file.open("r+b") as content:
        content.seek((number - 1) * PAGE_BYTES)
        content.write(bytes(PAGE_BYTES))


def zero_the_table_of_deals(file):
    with other_program(file) as connection:
        (number,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'deals'").fetchone()
    zero_page(file, number)


def test_whichever_page_is_damaged_the_start_names_the_file_and_leaves_it(file):
    for number in range(1, RELEASED.stat().st_size // PAGE_BYTES + 1):
        shutil.copy(RELEASED, file)
        zero_page(file, number)
        damaged = file.read_bytes()
        with pytest.raises(manille.ManilleError, match=re.escape(f"{file} is damaged")):
            Store(file.parent)
        assert file.read_bytes() == damaged and list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(
    "damage",
    [
        zero_the_table_of_deals,
        lambda file: file.write_bytes(file.read_bytes().replace(b'"hands"', bytes(7))),
        lambda file: file.write_bytes(file.read_bytes().replace(b'"hands"', b"\xff" * 7)),
    ],
    ids=["a page", "zeros in a deal", "noise in a deal"],
)
def test_damage_that_a_page_finds_names_the_file_and_stops_all_writing(visitor, file, damage):
    guest = visitor()
    damage(file)
    damaged = file.read_bytes()
    for reply in (guest.get("/"), guest.get("/review/deal/1"), guest.post("/play", data={"level": "club"})):
        assert reply.is_error and f"{file} is damaged" in reply.text
    assert file.read_bytes() == damaged and guest.get("/advice").is_success


def names(store):
    return [row[0] for row in store.all("SELECT name FROM collections ORDER BY id")]


@pytest.fixture
def killed(file, python):
    """The store as a kill leaves it, with a change in its log; and a backup that is one change older than the file."""
    store = Store(file.parent)
    store.all("UPDATE collections SET name = 'backup'")
    store.close()
    backup = shutil.copy(file, file.parents[1] / "backup")
    program = """
import os, pathlib, sys
from manille.web.store import Store
store = Store(pathlib.Path(sys.argv[1]))
store.all("UPDATE collections SET name = 'file'")
store.checkpoint()
store.all("UPDATE collections SET name = 'log'")
os._exit(0)
"""
    assert python("-c", program, file.parent).returncode == 0
    return backup


def test_the_next_start_takes_in_what_a_kill_left_in_the_log(file, killed, tmp_path):
    # These signs have a meaning in a URI. Windows allows no question mark in a name.
    moved = shutil.copytree(file.parent, tmp_path / ("moved #1 100%" if sys.platform == "win32" else "moved #1 ? 100%"))
    assert set(names(Store(moved))) == set(names(Store(file.parent))) == {"log"}


def test_the_log_is_taken_in_after_a_kill_in_the_middle_of_a_checkpoint(file, killed):
    first_frame = Path(f"{file}-wal").read_bytes()[32 : 32 + 24 + PAGE_BYTES]
    with file.open("r+b") as content:
        content.write(first_frame[24:])
    assert first_frame[:4] == b"\0\0\0\1" and set(names(Store(file.parent))) == {"log"}


@pytest.mark.parametrize("damage", [None, "first page", "last page"])
def test_a_backup_opens_as_it_was_and_the_damaged_file_keeps_its_bytes(file, killed, damage):
    if damage:
        zero_page(file, 1 if damage == "first page" else file.stat().st_size // PAGE_BYTES)
        damaged = file.read_bytes()
        with pytest.raises(manille.ManilleError, match="is damaged"):
            Store(file.parent)
        assert file.read_bytes() == damaged
    shutil.copy(killed, file)
    assert set(names(Store(file.parent))) == {"backup"}


def test_closing_writes_nothing_to_a_file_that_was_found_damaged(file):
    store = Store(file.parent)
    store.all("UPDATE collections SET name = 'log'")
    file.write_bytes(damaged := file.read_bytes().replace(b'"hands"', bytes(7)))
    with pytest.raises(manille.ManilleError, match="is damaged"):
        store.deal(1)
    store.close()
    assert file.read_bytes() == damaged


def a_copy_holds_a_match(file):
    with other_program(shutil.copy(file, file.parents[1] / "copy")) as copy:
        return copy.execute("SELECT count(*) FROM matches").fetchone() == (1,)


@contextmanager
def server_with_a_match(file):
    command = [sys.executable, "-m", "manille", "serve", "--no-browser", "--port", "0", "--data", file.parent]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    ) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            httpx.post(f"{address}play", data={"level": "club"}, trust_env=False, timeout=240)
            yield server
        finally:
            server.kill()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGKILL"])
def test_the_one_file_holds_everything_however_the_server_ends(tmp_path, name):
    file = tmp_path / "data/manille.sqlite3"
    log, deadline = Path(f"{file}-wal"), time.monotonic() + 120
    with server_with_a_match(file) as server:
        while name == "SIGKILL" and log.stat().st_size and time.monotonic() < deadline:
            time.sleep(0.05)
        server.send_signal(getattr(signal, name))
        server.wait(240)
    assert a_copy_holds_a_match(file) and log.exists() == (name == "SIGKILL")


@pytest.mark.parametrize("path", ["/review", "/review/deal/1", "/", "/play/7"])
def test_a_server_starts_and_shows_a_page_while_another_program_writes(visitor, file, path):
    Store(file.parent).close()
    with other_program(file) as other:
        other.executescript("BEGIN EXCLUSIVE; DELETE FROM matches; DELETE FROM deals")
        assert visitor().get(path).is_success


@pytest.mark.parametrize("lang", ["en", "fr", "nl"])
def test_a_save_that_meets_another_programs_lock_says_so_in_the_users_language(visitor, file, monkeypatch, lang):
    guest = visitor()
    monkeypatch.setattr(sqlite3, "connect", functools.partial(sqlite3.connect, timeout=0))
    with other_program(file) as other:
        other.execute("BEGIN EXCLUSIVE")
        reply = guest.post(f"/review/deals/1/delete?lang={lang}")
    words = {"en": "another program", "fr": "un autre programme", "nl": "een ander programma"}
    assert reply.status_code == 503 and words[lang] in reply.text and "locked" not in reply.text


def test_a_reader_sees_one_moment_and_holds_up_no_writer(file):
    store = Store(file.parent)
    with store.reading(), other_program(file) as other:
        before = store.all("SELECT * FROM attempts")
        other.execute("DELETE FROM attempts")
        assert store.all("SELECT * FROM attempts") == before != []
    assert store.all("SELECT * FROM attempts") == []


def test_a_thread_that_writes_holds_up_no_reader_and_a_failed_change_is_undone(file):
    store, has_written, has_read = Store(file.parent), threading.Event(), threading.Event()
    before = store.all("SELECT * FROM attempts")

    def write():
        with pytest.raises(ZeroDivisionError), store.transaction():
            store.all("DELETE FROM attempts")
            has_written.set()
            assert has_read.wait(60)
            raise ZeroDivisionError

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        assert has_written.wait(60) and store.all("SELECT * FROM attempts") == before
        has_read.set()
        writer.result()
    assert store.all("SELECT * FROM attempts") == before
