"""The page that lets a phone in, by a QR code."""

import segno
from starlette.responses import Response
from starlette.routing import Route

from manille.web.network import PhoneAccess
from manille.web.visits import PageRequest, go_to, route

_PIXELS_A_SQUARE = 7


def routes(phones: PhoneAccess) -> list[Route]:
    def show(visit: PageRequest) -> str:
        code = phones.address and segno.make_qr(phones.address).svg_data_uri(scale=_PIXELS_A_SQUARE, light="white")
        return visit.page("phone", phones=phones, code=code)

    def switch(visit: PageRequest) -> Response:
        phones.switch(on=visit.text("access") == "open")
        return go_to("/phone")

    return [route("/phone", show), route("/phone", switch, "POST")]
