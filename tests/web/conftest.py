import random
import re

import pytest
from starlette.testclient import TestClient

import manille
from manille.web import server
from manille.web.store import Store
from manille.web.visits import Site
from manille.web.workers import JobRunner
from pages import words_in


class Visitor(TestClient):
    """Uses the site as its script does, without a browser."""

    def __init__(self, folder, seed=1, token=None):
        self.folder = folder
        self.site = Site(Store(folder), JobRunner(), manille.Rules(), "en", random.Random(seed))
        super().__init__(
            server.application(self.site, token=token), "http://127.0.0.1:8000", headers={"X-Fragment": "1"}
        )

    def sit_down(self, address, **form):
        reply = self.post(address, data=form)
        self.address, self.page = reply.url.path, reply.text
        return self

    def begin(self, **settings):
        return self.sit_down("/play", **{"level": "club", **settings})

    def upload(self, *rows, name="evening.csv"):
        return self.post(f"/review/upload?name={name}", content="\n".join(rows).encode())

    def graded(self, address):
        """The page once all its deals are graded."""
        while "data-load" in self.get(f"{address}/grade").text:
            pass
        return self.get(address).text

    def words_at(self, address):
        return words_in(self.get(address).text)

    @property
    def version(self):
        return re.search(r'name="version" value="(\d+)"', self.page)[1]

    @property
    def choices(self):
        return re.findall(r'name="move" value="([^"]+)"[^>]*data-next', self.page)

    def act(self, **form):
        self.page = self.post(self.address, data={"version": self.version, **form}).text

    def step(self, pick=min):
        """Does what is next, and says whether there was anything."""
        action = re.search(r'value="(go-on|stand|deal)"', self.page)
        if action or self.choices:
            self.act(**{"action": action[1]} if action else {"move": pick(self.choices)})
            return True
        return False

    def until(self, words, pick=min):
        while words not in self.page:
            assert self.step(pick)
        return self


@pytest.fixture
def visitor(tmp_path):
    return lambda name="data", **options: Visitor(tmp_path / name, **options)


@pytest.fixture(scope="module")
def lasting_visitor(tmp_path_factory):
    """For fixtures that a whole file shares."""
    return lambda **options: Visitor(tmp_path_factory.mktemp("data"), **options)
