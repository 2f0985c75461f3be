"""What the site must put up with on other systems, and beside other servers."""

import mimetypes
import re
import socket
import time
from urllib.parse import unquote, urlsplit

import httpx
import pytest
import segno

from manille.web import network
from pages import parsed


def test_scripts_are_scripts_whatever_the_registry_says(visitor):
    mimetypes.add_type("text/plain", ".js")
    assert visitor().get("/static/site.js").headers["content-type"].startswith("text/javascript")


def test_two_servers_with_tokens_keep_a_cookie_each(visitor):
    one, other = visitor("one", token="first"), visitor("other", token="second")
    one.get("/?token=first")
    other.cookies = one.cookies
    assert other.get("http://127.0.0.1:8001/?token=second").status_code == 200
    one.cookies = other.cookies
    assert one.get("/").status_code == 200


def test_a_phone_is_let_in_by_its_code_alone_and_shut_out_again(visitor, monkeypatch):
    monkeypatch.setattr(network, "EVERY_INTERFACE", "127.0.0.1")
    owner = visitor()
    with httpx.Client(follow_redirects=True, trust_env=False) as phone:
        assert not parsed(owner.get("/phone").text).img
        assert owner.post("/phone", data={"access": "open"}, headers={"Origin": "http://a.test"}).status_code == 403
        page = parsed(owner.post("/phone", data={"access": "open"}).text)
        address = page.select_one("#phone-address").text
        squares = re.search(' d="(M[^"]+)"', segno.make_qr(address).svg_inline())[1]
        assert squares in unquote(page.img["src"])
        assert phone.get(address.split("?")[0]).status_code == 403
        assert "A match of manille" in phone.get(address).text
        assert not parsed(owner.post("/phone", data={"access": "close"}).text).img
        with pytest.raises(ConnectionError):
            for _ in range(100):
                socket.create_connection(("127.0.0.1", urlsplit(address).port)).close()
                time.sleep(0.1)
