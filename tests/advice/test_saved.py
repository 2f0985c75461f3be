from pathlib import Path

import pytest

import manille

H = "AQ97.108.K.A"
FORMAT_1 = Path(__file__).parents[1] / "data/analysis-format-1.json"


@pytest.mark.parametrize(
    "make",
    [
        lambda: manille.analyse(
            H, "hearts", "north has 10♠", score=(3, 40), manches=(0, 1), players={"us": "bold"}, deals=300
        ),
        lambda: manille.analyse(H, rules="manillen", carried=True, play="novice", precision=2),
        lambda: manille.analyse_play("Q9.K87.J.J", "spades", "9♦ A♦ 8♦ 7♦", deals=300),
    ],
)
def test_a_saved_result_opens_whole_and_runs_again(tmp_path, make):
    result = make()
    result.save(tmp_path / "kept.json")
    loaded = manille.load(tmp_path / "kept.json")
    assert str(loaded) == str(result) and loaded.table.equals(result.table)
    assert loaded.outcomes.equals(result.outcomes)


def test_a_function_is_kept_by_name_and_never_mistaken_for_a_style(tmp_path):
    def timid(hand, after, score):
        return {"pass": 1}

    manille.analyse(H, "hearts", players={"east": manille.Player(style=timid)}, deals=50).save(tmp_path / "kept.json")
    loaded = manille.load(tmp_path / "kept.json")
    assert "East bids in the style timid" in str(loaded)
    with pytest.raises(manille.ManilleError, match="function timid"):
        loaded.replay()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "Cannot open"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2"),
        (lambda text: text.replace('"seed"', '"sees"'), "lacks 'seed'"),
        (lambda text: text.replace('"choice": "pass"', '"choice": "<b>"'), "not the choices"),
        (lambda text: "[]", "Cannot open"),
    ],
)
def test_a_damaged_file_is_refused(cli, tmp_path, damage, cause):
    (tmp_path / "bad.json").write_text(damage(FORMAT_1.read_text("utf-8")))
    result = cli("show", tmp_path / "bad.json")
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.slow
def test_the_command_writes_its_files(cli, tmp_path):
    shown = cli("bid", H, "--deals", 100, "--save", tmp_path / "a.json", "--plot", tmp_path / "a.PNG").stdout
    assert cli("show", tmp_path / "a.json", "--plot", tmp_path / "a.pdf").stdout == shown
    assert [(tmp_path / name).read_bytes()[1:4] for name in ("a.PNG", "a.pdf")] == [b"PNG", b"PDF"]


@pytest.mark.parametrize(
    ("option", "name"), [("--plot", "a.gif"), ("--save", "nowhere/a.json"), ("--save", "file/a.json")]
)
def test_a_file_that_cannot_be_written_is_refused_before_the_run(cli, tmp_path, option, name):
    (tmp_path / "file").touch()
    assert cli("bid", H, "--deals", "1e10", option, tmp_path / name).exit_code == 2


def test_one_file_that_fails_costs_neither_the_screen_nor_the_others(cli, tmp_path, monkeypatch):
    def full_disk(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", full_disk)
    result = cli("bid", H, "--deals", 100, "--save", tmp_path / "a.json", "--plot", tmp_path / "a.png")
    assert result.exit_code == 2 and "No space left" in result.stderr and "You are South" in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


def test_loading_needs_a_path_and_no_numba(python):
    with pytest.raises(manille.ManilleError, match="name of a file"):
        manille.load(None)
    program = "import manille, sys; print(manille.load(sys.argv[1])); sys.exit('numba' in sys.modules)"
    assert python("-c", program, FORMAT_1).returncode == 0
