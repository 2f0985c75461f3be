"""The folders in which the product keeps a user's games, and its cache."""

import os
import shutil
from pathlib import Path

import platformdirs

_NAME = "manille"


def cache_root() -> Path:
    return Path(os.environ.get("MANILLE_CACHE") or platformdirs.user_cache_dir(_NAME, appauthor=False))


def data_folder() -> Path:
    """The system's usual folder for a user's data. Games that an earlier release kept elsewhere are moved into it."""
    usual = Path(platformdirs.user_data_dir(_NAME, appauthor=False, roaming=True))
    # On Windows that was `manille\manille`, with the cache inside. Elsewhere it is the same folder.
    earlier = Path(platformdirs.user_data_dir(_NAME))
    if usual.exists() or not earlier.is_dir():
        return usual
    try:
        earlier.rename(usual)
    except OSError:
        # It is in use, or on another drive. Only a rename moves everything or nothing.
        return earlier
    shutil.rmtree(usual / "Cache", ignore_errors=True)
    return usual
