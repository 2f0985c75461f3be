"""Update each catalogue from the source, compile it, and list what it still lacks."""

import ast
import inspect
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click
import jinja2
from babel.messages import Catalog, mofile, pofile

from manille.cli.main import commands
from manille.game.auction import CALLS
from manille.game.cards import SEATS
from manille.game.facts import SIDES
from manille.game.styles import STYLES
from manille.text.language import CATALOGUES, DOMAIN

SPEAKERS = re.compile(r"say|marked|sentence|contrast|(Manille|Notation|Rules|Illegal|Setting)Error")
BLANK_CREDITS = re.compile(rb'"(Report-Msgid-Bugs-To|Last-Translator|Language-Team):.*\n')
FACT_WORDS = ["has", "have", "lacks", "lack", "or", "shape", *SIDES, "me", "left", "partner", "right", "us", "them"]
IN_CONTEXT = {
    "term": [*CALLS, *SEATS, *STYLES, "random", "novice", "open", "k", "q", "j", "and", *FACT_WORDS],
    "number": [".", ",", "%"],
}
# What click says for itself, in the versions that are supported.
CLICKS_OWN = [
    "Error: {message}",
    "Usage:",
    "Options",
    "Commands",
    "Show this message and exit.",
    "default: {default}",
    "required",
    "Try '{command} {option}' for help.",
    "Missing argument",
    "Missing option",
    "No such option: {name}",
    "No such option {name!r}.",
    "No such command {name!r}.",
    "Did you mean {possibility}?",
    "Invalid value for {param_hint}: {message}",
    "{value!r} is not {choice}.",
    "Option {name!r} requires an argument.",
    "Got unexpected extra argument ({args})",
]
CLICKS_PLURALS = {
    "Did you mean {possibility}?": "(Did you mean one of: {possibilities}?)",
    "{value!r} is not {choice}.": "{value!r} is not one of {choices}.",
    "Option {name!r} requires an argument.": "Option {name!r} requires {nargs} arguments.",
    "Got unexpected extra argument ({args})": "Got unexpected extra arguments ({args})",
}


def literals(node: ast.expr) -> list[str]:
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def messages() -> Iterator[str]:
    for path in sorted(CATALOGUES.parents[1].rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and SPEAKERS.fullmatch(
                getattr(node.func, "id", getattr(node.func, "attr", ""))
            ):
                yield from literals(node.args[0])
    for path in sorted(CATALOGUES.parents[1].rglob("*.html")):
        for call in jinja2.Environment().parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "say":
                message = call.args[0]
                options = (message.expr1, message.expr2) if isinstance(message, jinja2.nodes.CondExpr) else (message,)
                yield from (option.value for option in options if isinstance(option, jinja2.nodes.Const))
    for command in (commands, *commands.commands.values()):
        yield from (inspect.cleandoc(text) for text in (command.help, command.epilog) if text)
        yield from filter(None, (getattr(option, "help", None) for option in command.params))


def wanted() -> Catalog:
    """A catalogue of every message, without translations."""
    template = Catalog()
    for context, words in IN_CONTEXT.items():
        for word in words:
            template.add(word, context=context)
    for message in messages():
        template.add(message)
    for message in CLICKS_OWN:
        template.add((message, CLICKS_PLURALS[message]) if message in CLICKS_PLURALS else message)
    return template


def updated(path: Path, template: Catalog) -> Catalog:
    catalogue = pofile.read_po(io.BytesIO(path.read_bytes()))
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        # Babel takes "95% interval" for a printf template.
        message.flags.clear()
    return catalogue


@click.command(help=__doc__)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file would change.")
def main(check: bool) -> None:
    faults, template = [], wanted()
    for path in CATALOGUES.glob(f"*/LC_MESSAGES/{DOMAIN}.po"):
        catalogue = updated(path, template)
        faults += [f"Not translated: {message.id!r}" for message in catalogue if not any(message.string or "")]
        pofile.write_po(text := io.BytesIO(), catalogue, width=120, ignore_obsolete=True)
        if not check:
            path.write_bytes(BLANK_CREDITS.sub(b"", text.getvalue()))
            mofile.write_mo(compiled := io.BytesIO(), catalogue)
            path.with_suffix(".mo").write_bytes(compiled.getvalue())
        shipped = mofile.read_mo(io.BytesIO(path.with_suffix(".mo").read_bytes()))
        if sorted(map(said, shipped)) != sorted(said(message) for message in catalogue if any(message.string or "")):
            faults.append(f"{path.with_suffix('.mo')} is out of date.")
    sys.exit("\n".join(faults) or None)


def said(message) -> str:
    return "|".join(["".join(message.id), "".join(message.string)]) if message.id else ""


if __name__ == "__main__":
    main()
