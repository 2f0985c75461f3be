"""What every command checks before it starts work, so that no run and no file is lost to a typing slip."""

import contextlib
import copy
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from manille.cli.translation import usual_language
from manille.storage.files import behind_links, check_writable
from manille.storage.overwriting import FORCED, check_replaceable
from manille.text.context import set_for_block
from manille.text.errors import SettingError
from manille.text.language import say
from manille.text.reading import LANGUAGES


class OutputFile(click.Path):
    """The name of a file that a command writes. It must have one of the `endings`, in a folder that can be written."""

    def __init__(self, endings: tuple[str, ...]) -> None:
        super().__init__(dir_okay=False, writable=True, path_type=Path)
        self._endings = endings

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if Path(value).suffix.lower() not in self._endings:
            self.fail(
                say("the file's name must end in one of {endings}.", endings=", ".join(self._endings)), param, ctx
            )
        check_writable(Path(value))
        return super().convert(value, param, ctx)


def words_typed(command: click.Command, ctx: click.Context, args: list[str]) -> dict[click.Parameter, list[str]]:
    """Every value that was typed for each of a command's parameters. click itself would keep only the last."""
    twin = copy.copy(command)
    twin.params = list(map(copy.copy, command.params))
    for param in twin.params:
        param.multiple = isinstance(param, click.Option)
    found = twin.make_parser(ctx).parse_args(list(args))[0]
    typed = {param: found.get(param.name or "") for param in command.params}
    return {
        param: [words] if isinstance(words, str) else list(map(str, words))
        for param, words in typed.items()
        if isinstance(words, str | list | tuple)
    }


def refuse_two_values(ctx: click.Context, typed: dict[click.Parameter, list[str]]) -> None:
    """Refuses an option that takes one value and has two different ones, before or after the command's name."""
    for param, words in typed.items():
        for word in words if isinstance(param, click.Option) and not param.multiple else ():
            first = ctx.meta.setdefault(param.opts[0], word)
            if first != word and param.type(first, param, ctx) != param.type(word, param, ctx):
                raise click.UsageError(
                    say(
                        "{option} is given twice, as '{first:.40}' and as '{second:.40}'. Give it once.",
                        option=param.opts[0],
                        first=first,
                        second=word,
                    ),
                    ctx,
                )


def _files_named(word: str) -> Iterator[Path]:
    """Each part of a word that could be a file's name, as `club.toml` is in `west=club.toml:A`."""
    for start in re.finditer("^|=", word):
        for end in re.finditer(":|$", rest := word[start.end() :]):
            yield Path(rest[: end.start()])


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether one of the `others` is the same file, under any name."""
    for other in others:
        with contextlib.suppress(OSError, ValueError):
            if behind_links(other) == behind_links(path) or other.samefile(path):
                return True
    return False


def _refuse_lost_work(typed: dict[click.Parameter, list[str]]) -> None:
    """Refuses an output file that another of the command's parameters names too, or that may be the user's own."""
    for param in (param for param in typed if isinstance(param.type, OutputFile)):
        path, others = Path(typed[param][0]), (word for other in typed if other is not param for word in typed[other])
        if _is_among(path, (file for word in others for file in _files_named(word))):
            raise SettingError(
                "{option} would replace {path}, which this command also uses. Choose another name, or give --force.",
                option=param.opts[0],
                path=path,
            )
        check_replaceable(path, path.suffix.lower())


class Command(click.Command):
    """A click command that makes the checks above, and that takes a hand starting with a dash (void in spades)."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        if any(isinstance(param.type, OutputFile) for param in self.params):
            self.params.append(click.Option(["--force"], is_flag=True, help="Write even over a file of your own."))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        takes_hands = any(param.name in ("hand", "hands") for param in self.params)
        # With a leading space, which the notation ignores, click doesn't take the hand for an option.
        args = [f" {arg}" if arg.startswith(("-.", "- ")) and takes_hands else arg for arg in args]
        refuse_two_values(ctx, typed := words_typed(self, ctx, args))
        rest = super().parse_args(ctx, args)
        # Suit letters depend on the language, so English cannot stand in for another.
        if "--lang" not in ctx.meta and (lang := usual_language()) not in LANGUAGES:
            raise SettingError(
                "MANILLE_LANG takes one of {takes}, not {lang!r}.", takes=", ".join(LANGUAGES), lang=lang
            )
        if ctx.params.pop("force", False):
            ctx.with_resource(set_for_block(FORCED, True))
        else:
            _refuse_lost_work(typed)
        return rest
