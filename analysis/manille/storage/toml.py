"""TOML as people type it."""

import re
import tomllib
from collections.abc import Callable, Iterable
from typing import Any

from manille.storage.files import decoded
from manille.text.errors import NotationError


def toml_in(content: bytes, change: Callable[[str], str] = str) -> dict[str, Any]:
    # TOML doesn't know every kind of line end, or the no-break space that French typing puts around a sign.
    return tomllib.loads("\n".join(re.sub(r"\s", " ", line) for line in change(decoded(content)).splitlines()))


def keys_of(written: Iterable[tuple[str, object]]) -> dict[str, Any]:
    """The keys in lower case and with underscores, and their values without spaces around them."""
    settings: dict[str, object] = {}
    for spelt, value in written:
        key = spelt.strip().lower().replace("-", "_")
        if key in settings:
            raise NotationError("{key} is set twice.", key=key)
        settings[key] = value.strip() if isinstance(value, str) else value
    return settings
