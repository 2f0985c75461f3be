"""What every page shares: reading the request, choosing its language, running it on a thread, and showing errors."""

import functools
import random
import re
import sqlite3
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from manille.display.html import rendered
from manille.game.rules import PRESETS, Rules
from manille.storage.rules_file import rules_in_line, rules_line
from manille.text.errors import ManilleError, SettingError
from manille.text.language import reworded, say, speaking
from manille.text.numbers import whole_number
from manille.text.reading import LANGUAGES, OWN_NAMES
from manille.web import house_rules
from manille.web.grades import Grader
from manille.web.rewording import FOR_THE_BROWSER
from manille.web.store import NOTHING_HERE, NotFoundError, Store, failure_of
from manille.web.workers import BusyError, JobRunner

MAX_UPLOAD_BYTES = 2_000_000
_LANGUAGE_COOKIE, _A_YEAR = "manille-lang", 365 * 24 * 3600
# After a 503 the page's script tries again.
_STATUSES: dict[type, int] = {NotFoundError: 404, BusyError: 503, sqlite3.OperationalError: 503}
# The largest number that a page's address or form may hold.
_LARGEST = 10**15


@dataclass(frozen=True)
class Site:
    """What one running server gives all its pages: the store, the threads, default rules and language, and shuffles."""

    store: Store
    workers: JobRunner
    rules: Rules
    lang: str
    rng: random.Random
    follows_browser: bool = True  # False if the server was told its language
    remembers_rules: bool = True  # False if it was told its rules

    @functools.cached_property
    def grader(self) -> Grader:
        return Grader(self.store, self.workers)

    @property
    def usual_rules(self) -> Rules:
        """The rules to offer first: those of the user's last match, unless the server was told its rules."""
        latest = self.store.all("SELECT max(id) FROM collections WHERE kind = 'match'")[0][0]
        return self.store.last_deal(latest).deal.rules if latest and self.remembers_rules else self.rules

    def rules_on_offer(self, *others: Rules) -> dict[str, str]:
        """The choices of a menu of rules: each one's line, which a form sends, and the name that is shown."""
        return {rules_line(rules): house_rules.rules_label(rules) for rules in (self.rules, *PRESETS.values(), *others)}


@dataclass(frozen=True)
class PageRequest:
    """One HTTP request, as the function that draws a page sees it."""

    site: Site
    path: str
    values: Mapping[str, str]  # from the path, the query and the form
    body: bytes
    wants_fragment: bool  # the page's script is asking, and needs only the main part

    @property
    def store(self) -> Store:
        return self.site.store

    def text(self, name: str) -> str:
        """A field's text, which is empty if it was not sent."""
        return self.values.get(name, "").strip()

    def number(self, name: str, most: int = _LARGEST, usual: int | None = None) -> int:
        """A field's whole number, up to `most`. If it was not sent, `usual` stands in where there is one."""
        if not (text := self.text(name)) and usual is not None:
            return usual
        return whole_number(name, int(text) if re.fullmatch("[0-9]{1,18}", text) else text[:40], 0, most)

    def rules(self) -> Rules:
        return rules_in_line(self.text("rules")) if self.text("rules") else self.site.usual_rules

    def page(self, template: str, **values: object) -> str:
        """Renders a template as a whole page, or as its main part if that is all that was asked for."""
        frame = "web/bare.html" if self.wants_fragment else "web/base.html"
        return rendered(
            f"web/{template}.html", frame=frame, visit=self, languages=OWN_NAMES, house_rules=house_rules, **values
        )

    def redraw(self, address: str = "") -> str:
        """The answer that has the page's script draw the page anew: from this address, or else from its own."""
        return self.page("redraw", address=address)

    def graded_all_but(self, left: int) -> str:
        """The answer to a request for grading. The page asks again while deals are `left`, and is then drawn anew."""
        return self.page("grading", left=left, address=self.path) if left else self.redraw()


def go_to(address: str) -> Response:
    return RedirectResponse(address, 303)


def download(content: str | bytes, name: str, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


Handler = Callable[[PageRequest], str | Response]


async def _body(request: Request) -> bytes:
    """Reads a request's body, and refuses one that is too large."""
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > MAX_UPLOAD_BYTES:
            raise SettingError("The file is over the limit of {limit:,} bytes.", limit=MAX_UPLOAD_BYTES)
    return bytes(body)


def _language(request: Request, site: Site) -> str:
    """The language of a request: that of its address, its cookie, its browser or else the server."""
    # Browsers list their languages in the order of preference.
    browsers = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower())
    wishes = request.query_params.get("lang"), request.cookies.get(_LANGUAGE_COOKIE), *browsers * site.follows_browser
    return next((lang for lang in wishes if lang and lang in LANGUAGES), site.lang)


async def _respond(handler: Handler, analyses: bool, request: Request, site: Site) -> Response:
    """Runs the handler on a thread, and turns an error into a page with the right status."""
    visit = PageRequest(site, request.url.path, {}, b"", "x-fragment" in request.headers)
    try:
        body = await _body(request)
        is_form = request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
        form = dict(parse_qsl(body.decode(errors="replace"))) if is_form else {}
        visit = replace(visit, values={**request.query_params, **form, **request.path_params}, body=body)
        job = functools.partial(handler, visit)
        answer = await (site.workers.analysis(job, request.receive) if analyses else site.workers.quick(job))
        return HTMLResponse(answer) if isinstance(answer, str) else answer
    except (CancelledError, ClientDisconnect):
        return Response(status_code=503)
    except (ManilleError, sqlite3.OperationalError, sqlite3.IntegrityError) as caught:
        # A deal may be deleted while it is being graded.
        error = NotFoundError(NOTHING_HERE) if isinstance(caught, sqlite3.IntegrityError) else caught
        is_explained = isinstance(error, ManilleError)
        cause = str(error) if is_explained else say("Nothing could be saved: {cause}", cause=failure_of(error))
        status = _STATUSES.get(type(error), 400)
        return (
            PlainTextResponse(cause, status)
            if visit.wants_fragment
            else HTMLResponse(visit.page("error", cause=cause), status)
        )


def route(path: str, handler: Handler, method: str = "GET", *, analyses: bool = False) -> Route:
    """Serves `handler` at `path`. With `analyses` it waits its turn among slow jobs, and stops if the user leaves."""

    async def endpoint(request: Request) -> Response:
        site: Site = request.app.state.site
        with speaking(lang := _language(request, site)), reworded(FOR_THE_BROWSER):
            response = await _respond(handler, analyses, request, site)
        # Back must show the table as it is now, and not as it was.
        response.headers["Cache-Control"] = "no-store"
        if "lang" in request.query_params:
            response.set_cookie(_LANGUAGE_COOKIE, lang, max_age=_A_YEAR)
        return response

    return Route(path, endpoint, methods=[method])
