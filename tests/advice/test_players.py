"""A player for each seat."""

import json
import pickle

import numpy as np
import pytest

import manille
from manille import Player
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, shuffled, stream
from manille.engine.play.fast_players import NOVICE, with_skills
from manille.engine.play.referee import finish
from manille.engine.play.table import Table
from manille.models.fitted import Models
from pages import one_line

CLOSE_PASS = "AQ9.108.K7.A"


def test_a_player_prints_as_a_sentence_and_reads_back():
    wild = Player(play="novice", naming=3, doubling=8, no_trump=-10)
    assert str(wild) == "This player is quick to name trumps, doubles boldly, shuns no-trump and plays like a novice."
    assert eval(repr(wild)) == pickle.loads(pickle.dumps(wild)) == wild != Player()
    assert "default" in str(Player())


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        ({"west": "reckless"}, "does not describe a player"),
        ({"west": "novice,club"}, "set twice"),
        ({"west": "skill=2"}, "from 0 to 1"),
        ({"west": "doubling=much"}, "doubling takes a number"),
        ({"west": "novice,skill=0.5"}, "not both"),
        ({"west": "naive,naming=2"}, "takes no leanings"),
        ({"west": "novice", "them": "club"}, "West is given two players"),
        ({"somebody": "novice"}, "The sides are"),
        ({"west": lambda view: None}, "only in self-play"),
        ("novice", "given by seat"),
    ],
)
def test_a_bad_player_is_refused_with_the_cause(players, cause):
    with pytest.raises(manille.ManilleError, match=cause):
        manille.analyse(CLOSE_PASS, players=players, deals=100)


def test_names_mean_what_play_and_styles_do():
    def values(**table):
        return manille.analyse(CLOSE_PASS, deals=4000, **table).table

    assert values(players={"us": "novice", "them": "novice"}).equals(values(play="novice"))
    assert values(players={"them": Player(naming=3, doubling=4)}).equals(values(players={"them": "bold"}))
    assert values(players={"others": Player()}).equals(values())


@pytest.mark.slow
def test_weak_opponents_are_worth_points_and_a_weak_partner_costs_them():
    def value(players):
        return manille.analyse(CLOSE_PASS, players=players, deals=20_000).table.value["spades"]

    usual = value(None)
    assert value({"partner": "novice"}) < usual - 0.3
    assert usual + 0.3 < value({"them": Player(skill=0.5)}) < value({"them": "novice"}) - 0.3
    assert value({"them": "novice"}) < value({"them": "random"})


@pytest.mark.parametrize(
    ("trait", "seat", "happens"),
    [
        ("naming", "south", lambda after: not after.startswith("pass")),
        ("no_trump", "south", lambda after: after.startswith("no-trump")),
        ("doubling", "west", lambda after: "coinche" in after.removeprefix("pass ").split()[1]),
    ],
)
def test_each_leaning_moves_its_own_call(trait, seat, happens):
    shares = [
        manille.self_play(4000, players={seat: Player(**{trait: by})}).after.map(happens).mean() for by in (-8, 0, 8)
    ]
    assert shares[0] < shares[1] < shares[2]


@pytest.mark.slow
def test_each_seat_plays_its_share_of_cards_as_club_and_the_kernel_agrees():
    rng, club, skills = stream(1, Purpose.MEASUREMENT), Models(manille.Rules()).club(), (1, 0.25, 0, 0.75)
    table = Table.start(Contracts(manille.Rules(), 0, 0), shuffled(rng, 2000), random_bits(rng, 2000))
    finish(mixed := with_skills(club, skills), at_once := table.copy())
    as_club, telling = np.zeros(4), np.zeros(4)
    while table.turn < 32:
        own, clubs, novices = (player.choose(table.views()) for player in (mixed, club, NOVICE))
        assert ((own == clubs) | (own == novices)).all()
        telling += np.bincount(table.on_turn, clubs != novices, 4)
        as_club += np.bincount(table.on_turn, own != novices, 4)
        table.play(own)
    assert as_club / telling == pytest.approx(skills, abs=0.03)
    assert (table.outcomes() == at_once.outcomes()).all()


def test_a_bot_sits_in_one_seat():
    seats = set()
    manille.self_play(20, players={"east": lambda view: seats.add(view.seat)})
    assert seats == {"east"}


def test_a_known_novice_is_read_as_one():
    """A declaring novice who has the master trump leads it, so his low side card denies it."""

    def chance_of_the_manille(players):
        frame = manille.analyse_play("Q9.K87.A7.J", "spades", "9♣", players=players, deals=8000).outcomes
        return np.average(frame.south.str.startswith("10"), weights=frame.weight)

    assert chance_of_the_manille({"south": "novice"}) < 0.6 * chance_of_the_manille(None)


@pytest.mark.slow
def test_the_screen_says_who_was_assumed_and_what_he_changes(cli, tmp_path):
    asked = "bid", "J9.10K8.A7.Q", "--after", "hearts", "--deals", 20_000, "--save", tmp_path / "kept.json"
    screen = one_line(cli(*asked, "--player", "them=random", "--player", "partner=doubling=-3").stdout)
    assert "Assumed: South plays like random." in screen and "Assumed: East doubles timidly." in screen
    assert "Coinche." in screen and "at the default table, passing is better" in screen
    assert one_line(cli("show", tmp_path / "kept.json").stdout) == screen
    assert json.loads((tmp_path / "kept.json").read_text())["players"]["east"] == {"doubling": -3}
    assert "holds at the default table" in one_line(cli(*asked, "--player", "partner=skill=0.9").stdout)
    assert "default table" not in cli(*asked).stdout
