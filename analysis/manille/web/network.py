"""Listening for browsers: on this machine and, once the user asks for it, for phones on the home network."""

import asyncio
import contextlib
import secrets
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager

import anyio.from_thread
import uvicorn
from starlette.types import ASGIApp

from manille.storage.files import cause_of
from manille.text.errors import SettingError
from manille.web.guard import LOOPBACK

EVERY_INTERFACE = "0.0.0.0"
_USUAL_PORT = 8734
_SECONDS_TO_CLOSE = 2
# By the address that stands for every interface: one that is reserved for examples, and the loopback.
_ELSEWHERE_AND_HERE = {EVERY_INTERFACE: ("192.0.2.1", LOOPBACK), "::": ("2001:db8::1", "::1")}


def listener(host: str, port: int | None) -> socket.socket:
    """Opens a socket on the port. Without one it takes the usual port, or any free one if that is in use."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        opened = socket.create_server((host, _USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return listener(host, 0)
        raise SettingError(
            "Cannot listen on {host}, port {port}: {cause}", host=host, port=port or _USUAL_PORT, cause=cause_of(error)
        ) from None
    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return opened


def _host_to_print(host: str, family: socket.AddressFamily) -> str:
    """The host as it is written in an address. In place of "every interface" comes this machine's own address."""
    if host in _ELSEWHERE_AND_HERE:
        elsewhere, host = _ELSEWHERE_AND_HERE[host]
        # Asking for a route tells our own address. Nothing is sent.
        with contextlib.suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((elsewhere, _USUAL_PORT))
            host = probe.getsockname()[0]
    return f"[{host}]" if ":" in host else host


def address_of(host: str, opened: socket.socket, token: str | None) -> str:
    """What a browser must open to reach this listener."""
    query = f"?token={token}" if token else ""
    return f"http://{_host_to_print(host, opened.family)}:{opened.getsockname()[1]}/{query}"


def new_token() -> str:
    return secrets.token_urlsafe(12)


def server_config(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=_SECONDS_TO_CLOSE
    )


class _SecondServer(uvicorn.Server):
    """A server that runs on the first one's event loop, and leaves Ctrl-C to it."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return contextlib.nullcontext()


class PhoneAccess:
    """Lets phones in and out: a second server for the same site, on every interface and behind a token of its own.

    `address` is what a phone must open, and is empty while none is let in.
    """

    def __init__(self, app_behind: Callable[[str], ASGIApp], address: str = "") -> None:
        self._app_behind, self.address = app_behind, address
        self._running: tuple[uvicorn.Server, asyncio.Future[None]] | None = None

    @property
    def can_close(self) -> bool:
        """Whether phones can be shut out again. They can't if the first server itself listens to the network."""
        return self._running is not None

    def _open(self) -> None:
        if not self.address:
            opened, token = listener(EVERY_INTERFACE, 0), new_token()
            server = _SecondServer(server_config(self._app_behind(token)))
            self._running = server, asyncio.ensure_future(server.serve([opened]))
            self.address = address_of(EVERY_INTERFACE, opened, token)

    def _close(self) -> None:
        if self._running:
            self._running[0].should_exit = True
            self._running, self.address = None, ""

    def switch(self, *, on: bool) -> None:
        """Lets phones in, or shuts them out. A page's thread calls it, and the event loop does the work."""
        anyio.from_thread.run_sync(self._open if on else self._close)
