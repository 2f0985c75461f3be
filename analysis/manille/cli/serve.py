"""`manille serve`"""

import importlib.util
import random
import threading
import webbrowser
from pathlib import Path

import click

from manille.cli import options
from manille.storage.folders import data_folder
from manille.storage.rules_file import read_rules
from manille.text.errors import SettingError
from manille.text.language import ENGLISH, current_language, say
from manille.text.numbers import check_seed, whole_number

_LAST_PORT = 65535


@click.command(cls=options.Command)
@click.option("--port", type=options.WHOLE_NUMBER, help="The port to listen on.  [default: 8734, or a free one]")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="0.0.0.0 lets in a phone on the home network, with the token in the printed address.",
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where matches and practice are kept.  [default: your data folder]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--seed", type=options.WHOLE_NUMBER, help="Deal the same cards again.  [default: new ones each time]")
@options.rules
@options.screen_lang
def serve(port: int | None, host: str, data: Path | None, no_browser: bool, seed: int | None, rules: str) -> None:
    """Play, get advice, review and practise in your browser."""
    port = port and whole_number("port", port, 0, _LAST_PORT)
    chosen, seed = read_rules(rules), seed and check_seed(seed)
    if not all(map(importlib.util.find_spec, ("starlette", "uvicorn", "segno"))):
        raise SettingError("The table needs its web packages. In manille's folder, run: pip install '.[web]'")
    from manille.web import server
    from manille.web.store import Store
    from manille.web.visits import Site
    from manille.web.workers import JobRunner

    def ready(address: str) -> None:
        click.echo(say("The table is open at {address} (Ctrl-C closes it).", address=address))
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    def was_told(option: str) -> bool:
        return click.get_current_context().get_parameter_source(option) is click.core.ParameterSource.COMMANDLINE

    lang, rng = current_language(), random.Random(seed)
    follows_browser, remembers_rules = lang == ENGLISH and not was_told("lang"), not was_told("rules")

    def site_with(store: Store) -> Site:
        return Site(store, JobRunner(), chosen, lang, rng, follows_browser, remembers_rules)

    server.serve(data or data_folder(), site_with, host or "0.0.0.0", port, ready)
