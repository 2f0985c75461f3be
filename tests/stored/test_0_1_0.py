"""What release 0.1.0 stored opens whole."""

import json
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import manille
from stored.checks import holds

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("name", ["analysis-format-1.json", "card-analysis-format-1.json"])
def test_its_saved_analyses_open_whole(cli, name):
    written = json.loads((DATA / name).read_text("utf-8"))
    shown = json.loads(cli("show", DATA / name, "--format", "json").stdout)
    assert {"options", "deals", "hand"} < set(shown)
    assert holds(shown, {key: written[key] for key in (shown.keys() & written.keys()) - {"rules"}})
    assert f"{written['clues'][0]['value']:.2f}" in cli("show", DATA / name).stdout


@pytest.mark.slow
def test_its_survey_opens_whole_and_is_never_mixed_with_todays_rows(tmp_path):
    rows = pd.read_parquet(shutil.copytree(DATA / "survey-format-1", tmp_path / "survey"))
    survey = manille.load_survey(tmp_path)
    assert survey.complete and len(rows) == 12 and survey.table[rows.columns].equals(rows)
    manille.survey("pass", tmp_path / "today", hands=2, deals=10)
    with pytest.raises(manille.ManilleError, match="fitted again"):
        manille.load_survey(tmp_path).crib_sheet()
    assert len(manille.survey("hearts", tmp_path / "survey", hands=2).table) == 2
    assert manille.load_survey(tmp_path / "survey/_earlier-1").table[rows.columns].equals(rows)


def test_its_rules_file_opens_whole(cli):
    path = DATA / "rules-format-1.toml"
    assert holds(tomllib.loads(cli("rules", path).stdout), tomllib.loads(path.read_text("utf-8")))
