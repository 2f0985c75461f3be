"""Learning people from their deals, keeping them in a file, and reviewing among them."""

import json
import tomllib

import pandas as pd
import pytest

import manille
from manille import Player
from manille.game.cards import SEATS
from pages import one_line

PEOPLE = {"A": Player(doubling=8), "B": Player("novice"), "Zoé": Player(naming=-5, skill=0.5), "D": Player()}


def evening(deals, people=PEOPLE):
    names, parts = [*people] * 2, []
    for dealer in range(4):
        seated = names[dealer : dealer + 4]
        part = manille.self_play(
            deals // 4, players=dict(zip(SEATS, map(people.get, seated), strict=True)), seed=dealer
        )
        parts.append(part.assign(players=", ".join(seated)))
    return pd.concat(parts, ignore_index=True)


@pytest.fixture(scope="module")
def known():
    return manille.fit_players(evening(200))


@pytest.mark.slow
def test_planted_traits_are_found(known):
    table = known.table
    assert list(table.index) == list(PEOPLE) and set(table.deals) == {200}
    planted = {"doubling": [8, 0, 0, 0], "naming": [0, 0, -5, 0], "skill": [1, 0, 0.5, 1]}
    for trait, values in planted.items():
        assert ((table[trait] - values).abs() <= 1.5 * table[f"{trait}_error"]).all()
    assert table.doubling_error.max() < 3 and table.naming_error.max() < 2.5 and table.skill_error.max() < 0.12
    assert [str(player) for player in known.values()] == [
        "A doubles boldly.",
        "B plays like a novice.",
        "Zoé is slow to name trumps and lets some cards slip.",
        "D shows no clear habit so far.",
    ]


def test_few_deals_claim_little_and_random_cards_have_no_skill(known):
    few = manille.fit_players(evening(4)).table
    assert (few.doubling_error > 2 * known.table.doubling_error).all() and few.doubling["A"] < known["a"].doubling
    assert manille.fit_players(manille.self_play(40, "random")).table.skill.max() < 0.1


def test_only_known_hands_and_played_cards_count():
    row = manille.self_play(1).iloc[0]
    cards = manille.Deal(after=row.after, played=row.played).played
    deals = [manille.Deal([row.south, None, None, None], row.after, cards[:count]) for count in (0, 5, 9)]
    assert manille.fit_players(deals).table.deals.to_dict() == {"south": 3}
    with pytest.raises(manille.ManilleError, match="nothing to learn"):
        manille.fit_players(manille.Deal(after="spades"))


def test_the_file_holds_the_same_players(known, tmp_path):
    known.save(path := tmp_path / "club.toml")
    again = manille.load_players(path)
    assert dict(again) == dict(known) and again.table.equals(known.table) and repr(again) == repr(known)


def test_a_file_written_by_hand(tmp_path):
    (path := tmp_path / "club.toml").write_text(
        '[Players.A]\r\nDoubling = 8\r\nno-trump = -10\r\n[Players."B \\"b\\""]\r\nplay = "Novice"', "utf-16"
    )
    own = manille.load_players(path)
    assert dict(own) == {"A": Player(doubling=8, no_trump=-10), 'B "b"': Player("novice")}
    own.save(path)
    assert dict(manille.load_players(path)) == dict(own)


EDITED = """# Thursdays
[Players.Absent]  # away until May
doubling = 12.5
doubling_error = 1

[Players.a]
play = "random"
Doubling = -3  # last year's
doubling_error = 9
No-Trump = 20

[Players.ZOE]
style = "naive"
"""


def test_learning_again_keeps_absent_people_and_what_was_set_by_hand(known, tmp_path):
    (path := tmp_path / "club.toml").write_text(EDITED)
    known.save(path)
    assert dict(manille.load_players(path)) == {
        "Absent": Player(doubling=12.5),
        "a": Player("random", naming=known["A"].naming, doubling=known["A"].doubling, no_trump=20),
        "ZOE": Player(style="naive", skill=known["Zoé"].skill),
        "B": known["B"],
        "D": known["D"],
    }
    text = path.read_text("utf-8")
    assert text.startswith(EDITED[: EDITED.index("Doubling")]) and "# last year's" in text
    known.save(path)
    assert path.read_text("utf-8") == text


@pytest.mark.parametrize(
    "text",
    [
        "[players]\nA = {naming = 7}\nE = {}",
        "[players]\nA.naming = 7\nE.skill = 1",
        "players.A.naming = 7\nplayers.E.skill = 1\nformat = 1",
        "players = {A = {naming = 7}, E = {}}",
    ],
)
def test_people_are_added_to_a_file_however_it_is_laid_out(known, tmp_path, text):
    (path := tmp_path / "club.toml").write_text(text)
    known.save(path)
    after = manille.load_players(path)
    assert set(after) == {*known, "E"} and after["B"] == known["B"]
    assert (after["A"].naming, after["A"].doubling) == (7, known["A"].doubling)


def test_a_player_who_was_not_learned_is_saved_as_he_is(known, tmp_path):
    known.save(path := tmp_path / "club.toml")
    (own := tmp_path / "own.toml").write_text('[players.A]\nplay = "novice"')
    manille.load_players(own).save(path)
    assert tomllib.loads(path.read_text("utf-8"))["players"]["A"] == {"play": "novice"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\n[players.A]", "format 2"),
        ("[A]\nnaming = 1", "a heading"),
        ("[players]\nnaming = 1", "a heading"),
        ("[players.A]\nnamng = 1", "A: 'namng' is not a key"),
        ("[players.A]\nskill = nan", "A: skill takes a number"),
        ("[players.A]\n[players.a]", "set twice"),
        ("[players.A]\nnaming = 1,5", "line 2"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, cause):
    (path := tmp_path / "club.toml").write_text(text)
    with pytest.raises(manille.ManilleError, match=cause):
        manille.load_players(path)


@pytest.mark.slow
def test_a_review_seats_people_by_name_as_the_deal_goes_round():
    deals = evening(4)[2:]
    deals["played"] = deals.played.str.split(" / ").str[:2].str.join(" / ")
    by_name = manille.review(deals, players={"b": "random"}, precision=1).table
    by_seat = [
        manille.review(deals[place : place + 1], players={seat: "random"}, precision=1).table
        for place, seat in enumerate(("east", "north"))
    ]
    usual = manille.review(deals, precision=1).table
    assert by_name.cost.tolist() == pd.concat(by_seat).cost.tolist() != usual.cost.tolist()
    assert by_name.default_cost.tolist() == usual.cost.tolist() and "default_cost" not in usual
    with pytest.raises(manille.ManilleError, match="'E' is neither a seat nor a player"):
        manille.review(deals, players={"E": "novice"})


@pytest.mark.slow
def test_the_commands(cli, tmp_path):
    evening(40).to_csv(deals := tmp_path / "evening.csv", index=False)
    club = tmp_path / "club.toml"
    assert "B plays like a novice." in cli("players", deals, "--out", club).stdout
    assert [row["name"] for row in json.loads(cli("players", deals, "--format", "json").stdout)["players"]] == [*PEOPLE]
    advice = cli("bid", "AQ97.108.K.A", "--deals", 2000, "--player", f"north={club}:b")
    assert "Assumed: North (B) " in advice.stdout and "like a novice" in one_line(advice.stdout)
    assert "A, B, Zoé, D" in one_line(cli("bid", "AQ97.108.K.A", "--player", f"north={club}").stderr)
    evening(4)[:1].to_csv(deals, index=False)
    screen = one_line(cli("review", deals, "--players", club, "--precision", 1).stdout)
    assert "Assumed: B " in screen and "At the default table" in screen
