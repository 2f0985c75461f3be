"""The browser's store in a test file's `DATA` folder, read in two ways."""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

pytest.register_assert_rewrite("stored.checks")


@pytest.fixture(scope="module")
def stored(request, tmp_path_factory):
    """Asks the store as it was written, without the product."""
    copy = shutil.copy(request.module.DATA / "manille.sqlite3", tmp_path_factory.mktemp("written"))
    with closing(sqlite3.connect(copy)) as file:
        yield lambda query, *values: file.execute(query, values).fetchall()


@pytest.fixture(scope="module")
def page(request, tmp_path_factory):
    """Fetches a page from `manille serve`, which is given a copy of the store."""
    shutil.copy(request.module.DATA / "manille.sqlite3", folder := tmp_path_factory.mktemp("served"))
    flags = "--port 0 --host 127.0.0.1 --no-browser --seed 2 --rules coinchee --lang en"
    command = [sys.executable, "-m", "manille", "serve", "--data", folder, *flags.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, follow_redirects=True, timeout=240) as client:

                def fetch(path, **sent):
                    reply = client.request("POST" if sent else "GET", path, **sent)
                    return re.sub("</?span[^>]*>", "", reply.raise_for_status().text)

                yield fetch
        finally:
            server.kill()
