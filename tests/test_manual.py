"""The README, the manual and the notebook run as written."""

import itertools
import re
import shlex
import sys
from functools import partialmethod
from pathlib import Path

import pytest

import manille

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.slow
def test_the_readmes_run_is_real(cli):
    command, *shown = blocks("README.md", "console")[0].splitlines()
    printed = cli(*shlex.split(command)[2:]).stdout.splitlines()
    assert re.findall(r"[\w.±%+-]+", " ".join(printed)) == re.findall(r"[\w.±%+-]+", " ".join(shown))
    # Windows' old console is a column narrower, and so breaks the lines elsewhere.
    assert [line.rstrip() for line in printed] == shown or sys.platform == "win32"


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/players.md"])
def test_python_examples_run(page, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


# What makes each command quick, where the example doesn't say otherwise.
QUICKLY = {
    "bid": {"--deals": 200},
    "play": {"--deals": 200},
    "arena": {"--deals": 20},
    "review": {"--precision": 20},
    "survey": {"--hands": 12, "--deals": 20},
    "compare": {"--deals": 20},
    "holdings": {"--deals": 200},
    "strategy": {"--hands": 2, "--deals": 2},
    "chart": {"--deals": 100},
    "problems": {"--count": 1},
}


@pytest.fixture
def small_strategies(monkeypatch, rough_surveys, short_booklet):
    """`strategy` has no flag for these, and they would take twenty seconds a command."""
    monkeypatch.setattr("manille.surveys.whole_auction._FEWEST_HANDS", 2)
    monkeypatch.setattr("manille.surveys.surveyor._DEALS_A_DRAW", 2048)
    monkeypatch.setattr(manille.Survey, "crib_sheet", partialmethod(manille.Survey.crib_sheet, deals=500))


def commands_on(page):
    """The words of each command in a page's blocks, but for those that need a server or a cluster."""
    for block in re.findall(r"```\w*\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        for line in re.findall(r"(?:^|&& )(?:scripts/)?manille (.*?)(?= && |$)", block, re.MULTILINE):
            if "serve" not in line and "--scheduler" not in line:
                yield shlex.split(line, comments=True)


PAGES = ["docs/players.md", "docs/commands.md", "docs/questions.md", "README.md", "README.fr.md"]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_the_commands_in_the_manual_run(page, cli, small_strategies, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    deals = manille.self_play(2).assign(players="A, B, C, D")
    for name in ("last-night", "evening", "soiree"):
        deals.to_excel(f"{name}.xlsx", index=False)
    Path("bots.py").write_text("def my_maxim(view):\n    return view.choices[0]\n")
    if page == "docs/players.md":
        Path("club.toml").write_text(blocks(page, "toml")[0])
    earlier = [command for other in PAGES[: PAGES.index(page)] for command in commands_on(other)]
    commands = [command for command in commands_on(page) if command not in earlier]
    assert commands
    for command, *words in commands:
        for flag, value in QUICKLY.get(command, {}).items():
            words = [*words[: words.index(flag)], *words[words.index(flag) + 2 :]] if flag in words else words
            words += [flag, value] * ("--matches" not in words)
        result = cli(command, *words)
        assert result.exit_code == 0, (command, words, result.output)


@pytest.mark.parametrize("command", ["bid", "play", "solve"])
def test_the_examples_in_help_run(cli, command):
    examples = re.findall(r"^ +manille (.*)", cli(command, "--help").stdout, re.MULTILINE)
    quick = [] if command == "solve" else ["--deals", 100]
    assert [cli(*shlex.split(example), *quick).exit_code for example in examples] == [0] * max(len(examples), 1)


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("results/*.md")]:
        for link in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), (page.name, link)


# What makes a notebook quick.
SMALLER = {r"DEALS = \S+": "DEALS = 600", r"self_play\(10,": "self_play(3,"}


@pytest.mark.slow
def test_the_notebooks_run_and_draw(monkeypatch, tmp_path):
    # jsonschema would spend seconds building this package's parser for addresses, which no notebook needs.
    monkeypatch.setitem(sys.modules, "rfc3987_syntax", None)
    import nbformat
    from nbclient import NotebookClient

    notebooks = [nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4) for name in ("first-hand", "an-evening", "a-maxim")]
    # A kernel takes seconds to start, so one runs them all, and forgets its variables after each.
    in_turn = nbformat.v4.new_notebook()
    for notebook in notebooks:
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        assert all(cell.execution_count for cell in code), "commit it with its output"
        for cell, (size, smaller) in itertools.product(code, SMALLER.items()):
            cell.source = re.sub(size, smaller, cell.source)
        in_turn.cells += [*code, nbformat.v4.new_code_cell("%reset -f")]
    NotebookClient(in_turn, timeout=240, resources={"metadata": {"path": tmp_path}}).execute()
    for notebook in notebooks:
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert {"text/html", "image/png"} <= {kind for output in outputs for kind in output.get("data", {})}
        assert not any("\x1b" in output.get("text", "") for output in outputs)


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    assert [
        name
        for name in manille.__all__
        if not hasattr(manille, name) or not re.search(rf"(`|manille\.){name}\b", manual)
    ] == []
