import gettext
import json
import pickle
import re
import string
from pathlib import Path

import pytest

import manille
from manille.text.language import CATALOGUES, DOMAIN

ROOT = Path(__file__).parents[2]
BID = ["bid", "10A.10R87.7.D", "--after", "cœur", "--deals", 2000]
ENGLISH = re.compile(r"\b(the|and|you|is|not|of|with|deals?|hearts|spades|pass|south|west|north|east)\b", re.IGNORECASE)


@pytest.mark.slow
def test_every_message_is_translated_and_compiled(python):
    result = python(ROOT / "scripts/translate.py", "--check")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("lang", ["fr", "nl"])
def test_a_translation_asks_only_for_its_messages_fields(lang):
    def fields(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    for message, translation in gettext.translation(DOMAIN, CATALOGUES, [lang])._catalog.items():
        if isinstance(message, str) and message:
            assert fields(translation) <= fields(message), message


REFUSED = [
    ["bid", "10AR7.108.D"],
    [*BID[:3], "cœur surcoinche"],
    [*BID, "--given", "nord cœur>=6"],
    ["play", "D9.R87.V.V", "--after", "pique", "--played", "9K AK 8K 7P 10K"],
]


@pytest.mark.parametrize(
    "command",
    [
        [*BID, "--score", "62-91", "--manches", "1-0", "--given", "nord a RP"],
        ["play", "D9.R87.V.V", "--after", "pique", "--played", "9K AK 8K 7K", "--deals", 500],
        ["solve", "10AR7.108.D.9", "D9.AR7.A7.V", "V.DV.10RV.A8", "8.9.98.10RD7", "--after", "pique"],
        ["arena", "club", "novice", "--deals", 500],
        ["arena", "optimal", "naive", "--matches", 20],
        ["show", ROOT / "tests/data/analysis-format-1.json"],
        ["chart", ROOT / "tests/data/survey-format-1", "--deals", 100],
        ["review", ROOT / "tests/data/deals-format-1.csv", "--precision", 2],
        *REFUSED,
    ],
    ids=lambda command: command[0],
)
def test_screens_and_errors_hold_no_english(cli, command):
    # A file's own headings are quoted as they are.
    text = re.sub("Colonnes utilisées[^.]*", "", (result := cli(*command, "--lang", "fr")).output)
    assert result.exit_code == (2 if command in REFUSED else 0)
    assert not ENGLISH.findall(text) and text


def test_what_a_french_screen_prints_reads_back(cli):
    lines = cli(*BID, "--lang", "fr", "--given", "north lacks RP DP").stdout.splitlines()
    assert lines[0] == "♠ 10 A  ♥ 10 R 8 7  ♦ 7  ♣ D" and lines[4] == "Coinchez."
    fact = lines[2].split(":")[1].strip(" .")
    again = cli("bid", lines[0], *BID[2:], "--lang", "fr", "--given", fact)
    assert fact == "nord n'a pas R♠ D♠" and again.stdout.splitlines() == lines


def test_data_is_the_same_in_every_language(cli):
    records = [json.loads(cli(*BID, "--lang", lang, "--format", "json").stdout) for lang in ("en", "fr")]
    assert records[0] == records[1]


@pytest.mark.slow
def test_a_result_keeps_its_language_and_leaves_others_alone(tmp_path):
    french, english = (manille.analyse(BID[1], "hearts", deals=300, lang=lang) for lang in ("fr", "en"))
    assert "Vous êtes Ouest" in str(pickle.loads(pickle.dumps(french))) and "You are West" in str(english)
    assert french.plot().get_xlabel().startswith("Points espérés")
    french.report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert '<html lang="fr">' in page and not ENGLISH.findall(re.sub(r"<style.*?/style>|<.*?>", " ", page, flags=re.S))
    with pytest.raises(manille.ManilleError, match="Une main a 8 cartes"):
        manille.analyse("10AR7.108.D.", lang="fr")


def test_click_and_a_plain_terminal_speak_french_too(python):
    result = python("-m", "manille", "bid", "--lang", "fr", PYTHONIOENCODING="ascii")
    assert "Il manque l'argument" in result.stderr and "?" not in result.stderr
    assert "--after coeur" in python("-m", "manille", "bid", "--help", "--lang", "fr", PYTHONIOENCODING="cp850").stdout


@pytest.mark.parametrize(
    "command",
    [
        ["bid", "10A.10H8.7.V9", "--after", "harten", "--score", "62-91", "--deals", 2000],
        ["play", "V9.H87.B.B", "--after", "schoppen", "--played", "9R AR 8R 7R", "--deals", 2000],
        ["review", ROOT / "tests/data/deals-format-1.csv", "--precision", 2],
        ["bid", "10AH7.108.V"],
    ],
    ids=lambda command: command[0],
)
def test_dutch_screens_hold_no_english(cli, command):
    text = re.sub("Gebruikte kolommen[^.]*", "", (result := cli(*command, "--lang", "nl")).output)
    assert result.exit_code == (2 if command == ["bid", "10AH7.108.V"] else 0)
    assert not set(ENGLISH.findall(text)) - {"is", "of", "West"} and text


def test_what_a_dutch_screen_prints_reads_back(cli):
    dutch = ["--after", "zonder troef", "--deals", 2000, "--lang", "nl"]
    lines = cli("bid", "10A.10H8.7.V9", *dutch, "--given", "north lacks HS VS").stdout.splitlines()
    assert lines[0] == "♠ 10 A  ♥ 10 H 8  ♦ 7  ♣ V 9" and lines[2] == "Gegeven: noord mist H♠ V♠."
    assert cli("bid", lines[0], *dutch, "--given", "noord mist H♠ V♠").stdout.splitlines() == lines
