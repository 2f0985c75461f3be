"""Puts the site's pages together, and serves them."""

import contextlib
import mimetypes
import random
import secrets
import signal
import socket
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
from manille.storage.files import cause_of
from manille.text.errors import SettingError
from manille.text.notices import listening
from manille.web.guard import LOOPBACK, AccessGuard
from manille.web.others import LEVELS
from manille.web.pages import advice, entry, kinds, library, people, play, practice, progress, review
from manille.web.store import NOTHING_HERE, NotFoundError, Store
from manille.web.visits import PageRequest, Site, route

_USUAL_PORT = 8734
_SECONDS_TO_CLOSE = 2
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# uvicorn ticks ten times a second.
_TICKS_A_CHECKPOINT = 10
# By the address that stands for every interface: one that is reserved for examples, and the loopback.
_ELSEWHERE_AND_HERE = {"0.0.0.0": ("192.0.2.1", LOOPBACK), "::": ("2001:db8::1", "::1")}


def _nothing_here(visit: PageRequest) -> str:
    raise NotFoundError(NOTHING_HERE)


def application(site: Site, host: str = LOOPBACK, token: str | None = None) -> Starlette:
    """The site's pages behind its guard, as an ASGI application."""
    # Windows' registry may call a script plain text, which a browser then refuses to run.
    for ending, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, ending)
    parts = play, advice, kinds, entry, library, people, review, progress, practice
    routes = [
        *(each for part in parts for each in part.ROUTES),
        route("/status", lambda visit: JSONResponse(site.workers.status())),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        route("/{anything:path}", _nothing_here),
    ]
    app = Starlette(routes=routes, middleware=[Middleware(AccessGuard, host, token, site.lang)])
    app.state.site = site
    return app


def _listener(host: str, port: int | None) -> socket.socket:
    """Opens a socket on the port. Without one it takes the usual port, or any free one if that is in use."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((host, _USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise SettingError(
            "Cannot listen on {host}, port {port}: {cause}", host=host, port=port or _USUAL_PORT, cause=cause_of(error)
        ) from None


def _host_to_print(host: str, family: socket.AddressFamily) -> str:
    """The host as an address spells it. For every interface, it is this machine's on the network, for a phone."""
    if host in _ELSEWHERE_AND_HERE:
        elsewhere, host = _ELSEWHERE_AND_HERE[host]
        # Asking for a route tells our own address. Nothing is sent.
        with contextlib.suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((elsewhere, _USUAL_PORT))
            host = probe.getsockname()[0]
    return f"[{host}]" if ":" in host else host


def _warm_up(site: Site) -> None:
    """Compiles or loads the kernels while the user reads the first page."""
    with contextlib.suppress(CancelledError), site.workers.to_the_end():
        site.workers.prepare(deal := dealt(shuffled_pack(random.Random(0)), site.rules, Match(site.rules).standing))
        for move in ("spades", PASS, PASS, None, None):
            quick_answer(deal.question(), STAGES[0])
            deal = deal.then(move or choose_card(deal.question(), LEVELS["expert"], DEFAULT_SEED))


class _Server(uvicorn.Server):
    """The site's web server. It keeps the store's file up to date, and stops the analyses when told to exit."""

    def __init__(self, site: Site, host: str, token: str | None) -> None:
        app, self.site = application(site, host, token), site
        super().__init__(
            uvicorn.Config(
                app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=_SECONDS_TO_CLOSE
            )
        )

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
    token = None if host in (LOOPBACK, "localhost") else secrets.token_urlsafe(12)
    with _listener(host, port) as listener, contextlib.closing(Store(folder)) as store:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        server = _Server(site := site_with(store), host, token)
        # These close the server in good order, even during a compile. One that is ignored, as under nohup, stays so.
        for number in signal.Signals:
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, server.handle_exit)
        threading.Thread(target=_warm_up, args=(site,), daemon=True).start()
        ready(
            f"http://{_host_to_print(host, listener.family)}:{listener.getsockname()[1]}/"
            + (f"?token={token}" if token else "")
        )
        with listening(lambda notice: None), contextlib.suppress(KeyboardInterrupt):
            server.run([listener])
