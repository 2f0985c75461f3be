"""What was written against release 0.1.0, or stored by it, keeps working."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import manille
from manille.storage.rules_file import read_rules

HERE = Path(__file__).parent
DATA = HERE.parent / "data"


def test_its_program_runs(python, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = python(HERE / "program.py")
    assert result.stdout == "All of release 0.1.0 works.\n", result.stderr


@pytest.mark.parametrize("name", ["analysis-format-1.json", "card-analysis-format-1.json"])
def test_its_saved_analyses_open_whole(cli, name):
    stored = json.loads((DATA / name).read_text("utf-8"))
    shown = json.loads(cli("show", DATA / name, "--format", "json").stdout)
    assert {"options", "deals", "hand"} < set(shown) and all(
        shown[key] == stored[key] for key in shown if key != "rules"
    )
    assert f"{stored['clues'][0]['value']:.2f}" in cli("show", DATA / name).stdout


def test_its_survey_opens_whole_and_goes_on_with_a_notice(tmp_path, capsys):
    rows = pd.read_parquet(shutil.copytree(DATA / "survey-format-1", tmp_path / "survey"))
    survey = manille.load_survey(tmp_path)
    assert survey.complete and len(rows) == 12 and survey.table.drop(columns="after").equals(rows)
    assert len(manille.survey("hearts", tmp_path / "survey", hands=13).table) == 13
    assert "Release 0.1.0 began this survey" in capsys.readouterr().err


def test_its_rules_file_opens_whole():
    assert read_rules(DATA / "rules-format-1.toml") == manille.Rules(preset="manillen", target=61, beat_partner=True)
