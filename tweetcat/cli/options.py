"""The options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tweetcat.posts.reading import Reading

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

bundle_option = click.option("--bundle", default="election", metavar="B", help="A bundle's folder, election or topics.")


class _Input(click.Path):
    """A file to read, where people often put a bundle."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter:
            from tweetcat.bundles.storage import MANIFEST, SHIPPED_NAMES

            if value in SHIPPED_NAMES or Path(value, MANIFEST).is_file():
                self.fail(f"{value} is a bundle, not a file of posts. See --help for where it goes.", param, ctx)
            raise


def files_argument(required: bool = False) -> Decorator:
    return click.argument(
        "files", nargs=-1, required=required, type=_Input(exists=True, dir_okay=False, allow_dash=True)
    )


def _encoding(ctx: click.Context, param: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"{name!r} is not an encoding. Try cp1252, latin-1 or utf-16.") from None
    return name


def _delimiter(ctx: click.Context, param: click.Parameter, character: str | None) -> str | None:
    if character in ("tab", "\\t"):
        return "\t"
    if character is not None and (len(character) != 1 or character in '" \r\n'):
        raise click.BadParameter("give one character, such as ; or the word tab.")
    return character


def _separator(ctx: click.Context, param: click.Parameter, text: str | None) -> str | None:
    return "none" if text == "" else text


_FILE: list[Decorator] = [
    click.option("--text-field", metavar="PATH", help="The text's dotted path, or its column's name or number."),
    click.option("--id-field", metavar="PATH", help="The same for the id."),
    click.option(
        "--input-format",
        "input_format",
        type=click.Choice(["jsonl", "json", "csv", "tsv", "xlsx", "lines"]),
        help="The form of the input, if it is not recognised.",
    ),
    click.option("--encoding", default="utf-8", callback=_encoding, help="Such as cp1252 or utf-16."),
    click.option("--delimiter", metavar="CHAR", callback=_delimiter, help="Between cells, if it is not recognised."),
    click.option("--sheet", metavar="NAME", help="Which sheet of a workbook."),
]
_LABELS: list[Decorator] = [
    click.option(
        "--label-field",
        "label_fields",
        metavar="PATH",
        multiple=True,
        help="The label's path or column; repeat it for several. In TASS XML, topics or polarity.",
    ),
    click.option(
        "--label-separator",
        metavar="TEXT",
        callback=_separator,
        help="Between the labels in one cell, or none.  [default: any of | ; ,]",
    ),
]


def reading_options(command: Command) -> Command:
    """Gives the command a `reading`, which also takes in its --keep, if it has one."""
    return _gathered(command, _FILE)


def labelled_options(command: Command) -> Command:
    """Gives the command a `reading` for labelled files."""
    return _gathered(command, _LABELS + _FILE)


def _gathered(command: Command, options: list[Decorator]) -> Command:
    @wraps(command)
    def gather(*args: Any, input_format: Any, **values: Any) -> Any:
        names = {field.name for field in fields(Reading)} - {"format"}
        reading = Reading(input_format, **{name: values.pop(name) for name in names & values.keys()})
        return command(*args, reading=reading, **values)

    decorated: Command = gather
    for option in reversed(options):
        decorated = option(decorated)
    return decorated
