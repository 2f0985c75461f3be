"""What the site must put up with on other systems, and beside other servers."""

import mimetypes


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
