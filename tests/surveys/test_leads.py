import pytest

import manille
import plain


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leads")
    for after in ("spades pass pass", "pass clubs pass pass"):
        manille.survey(after, folder / after, hands=200, precision=1)
    return folder


@pytest.mark.slow
def test_a_row_is_what_an_analysis_of_the_lead_gives(folder):
    row = manille.load_survey(folder / "spades pass pass").table.iloc[7].dropna()
    table = manille.analyse_play(row.hand, "spades", precision=1, seed=row.seed).table
    assert row.best == table.index[0] and row[table.index].tolist() == table.value.tolist()
    assert {name for name in row.index if name[-1] in "♠♥♦♣"} == set(plain.from_dotted(row.hand))


def test_a_cell_is_the_gain_over_the_best_other_suit(folder):
    survey = manille.load_survey(folder / "spades pass pass")
    cell = survey.summary.query("topic == 'leading trumps'").sort_values("hands").iloc[-1]
    gains = []
    for _, row in survey.table.iterrows():
        cards = plain.from_dotted(row.hand)
        trumps = [card for card in cards if "♠" in card]
        tops = " ".join(rank for rank in ("10", "A", "K") if rank + "♠" in trumps) or "-"
        if (len(trumps), tops) == (cell.row, cell.column):
            gains.append(row[trumps].max() - row[[card for card in cards if card not in trumps]].max())
    assert cell.points == pytest.approx(sum(gains) / len(gains)) and cell.decision == "namer leads"


@pytest.mark.slow
def test_the_sheet_has_a_measured_rule_for_each_leader(folder, cli, tmp_path):
    sheet = manille.load_survey(folder).crib_sheet(deals=5000).printed
    assert [rule.leader for rule in sheet.leads] == ["namer leads", "partner leads"]
    assert all(-rule.cost.error < rule.cost.value < 2 for rule in sheet.leads)
    result = cli("chart", folder, "--deals", 500, "--crib", tmp_path / "a.pdf")
    assert result.exit_code == 0 and "On lead, having named" in result.stdout and "Trump points" not in result.stdout


def test_a_defender_leads_under_tournament_rules(tmp_path):
    survey = manille.survey("no-trump pass pass", tmp_path, hands=30, precision=3, rules="tournoi")
    assert set(survey.summary.decision) == {"defender leads"} and "30 hands for West" in str(survey)


def test_leads_at_no_trump_give_no_rules_for_the_auction(cli, tmp_path):
    manille.survey("no-trump pass pass", tmp_path, hands=30, precision=3)
    screen = cli("chart", tmp_path, "--deals", 100).stdout
    assert "No call was surveyed" in screen and "Trump points" not in screen
