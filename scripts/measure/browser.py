"""How long the browser waits for the server, and whether its memory grows."""

import contextlib
import functools
import random
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx
import numpy as np
from common import SEED, markdown_table, serving

import manille

DEALS, TIMED_DEALS, QUESTIONS = 200, 8, 40


class Guest:
    """Plays one match after another, as the page's script would, with any legal card."""

    def __init__(self, client: httpx.Client, level: str) -> None:
        self.client, self.level, self.page, self.rng = client, level, "", random.Random(SEED)

    def deal(self, *, hints: bool = False) -> list[float]:
        """Play one deal, and return the seconds that each request took; with `hints`, those of each hint instead."""
        times = []
        while True:
            action = re.search(r'value="(go-on|deal)"', self.page)
            choices = re.findall(r'name="move" value="([^"]+)"[^>]*data-next', self.page)
            if action or choices:
                address, version = re.search(r'action="([^"]+)".*?name="version" value="(\d+)"', self.page).groups()
                form = {"version": version} | ({"action": action[1]} if action else {"move": self.rng.choice(choices)})
            else:
                address, form = "/play", {"level": self.level}
            if hints and choices[1:]:
                times.append(seconds(functools.partial(self.client.get, f"{address}/hint")))
            start = time.perf_counter()
            self.page = self.client.post(address, data=form).text
            times += [time.perf_counter() - start] * (not hints)
            if review := re.search(r'data-load="([^"]+mistakes)"', self.page):
                self.review = review[1]
                return times


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def first_verdicts(client: httpx.Client) -> list[float]:
    """The seconds that advice takes, form and first answer together, for calls and cards by turns."""
    times = []
    for number, row in enumerate(manille.self_play(QUESTIONS, seed=SEED).itertuples()):
        whole = manille.Deal(after=row.after, played=row.played)
        calls, cards = (
            (row.after.split(), whole.played[: number // 2]) if number % 2 else (row.after.split()[: number % 3], ())
        )
        seat = manille.Deal(whole.hands, calls, cards).turn
        query = {"hand": getattr(row, seat), "after": " ".join(calls), "played": " ".join(cards)}
        times.append(
            seconds(
                lambda query=query: [
                    client.get(path, params=query).raise_for_status() for path in ("/advice", "/advice/answer")
                ]
            )
        )
    return times


def reopenings(guest: Guest) -> list[float]:
    """The seconds that it takes to open a graded deal again: its list of mistakes, and some of its moves."""
    times = []
    for _ in range(TIMED_DEALS):
        guest.deal()
        guest.client.get(guest.review).raise_for_status()
        addresses = (
            guest.review.removesuffix("/mistakes") + end for end in ("", "", "?step=3", "?step=12", "?step=25")
        )
        times += [seconds(functools.partial(guest.client.get, address)) for address in addresses]
    return times


@contextlib.contextmanager
def kept_busy(client: httpx.Client) -> Iterator[None]:
    done = threading.Event()

    def ask() -> None:
        while not done.is_set():
            client.get("/advice/answer?hand=AQ97.108.K.A&stage=2")

    (thread := threading.Thread(target=ask)).start()
    yield
    done.set()
    thread.join()


def megabytes(process: subprocess.Popen) -> int:
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) // 1000


def browser_section() -> str:
    with serving(SEED) as (address, server):
        options = {"headers": {"X-Fragment": "1"}, "follow_redirects": True, "timeout": 120, "trust_env": False}
        return measured(httpx.Client(base_url=address, **options), server)


def measured(client: httpx.Client, server: subprocess.Popen) -> str:
    guests, rows = {level: Guest(client, level) for level in ("club", "expert")}, []
    jobs = {
        f"a move, against `{level}`": lambda guest=guest: np.concatenate([guest.deal() for _ in range(TIMED_DEALS)])
        for level, guest in guests.items()
    }
    jobs["a hint, with its explanation"] = lambda: np.concatenate(
        [guests["club"].deal(hints=True) for _ in range(2 * TIMED_DEALS)]
    )
    jobs["a graded deal, opened again"] = lambda: reopenings(guests["club"])
    jobs["a first verdict, with its explanation"] = lambda: first_verdicts(client)
    guests["expert"].deal()
    first_verdicts(client)
    for name, job in jobs.items():
        alone = job()
        with kept_busy(client):
            beside = job()
        rows.append(
            [
                name,
                *(
                    "{:.0f}, {:.0f}, {:.0f}".format(*np.percentile(times, [50, 95, 100]) * 1000)
                    for times in (alone, beside)
                ),
            ]
        )
        print(*rows[-1], flush=True)
    memory = []
    for number in range(1, DEALS + 1):
        guests["club"].deal()
        if number % 10 == 0:
            client.get(guests["club"].review)
        memory += [megabytes(server)] * (number in (20, 100, DEALS))
    return "\n\n".join(
        [
            "Each cell gives the milliseconds from a request to its whole answer: the median, the 95th percentile and "
            "the longest. The time for a move includes grading it, and the moves of the simulated players that follow.",
            markdown_table(["", "alone", "while another analysis runs"], rows),
            "The server takes {} MB of memory after 20 more deals, {} MB after 100 and {} MB after 200.".format(
                *memory
            ),
        ]
    )
