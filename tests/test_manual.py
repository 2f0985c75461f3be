"""The README, the manual and the notebook run as written."""

import re
import shlex
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_readmes_run_is_real(cli):
    command, *shown = blocks("README.md", "console")[0].splitlines()
    printed = cli(*shlex.split(command)[2:]).stdout.splitlines()
    assert [line.rstrip() for line in printed] == shown


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples_run(page, capsys):
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("command", ["bid", "play", "solve"])
def test_the_examples_in_help_run(cli, command):
    examples = re.findall(r"^ +manille (.*)", cli(command, "--help").stdout, re.MULTILINE)
    quick = [] if command == "solve" else ["--deals", 100]
    assert [cli(*shlex.split(example), *quick).exit_code for example in examples] == [0] * max(len(examples), 1)


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("results/*.md")]:
        for link in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), (page.name, link)


def test_the_notebook_runs_and_draws():
    notebook = NotebookClient(nbformat.read(ROOT / "notebooks/first-hand.ipynb", as_version=4), timeout=240).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"text/html", "image/png"} <= {kind for output in outputs for kind in output.get("data", {})}
    assert not any("\x1b" in output.get("text", "") for output in outputs)
