import csv
import io
import json

import pytest

import manille

H = "AQ97.108.K.A"
DEAL = ["10AK7.108.Q.9", "Q9.AK7.A7.J", "J.QJ.10KJ.A8", "8.9.98.10KQ7"]


def test_the_screen(cli):
    screen = cli("bid", "10a.10r87.7.d", "--after", "coeur", "--deals", "2e4", "--seed", 7).stdout
    for part in (
        "♠ 10 A  ♥ 10 K 8 7  ♦ 7  ♣ Q",
        "You are West, a defender. South named hearts.",
        "Coinche.\nYou have 10 K 8 7 in trumps",
        "coinched",
        "(1.33)",
        "Rules coinchee · simulated players: club · 20,000 deals",
        "seed 7",
        "It covers sampling",
    ):
        assert part in screen


@pytest.mark.slow
def test_equal_suits_are_called_a_tie(cli):
    # One run in twenty tells them apart by chance.
    bid = ["bid", "-.KQJ9.KQJ9.-", "--rules", "manillen", "--deals", "4_000", "--seed"]
    assert sum("A tie between" in cli(*bid, seed).stdout for seed in range(10)) >= 8


def test_json_and_csv_hold_the_table(cli):
    table = manille.analyse(H, "pass", deals=1000).table
    record = json.loads(cli("bid", H, "--after", "pass", "--deals", 1000, "--format", "json").stdout)
    assert record.pop("options") == table.reset_index().to_dict("records")
    assert [row["table"] for row in record.pop("other_tables")] == ["novice", "bold", "timid"]
    assert all(reason["rival"] == table.index[1] for reason in record.pop("reasons"))
    assert record.pop("why")["choice"] == table.index[1]
    assert record == {
        "format": 1,
        "hand": H,
        "after": "pass",
        "given": [],
        "seat": "north",
        "rules": "coinchee",
        "play": "club",
        "seed": 1,
        "deals": 1000,
        "effective_deals": pytest.approx(1000, rel=0.2),
        "complete": True,
        "best": table.index[0],
    }
    rows = csv.DictReader(io.StringIO(cli("bid", H, "--after", "pass", "--deals", 1000, "--format", "csv").stdout))
    assert {row["choice"]: float(row["value"]) for row in rows} == table.value.to_dict()


def test_score_and_styles(cli):
    screen = cli(
        "bid", H, "--after", "hearts", "--score", "62-91", "--manches", "1-0", "--player", "them=bold", "--deals", 2000
    ).stdout
    for part in (
        "You have 62 and they have 91",
        "manches stand 1–0",
        "Assumed: South is quick to name trumps and doubles boldly.",
    ):
        assert part in screen
    assert "choice manche match points" in " ".join(screen.split())


@pytest.mark.slow
def test_slow_models_say_what_they_are(cli):
    assert "clairvoyant" in cli("bid", H, "--play", "open", "--deals", 8).stdout
    assert "should take roughly" in cli("bid", H, "--after", "hearts", "--play", "sampler:1", "--deals", 2).stderr


def test_play(cli):
    screen = cli("play", "Q9.K87.A7.J", "--after", "spades", "--played", "9D", "--deals", 2000).stdout
    assert "On the table: 9♦, led by South." in screen and "Play A♦, your only legal card" in screen and "10♠" in screen


def test_solve(cli):
    record = json.loads(cli("solve", *DEAL, "--after", "hearts", "--played", "9C", "--format", "json").stdout)
    assert record["points"] == manille.solve(DEAL, "hearts", f"9♣ {record['line']}")
    assert (
        f"the declarers take {record['points']} of 68"
        in cli("solve", *DEAL, "--after", "hearts", "--played", "9C").stdout
    )


def test_the_better_pair_wins_most_matches(cli):
    for pair, is_better in (("club", "novice"), True), (("novice,bold", "club"), False):
        record = json.loads(cli("arena", *pair, "--matches", 200, "--format", "json").stdout)
        assert record["matches"] == 200 and abs(record["won"] - 0.5) > record["error"]
        assert (record["won"] > 0.5) == is_better


