"""Whatever a rules line or file holds, it is read as written or refused with its cause."""

import json

import pytest

import manille
from manille.storage.rules_file import rules_in_line


@pytest.mark.parametrize("key", ["self", "cls", "switches", "__class__", "message"])
def test_a_key_that_means_something_to_python_is_no_key(cli, tmp_path, key):
    (file := tmp_path / "rules.toml").write_text(f"{key} = 1")
    assert f"'{key}' is not a key" in cli("rules", file).stderr
    for read in (lambda: manille.Rules(**{key: 1}), lambda: rules_in_line(f"tournoi {key}=1")):
        with pytest.raises(manille.ManilleError, match=f"'{key}' is not a key"):
            read()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ("preset=manillen", "preset is set twice"),
        ("target=150 target=61", "target is set twice"),
        ("target", "target takes a whole number"),
        ("target=" + "9" * 900, "target takes a whole number"),
        ("=", "'' is not a key"),
        ("format=2", "'format' is not a key"),
    ],
    ids=lambda text: text[:20],
)
def test_nothing_in_a_line_is_ignored(changes, cause):
    with pytest.raises(manille.ManilleError, match=cause):
        rules_in_line(f"tournoi {changes}")


def test_a_file_may_hold_no_break_spaces_and_a_quoted_format_is_shown_with_its_quotes(cli, tmp_path):
    (file := tmp_path / "rules.toml").write_text("target\u00a0=\u202f150", "utf-8")
    assert "target = 150" in cli("rules", file).stdout
    file.write_text('format = "1"')
    assert 'format "1"' in cli("rules", file).stderr


def test_a_line_is_taken_wherever_rules_are(cli):
    rules = manille.Rules(leader="next", no_trump="doubled", target=150)
    assert manille.Deal(rules="tournoi target=150").rules == rules
    result = cli("bid", "AQ97.108.K.A", "--rules", "tournoi target=150", "--deals", 10, "--format", "json")
    assert manille.Rules(**json.loads(result.stdout)["rules"]) == rules
