"""Puts the site's pages together, and serves them."""

import contextlib
import functools
import mimetypes
import random
import signal
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from pathlib import Path
from types import FrameType

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from manille.advice.answers import STAGES, quick_answer
from manille.game.auction import PASS
from manille.game.deal import dealt, shuffled_pack
from manille.game.match import Match
from manille.search.moves import choose_card
from manille.search.settings import DEFAULT_SEED
from manille.text.notices import without_notices
from manille.web import network
from manille.web.guard import LOOPBACK, AccessGuard
from manille.web.others import LEVELS
from manille.web.pages import advice, entry, kinds, library, people, phone, play, practice, progress, review
from manille.web.store import NOTHING_HERE, NotFoundError, Store
from manille.web.visits import PageRequest, Site, route

_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# uvicorn ticks ten times a second.
_TICKS_A_CHECKPOINT = 10


def _nothing_here(visit: PageRequest) -> str:
    raise NotFoundError(NOTHING_HERE)


def application(site: Site, host: str = LOOPBACK, token: str | None = None, for_phones: str = "") -> Starlette:
    """The site's pages behind its guard, as an ASGI application. `for_phones` is its address, if they can reach it."""
    # Windows' registry may call a script plain text, which a browser then refuses to run.
    for ending, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, ending)
    parts = play, advice, kinds, entry, library, people, review, progress, practice

    def behind_guard(host: str, token: str | None) -> Starlette:
        app = Starlette(routes=routes, middleware=[Middleware(AccessGuard, host, token, site.lang)])
        app.state.site = site
        return app

    routes = [
        *(each for part in parts for each in part.ROUTES),
        *phone.routes(network.PhoneAccess(functools.partial(behind_guard, network.EVERY_INTERFACE), for_phones)),
        route("/status", lambda visit: JSONResponse(site.workers.status())),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        route("/{anything:path}", _nothing_here),
    ]
    return behind_guard(host, token)


def _warm_up(site: Site) -> None:
    """Compiles or loads the kernels while the user reads the first page."""
    with contextlib.suppress(CancelledError), site.workers.to_the_end():
        site.workers.prepare(deal := dealt(shuffled_pack(random.Random(0)), site.rules, Match(site.rules).standing))
        for move in ("spades", PASS, PASS, None, None):
            quick_answer(deal.question(), STAGES[0])
            deal = deal.then(move or choose_card(deal.question(), LEVELS["expert"], DEFAULT_SEED))


class _Server(uvicorn.Server):
    """The site's web server. It keeps the store's file up to date, and stops the analyses when told to exit."""

    def __init__(self, site: Site, app: Starlette) -> None:
        super().__init__(network.server_config(app))
        self.site = site

    async def on_tick(self, counter: int) -> bool:
        # A process that is killed outright, as Windows does when it closes a terminal, can't close the store.
        if counter % _TICKS_A_CHECKPOINT == 0:
            self.site.store.checkpoint()
        return await super().on_tick(counter)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.site.workers.closing.set()
        super().handle_exit(sig, frame)


def serve(
    folder: Path, site_with: Callable[[Store], Site], host: str, port: int | None, ready: Callable[[str], None]
) -> None:
    """Serves the site until it is told to exit. `ready` is called with its address once it can be opened."""
    token = None if host in (LOOPBACK, "localhost") else network.new_token()
    with network.listener(host, port) as listener, contextlib.closing(Store(folder)) as store:
        address, site = network.address_of(host, listener, token), site_with(store)
        server = _Server(site, application(site, host, token, address if token else ""))
        # These close the server in good order, even during a compile. One that is ignored, as under nohup, stays so.
        for number in signal.Signals:
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, server.handle_exit)
        threading.Thread(target=_warm_up, args=(site,), daemon=True).start()
        ready(address)
        with without_notices(), contextlib.suppress(KeyboardInterrupt):
            server.run([listener])
