"""TOML as people type it."""

import re
from collections.abc import Iterable
from typing import Any

from manille.storage.files import decoded
from manille.text.errors import NotationError


def toml_text(content: bytes) -> str:
    """A file's text with plain spaces and line ends. TOML doesn't know the no-break space of French typing."""
    return "".join(re.sub(r"[^\S\t]", " ", line) + "\n" for line in decoded(content).splitlines())


def plain_key(spelt: str) -> str:
    return spelt.strip().lower().replace("-", "_")


def keys_of(written: Iterable[tuple[str, object]]) -> dict[str, Any]:
    """The settings with their keys in lower case and with underscores, and their values trimmed. No key may repeat."""
    settings: dict[str, object] = {}
    for spelt, value in written:
        if (key := plain_key(spelt)) in settings:
            raise NotationError("{key} is set twice.", key=key)
        settings[key] = value.strip() if isinstance(value, str) else value
    return settings
