import json
import random
import re
import shutil

import numpy as np
import pytest

import manille
import plain
from manille.engine.play.dealing import shuffled
from manille.notation.calls import read_decision
from manille.surveys.crib import fit_crib
from manille.surveys.survey_data import SurveyData
from pages import as_shown

# Their shared fixtures take seconds.
pytestmark = pytest.mark.slow

DECISIONS = ["", "pass", "spades", "hearts pass", "hearts coinche", "hearts coinche pass"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, rough_surveys):
    folder = tmp_path_factory.mktemp("surveys")
    for after in DECISIONS:
        manille.survey(
            after, folder / (after or "dealer"), hands=60 if "coinche" in after else 120, deals=300, threads=1
        )
    return folder


@pytest.fixture(scope="module")
def crib(folder):
    return manille.load_survey(folder).crib_sheet(deals=3000, seed=5)


def test_a_cell_is_the_mean_of_its_hands(folder):
    survey = manille.load_survey(folder / "spades")
    rows = survey.table
    trumps = [[card[:-1] for card in plain.from_dotted(hand) if card[-1] == "♠"] for hand in rows.hand]
    rows["row"] = list(map(len, trumps))
    rows["column"] = [" ".join(rank for rank in ("10", "A", "K") if rank in held) or "-" for held in trumps]
    groups = (rows.coinche - rows["pass"]).groupby([rows.row, rows.column])
    expected, cells = groups.mean()[groups.size() >= 5], survey.summary.set_index(["row", "column"])
    assert cells.points.to_dict() == pytest.approx(expected.to_dict())
    assert cells.hands.to_dict() == groups.size()[expected.index].to_dict()


def test_the_fit_recovers_a_count_that_is_exactly_right():
    hands = shuffled(np.random.default_rng(1), 3000)[0]
    hearts, manilles = hands >> 8 & 255, np.bitwise_count(hands & 0x80800080)
    gain = 4.0 * np.bitwise_count(hearts) + 5 * (hearts >> 7) + 3 * manilles - 14.5
    auction = read_decision("hearts", manille.Rules())
    crib = fit_crib([SurveyData.of(auction, 0.1, hands, np.ones(3000), np.array([gain, 0 * gain]))])
    assert (crib.chances(hands, auction)[0] == (gain > 0)).mean() > 0.995


def test_the_printed_cost_is_that_of_the_sheet_as_a_bidding_function(crib):
    measured = manille.bidding_cost(lambda *asked: crib(*asked), deals=3000, seed=5).loc["all"]
    assert (measured.cost, measured.error) == pytest.approx((crib.cost, crib.error), abs=1e-3)
    assert f"loses {as_shown(crib.cost, crib.error, most=2)} points a deal" in str(crib)
    assert crib.cost < manille.bidding_cost("naive", deals=3000, seed=5).cost["all"]


def test_a_player_who_reads_the_sheet_bids_as_its_function_does(crib):
    rules = re.findall(r"^ *\d+\. (.*)", str(crib), re.MULTILINE)
    assert len(rules) <= 12
    names = {"manille": "10", "ace": "A", "king": "K", "queen": "Q"}

    def points(rule, ranks):
        weights = re.findall(r"(\d) for (?:an?|each) (\w+)", rule)
        counts = {"trump": len(ranks), "void": not ranks} | {name: rank in ranks for name, rank in names.items()}
        return sum(int(weight) * counts[item] for weight, item in weights)

    bar = int(re.search(r"West, first to speak, coinches with (\d+) or more", str(crib))[1])
    rng, calls = random.Random(2), set()
    for _ in range(200):
        hand = plain.shuffled(rng)[0]
        suits = {suit: [card[:-1] for card in hand if card[-1] == suit] for suit in "♠♥♦♣"}
        total = sum(points(rules[suit != "♦"], ranks) for suit, ranks in suits.items())
        calls.add(call := "coinche" if total >= bar else "pass")
        assert crib(" ".join(hand), "diamonds") == {call: 1}
    assert len(calls) == 2


def test_chart_writes_every_output(cli, folder, short_booklet, tmp_path):
    files = ["--plot", tmp_path / "maps.svg", "--crib", tmp_path / "crib.pdf", "--report", tmp_path / "page.html"]
    result = cli("chart", folder, "--deals", 500, "--lang", "fr", *files)
    assert result.exit_code == 0 and "Aide-mémoire" in result.stdout
    assert (tmp_path / "crib.pdf").read_bytes().count(b"/Type /Page ") == 1
    assert "Points gagnés en coinchant" in (tmp_path / "maps.svg").read_text("utf-8")
    assert (tmp_path / "page.html").read_text("utf-8").count("<img") == 9


def test_chart_as_json_has_the_cells(cli, folder):
    record = json.loads(cli("chart", folder / "pass", "--deals", 100, "--format", "json").stdout)
    assert record["cells"] == manille.load_survey(folder / "pass").summary.to_dict("records")


def test_surveys_of_two_games_are_not_mixed(cli, folder, tmp_path):
    assert "no survey" in cli("chart", tmp_path).stderr
    manille.survey("", tmp_path, hands=5, deals=20, rules="manillen")
    result = cli("chart", folder, tmp_path)
    assert result.exit_code == 2 and "manillen" in result.stderr
    screen = cli("chart", tmp_path, "--deals", 100).stdout
    assert "crib sheet" in screen and "passes" not in screen


def test_a_hand_counts_once_and_unlike_models_are_refused(folder, tmp_path):
    manille.survey("spades", tmp_path / "again", hands=130, deals=20)
    assert len(manille.load_survey(folder / "spades", tmp_path / "again").table) == 130
    shutil.copytree(folder / "spades", tmp_path / "copy")
    assert manille.load_survey(folder / "spades", tmp_path / "copy").summary.equals(
        manille.load_survey(folder / "spades").summary
    )
    manille.survey("spades", tmp_path / "random", hands=5, deals=20, play="random")
    with pytest.raises(manille.ManilleError, match="one play model"):
        manille.load_survey(folder, tmp_path / "random").crib_sheet()


def test_weights_follow_the_ranks_even_if_the_hands_say_otherwise_and_few_hands_are_told(crib):
    hands = shuffled(np.random.default_rng(1), 500)[0]
    gain = 10.0 * (hands >> 14 & 1) - 5
    survey = SurveyData.of(
        read_decision("hearts", manille.Rules()), 0.1, hands, np.ones(500), np.array([gain, 0 * gain])
    )
    weights = fit_crib([survey]).weights
    assert weights[0, "10"] >= weights[0, "A"] > 0
    assert "a decision has only 60" in str(crib)
