"""Numbers read as each language prints them."""

import json
from decimal import Decimal

import pytest

import manille
from manille.text.language import figure, speaking
from manille.text.numbers import read_number

HAND = "AQ97.108.K.A"


@pytest.mark.parametrize("lang", ["en", "fr", "nl"])
@pytest.mark.parametrize("number", ["0.5", "0.125", "-8", "999", "1000", "-1000", "100000", "1234567", "1234.5"])
def test_a_printed_number_reads_back(lang, number):
    with speaking(lang):
        assert read_number(figure("{:,}", Decimal(number))) == Decimal(number)


@pytest.mark.parametrize(("lang", "deals"), [("en", "1,000"), ("fr", "1 000"), ("nl", "1.000")])
def test_a_number_of_deals_in_each_language(cli, lang, deals):
    result = cli("bid", HAND, "--after", "hearts", "--lang", lang, "--deals", deals, "--format", "json")
    assert json.loads(result.stdout)["deals"] == 1000


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_thousands_in_another_language_are_not_taken_for_decimals(cli, lang):
    assert cli("bid", HAND, "--lang", lang, "--deals", "100.000").exit_code == 2


def test_a_decimal_comma_in_a_player(cli):
    def advice(player):
        return cli(
            "bid", HAND, "--after", "hearts", "--deals", 50, "--lang", "fr", "--player", player, "--format", "json"
        )

    result = advice("left=skill=0,5,bold")
    assert result.exit_code == 0 and result.stdout == advice("left=bold,skill=0.5").stdout


@pytest.mark.parametrize("lang", ["en", "fr", "nl"])
def test_a_printed_score_and_printed_facts_read_back(lang):
    def screen(score, given):
        return str(manille.analyse(HAND, "hearts", given, score=score, deals=50, lang=lang))

    first = screen((62, 91), ["left points=10-14", "right hearts>=3", "partner manilles<=1"])
    facts = next(line for line in first.splitlines() if "10-14" in line).split(":")[1].strip(" .").split("; ")
    score = {"en": "62–91", "fr": "62 à 91", "nl": "62 tegen 91"}[lang]
    assert len(facts) == 3 and screen(score, facts) == first
