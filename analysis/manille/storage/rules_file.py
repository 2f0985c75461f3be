"""Rules files: reading one, and writing one that explains itself."""

import dataclasses
import difflib
import os
import tomllib
from pathlib import Path

from manille.game.rules import DEFAULT_PRESET, PRESETS, SWITCHES, Rules, as_toml, preset_named, rules_name
from manille.storage.files import cause_of, read_at_most
from manille.text.errors import RulesError
from manille.text.language import marked, say

_MEANINGS = {
    "trick_points": marked("points for a trick: 1, or 0 for a 60-point game"),
    "may_pass": marked("the dealer may pass to his partner"),
    "leader": marked('who leads the first trick: "dealer" or "next"'),
    "no_trump": marked('"slam" (all eight tricks), "doubled" or "off"'),
    "beat_partner": marked("the duty to beat or ruff holds over partner too"),
    "under_ruff": marked("a void player may play under the winning trump"),
    "capot_doubles": marked("all eight tricks double the score again"),
    "tie_doubles_next": marked("an even split doubles the next deal"),
    "max_multiplier": marked("cap on no-trump x coinche x surcoinche"),
    "target": marked("points for a manche"),
    "manches": marked("manches needed for the match"),
}


def rules_sheet(rules: Rules) -> str:
    settings = {key: f"{key} = {as_toml(value)}" for key, value in dataclasses.asdict(rules).items()}
    width = max(map(len, settings.values()))
    lines = [f"{setting:{width}}  # {say(_MEANINGS[key])}" for key, setting in settings.items()]
    header = (
        say("Rules: {rules}", rules=rules_name(rules)),
        say("To change them, save this as a file and give it to --rules."),
    )
    return "\n".join([*(f"# {line}" for line in header), f"format = {FILE_FORMAT}", *lines])


FILE_FORMAT = 1
MAX_FILE_BYTES = 64 * 1024
RulesLike = str | os.PathLike[str] | Rules


def read_rules(source: RulesLike) -> Rules:
    """The rules that a preset's name, a TOML file or a `Rules` stands for."""
    if isinstance(source, Rules):
        return source
    if not isinstance(source, str | os.PathLike):
        raise RulesError("Rules are a preset's name, a file or a Rules, not {source!r}.", source=source)
    return preset_named(source) or _read_file(Path(source))


def _read_file(path: Path) -> Rules:
    try:
        text = read_at_most(path, MAX_FILE_BYTES).decode("utf-8-sig")
        return _from_settings(tomllib.loads("\n".join(text.splitlines())))
    except FileNotFoundError:
        raise RulesError(
            "'{path}' is neither a preset ({presets}) nor a file.", path=path, presets=", ".join(PRESETS)
        ) from None
    except UnicodeDecodeError:
        raise RulesError("The rules file {path} is not UTF-8 text: save it as UTF-8.", path=path) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RulesError(
            'The rules file {path} is not TOML, with lines such as leader = "next": {cause}.', path=path, cause=error
        ) from None
    except (OSError, ValueError) as error:
        raise RulesError("The rules file {path}: {cause}", path=path, cause=cause_of(error)) from None


def _from_settings(written: dict[str, object]) -> Rules:
    if not written:
        raise RulesError('it sets nothing. For the default rules, write preset = "coinchee".')
    settings: dict[str, object] = {}
    for spelt, value in written.items():
        key = spelt.strip().lower().replace("-", "_")
        if key in settings:
            raise RulesError("{key} is set twice.", key=key)
        settings[key] = value.strip().lower() if isinstance(value, str) else value
    if (version := settings.pop("format", FILE_FORMAT)) != FILE_FORMAT:
        raise RulesError("it has format {found}; this release reads {known}.", found=version, known=FILE_FORMAT)
    name = settings.pop("preset", DEFAULT_PRESET)
    if (preset := preset_named(name)) is None:
        raise RulesError("preset takes one of {takes}, not {value:.40}.", takes=", ".join(PRESETS), value=as_toml(name))
    for key in settings:
        if key not in SWITCHES:
            keys = ["preset", *SWITCHES]
            if close := difflib.get_close_matches(key, keys, n=1):
                raise RulesError("'{key:.40}' is not a key. Did you mean {close}?", key=key, close=close[0])
            raise RulesError("'{key:.40}' is not a key. The keys are {keys}.", key=key, keys=", ".join(keys))
    return dataclasses.replace(preset, **settings)  # type: ignore[arg-type]
