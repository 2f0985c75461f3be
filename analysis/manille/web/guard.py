"""Who may use the server. It needs a guard because any page on the web can make a browser send requests to it."""

import ipaddress
import re
import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from manille.text.language import say, speaking

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def _cookie_name(request: Request) -> str:
    """The name of the token's cookie. It holds the port, since a browser shares cookies between a host's ports."""
    return f"manille-token-{request.url.port}"


def _is_ip_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class AccessGuard:
    """ASGI middleware that refuses requests from other sites or without the access token, and adds security headers."""

    app: ASGIApp
    host: str
    token: str | None
    lang: str

    def _is_foreign(self, request: Request) -> bool:
        """Whether the request was made by another site's page, or to another site's name."""
        host = request.headers.get("host", "")
        name = re.sub(r":[0-9]+$", "", host).strip("[]").lower()
        # Another site can point its own host name at this machine (DNS rebinding), but it cannot pose as an IP address.
        is_ours = name in ("localhost", LOOPBACK, self.host.lower()) or (self.token and _is_ip_address(name))
        from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        follows_a_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        origin = request.headers.get("origin", f"http://{host}")
        return not is_ours or origin != f"http://{host}" or (from_elsewhere and not follows_a_link)

    def _is_token(self, given: str | None) -> bool:
        """Whether this is the access token. A server without one takes anything."""
        return self.token is None or secrets.compare_digest((given or "").encode(), self.token.encode())

    def _own_response(self, request: Request) -> Response | None:
        """The guard's answer: a refusal, or a redirect that moves the token into a cookie. None lets the request in."""
        with speaking(self.lang):
            if self._is_foreign(request):
                return PlainTextResponse(say("This request comes from another site, and is refused."), 403)
            if self.token and self._is_token(request.query_params.get("token")):
                address = request.url.remove_query_params("token")
                response = RedirectResponse(address, 303)
                response.set_cookie(_cookie_name(request), self.token, httponly=True)
                return response
            if not self._is_token(request.cookies.get(_cookie_name(request))):
                return PlainTextResponse(
                    say("Open the whole address that was printed when the table was started, with its token."), 403
                )
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                (headers := MutableHeaders(scope=message)).update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        await (self._own_response(Request(scope)) or self.app)(scope, receive, send_with_headers)
