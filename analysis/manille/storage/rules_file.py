"""Rules as text: a TOML file that explains itself, or one line for a table's cell or a page's address."""

import dataclasses
import os
import tomllib
from pathlib import Path

from manille.game.rules import MEANINGS, PRESETS, Rules, as_toml, preset_and_changes, preset_named, rules_name
from manille.storage.files import as_path, cause_of, read_at_most
from manille.storage.formats import check_format
from manille.storage.toml import keys_of, toml_text
from manille.text.errors import RulesError
from manille.text.language import say
from manille.text.reading import folded

FILE_FORMAT = 1
MAX_FILE_BYTES = 64 * 1024
RulesLike = str | os.PathLike[str] | Rules


def rules_toml(rules: Rules) -> str:
    """A rules file with every switch, and a comment on each in the user's language."""
    settings = {key: f"{key} = {as_toml(value)}" for key, value in dataclasses.asdict(rules).items()}
    width = max(map(len, settings.values()))
    lines = [f"{setting:{width}}  # {say(MEANINGS[key])}" for key, setting in settings.items()]
    header = (
        say("Rules: {rules}", rules=rules_name(rules)),
        say("To change them, save this as a file and give it to --rules."),
    )
    return "\n".join([*(f"# {line}" for line in header), f"format = {FILE_FORMAT}", *lines])


def read_rules(source: RulesLike) -> Rules:
    """The rules that a `Rules`, a preset's name, a line such as `tournoi target=150`, or a TOML file stands for."""
    if isinstance(source, Rules):
        return source
    if not isinstance(source, str | os.PathLike):
        raise RulesError("Rules are a preset's name, a file or a Rules, not {source!r}.", source=source)
    if preset := preset_named(source):
        return preset
    first, *changes = str(source).split() or [""]
    if isinstance(source, str) and preset_named(first) and all("=" in change for change in changes):
        return rules_in_line(source)
    return _read_file(as_path(source))


def _read_file(path: Path) -> Rules:
    try:
        # TOML knows only true and false in lower case, and nothing in a rules file depends on case.
        text = toml_text(read_at_most(path, MAX_FILE_BYTES)).lower()
        if not (settings := keys_of(tomllib.loads(text).items())):
            raise RulesError('it sets nothing. For the default rules, write preset = "coinchee".')
        check_format(settings.pop("format", FILE_FORMAT), FILE_FORMAT)
        return Rules(**settings)
    except FileNotFoundError:
        raise RulesError(
            "'{path}' is neither a preset ({presets}) nor a file.", path=path, presets=", ".join(PRESETS)
        ) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RulesError(
            'The rules file {path} is not TOML, with lines such as leader = "next": {cause}.', path=path, cause=error
        ) from None
    except (OSError, ValueError) as error:
        raise RulesError("The rules file {path}: {cause}", path=path, cause=cause_of(error)) from None


def rules_line(rules: Rules) -> str:
    """The rules on one line: the nearest preset's name, and each switch that differs, as `tournoi target=150`."""
    preset, changes = preset_and_changes(rules)
    return " ".join([preset, *(f"{key}={str(value).lower()}" for key, value in changes.items())])


def rules_in_line(line: str) -> Rules:
    """The rules that `rules_line` wrote. A line may come from anywhere, so it never names a file."""
    preset, *changes = folded(line).split() or [""]
    written: list[tuple[str, object]] = [("preset", preset)]
    for key, _, word in (change.partition("=") for change in changes):
        written.append((key, int(word) if word.isdecimal() else {"true": True, "false": False}.get(word, word)))
    return Rules(**keys_of(written))