def test_a_duel_is_bid_by_its_players_unless_told_otherwise(cli):
    record = json.loads(cli("arena", "club", "skill=0.5,timid", "--deals", 500, "--format", "json").stdout)
    duel = manille.duel("club", manille.Player(style="timid", skill=0.5), 500)
    assert (record["bidding"], record["margin"]) == ("fitted", duel.margin)


def test_play_takes_what_player_does(cli):
    bid = "bid", H, "--deals", 500, "--format", "csv"
    by_sides = cli(*bid, "--player", "us=novice,bold", "--player", "them=novice,bold").stdout
    assert cli(*bid, "--play", "novice,bold").stdout == by_sides != cli(*bid, "--play", "novice").stdout


def test_rules(cli):
    assert "target = 101" in cli("rules", "manillen").stdout
    assert json.loads(cli("rules", "--format", "json").stdout)["no_trump"] == "slam"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bid", "1010AR.108.D.9"], "10♠"),
        (["bid", H, "--deals", "0"], "deals takes"),
        (["bid", H, "--deals", "many"], "not a whole number"),
        (["bid", H, "--deals", "1e999999"], "not a whole number"),
        (["bid", H, "--given", "partner harts>=3"], "harts"),
        (["bid", H, "--rules", "nowhere.toml"], "neither a preset"),
        (["bid", H, "--rules", "."], "rules file"),
        (["bid", H, "--player", "bold"], "SEAT=PLAYER"),
        (["bid", H, "--play", "expert"], "--deals"),
        (["play", H, "--after", "pass"], "No contract"),
        (["solve", *DEAL[:3], "--after", "hearts"], "four hands"),
        (["arena", "club", "bold", "--bidding", "longest"], "bid differently"),
        (["arena", "bold", "timid", "--deals", "10", "--matches", "10"], "--matches"),
        (["arena", "club", "expert", "--matches", "10"], "is slow"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_input_gets_one_message_and_status_2(cli, arguments, cause):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("Error:") == 1


@pytest.mark.parametrize(
    ("arguments", "option"),
    [
        (["bid", H, "--after", "pass", "--after=hearts"], "--after"),
        (["bid", H, "--score", "1-2", "--score", "1-2", "--score", "2-1"], "--score"),
        (["arena", "club", "novice", "--seed", 1, "--seed", 2], "--seed"),
        (["rules", "--lang", "fr", "--lang", "en"], "--lang"),
        (["--lang", "fr", "rules", "--lang", "en"], "--lang"),
    ],
)
def test_two_values_for_one_option_are_refused(cli, arguments, option):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "") and f"{option} is given twice" in result.stderr


def test_one_value_may_be_given_twice_and_facts_may_be_many(cli):
    twice = ["--after", "pass", "--after=pass", "--deals", "200", "--deals", "2e2", "--lang", "en", "--lang", "EN"]
    result = cli("bid", H, *twice, "--given", "west has 7♣", "--given", "east has 8♣")
    assert (result.exit_code, result.stderr) == (0, "") and "You are North" in result.stdout


def test_the_interval_of_a_few_matches_stays_within_0_and_100(cli):
    assert "(0% to 100%)" in cli("arena", "audacieux", "prudent", "--matches", 4).stdout


def test_manille_lang_sets_the_default_language(cli, monkeypatch):
    monkeypatch.setenv("MANILLE_LANG", "fr")
    assert "Vous êtes Sud" in cli("bid", "AP DP 9P 7P 10C 8C RK AT", "--deals", 10, "--play", "débutant").stdout
    assert "You are South" in cli("bid", H, "--deals", 10, "--lang", "en").stdout
    monkeypatch.setenv("MANILLE_LANG", "de")
    refused = cli("bid", H, "--deals", 10)
    assert (refused.exit_code, refused.stdout) == (2, "") and "MANILLE_LANG takes" in refused.stderr
    assert [cli(*words.split()).exit_code for words in ("rules --lang en", "--lang en rules", "rules --help")] == [
        0
    ] * 3


def test_the_main_help_in_french(cli):
    assert "Ce que vaut" in cli("--help", "--lang", "fr").stdout
