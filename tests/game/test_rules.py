import dataclasses
import pickle
import random

import numpy as np
import pytest

import manille
from manille.game.rules import PRESETS
from manille.storage.rules_file import read_rules, rules_toml


def read(tmp_path, content):
    path = tmp_path / "rules.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_rules(path)


@pytest.mark.parametrize(
    "content",
    [
        'preset = "tournoi"\ntarget = 150\n',
        '\ufeffpreset = "tournoi"\r\n\r\n# ours\r\ntarget = 150',
        "Preset = 'Tournoi'\nTARGET=150\nBEAT_PARTNER = FALSE",
        'preset = "tournoi"\r\ntarget = 150\r\n'.encode("utf-16"),
        'format = 1\nleader = "next"\nno-trump = "doubled"\ntarget = 150',
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == manille.Rules(leader="next", no_trump="doubled", target=150)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("under_ruf = false", "'under_ruf' is not a key. Did you mean under_ruff"),
        ("colour = 1", "The keys are preset, trick_points"),
        ('may_pass = "yes"', 'may_pass takes one of true, false, not "yes"'),
        ("trick_points = true", "trick_points takes one of 0, 1"),
        ("target = 0", "target takes a whole number from 1"),
        ('preset = "belote"', "preset takes one of coinchee"),
        ("leader = next", "not TOML.*line 1"),
        ("may_pass = true\nMay-Pass = false", "may_pass is set twice"),
        ("target = 1\nTarget = 2", "Cannot overwrite"),
        ("", "sets nothing"),
        ("format = 2", "format 2"),
        ("# après\ntarget = 100".encode("mac-roman"), "Mac Roman"),
        ("must_under_ruff = true", "Did you mean under_ruff .a void player may play under"),
        ("#" * 100_000, "limit"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(manille.ManilleError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("rules", [*PRESETS.values(), manille.Rules(beat_partner=True, max_multiplier=4)])
def test_printed_rules_read_back(tmp_path, rules):
    assert read(tmp_path, rules_toml(rules)) == rules


@pytest.mark.slow
def test_any_file_reads_and_prints_back_or_is_refused(tmp_path):
    keys = ["target", "Leader", "preset", "may-pass", "format", "[table]", "a.b", '"{0}"', "#", "\0"]
    values = [
        "1",
        "21",
        "1.0",
        "-1",
        "1e999",
        "9" * 5000,
        "true",
        '"next"',
        '"tournoi"',
        "[1]",
        "{}",
        "2026-01-01",
        '"',
        "",
    ]
    rng, understood = random.Random(1), 0
    for _ in range(1000):
        lines = [f"{rng.choice(keys)} = {rng.choice(values)}" for _ in range(rng.randint(1, 2))]
        try:
            rules = read(tmp_path, "\n".join(lines))
        except manille.ManilleError as error:
            assert str(error)
        else:
            understood += 1
            assert read(tmp_path, rules_toml(rules)) == rules
    assert understood > 20


def test_an_error_survives_the_trip_from_a_worker_process():
    with pytest.raises(ValueError, match="neither a preset") as caught:
        read_rules("turnoi")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_preset_with_changes_and_numpys_numbers():
    expected = manille.Rules(leader="next", no_trump="doubled", target=150)
    assert manille.Rules(preset="tournoi", target=150) == expected
    assert repr(manille.Rules(preset="Tournoi", target=np.float32(150), may_pass=np.True_)) == repr(expected)
    assert manille.Rules(preset="manillen", may_pass=True).may_pass and not manille.Rules(preset="manillen").may_pass
    assert dataclasses.replace(expected, target=100) == PRESETS["tournoi"]


@pytest.mark.parametrize("packets", ["3-3-2", "1-2-5", "8", "1-1-1-1-1-1-1-1"])
def test_any_packets_that_make_eight(tmp_path, packets):
    rules = read_rules(f"coinchee dealing={packets}")
    assert rules.dealing == packets and read(tmp_path, rules_toml(rules)) == rules


@pytest.mark.parametrize("packets", ["3-3-3", "4-0-4", "4-4-", "44", "", None, 4])
def test_other_packets_are_refused(packets):
    with pytest.raises(manille.ManilleError, match="packets that make eight"):
        manille.Rules(dealing=packets)
