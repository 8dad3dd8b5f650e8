"""`tweetcat shares`."""

import gc
import re
import sys
from pathlib import Path
from typing import Any

import click

from tweetcat.cli.inputs import reporting
from tweetcat.cli.options import bundle_option, files_argument, reading_options
from tweetcat.errors import TweetcatError
from tweetcat.posts.reading import Reading

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


class Duration(click.ParamType):  # type: ignore[type-arg]
    """Whole seconds."""

    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if not (match := re.fullmatch(r"([1-9]\d{0,5}) ?([smhd])", str(value).strip())):
            self.fail(f"{value!r} is not a length of time such as 30s, 1m, 6h or 1d.", param, ctx)
        return int(match[1]) * _UNITS[match[2]]


def _length(ctx: click.Context, param: click.Parameter, value: str) -> int | None:
    return None if value.lower() == "all" else Duration().convert(value, param, ctx)


@click.command()
@files_argument()
@click.option("--window", default="1m", metavar="LENGTH", callback=_length, help="Such as 30s, 1h or 1d; or all.")
@bundle_option
@click.option(
    "--models",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A models folder, to which the records' bundles were published.",
)
@reading_options
def shares(files: tuple[str, ...], window: int | None, bundle: str, models: Path | None, reading: Reading) -> None:
    """Estimate each topic's true share of FILES or standard input.

    Prints one JSON object per window, with the counts, the shares corrected for the model's mistakes, and their 95%
    intervals. Raw posts are labelled with --bundle. Labelled records in JSON keep their scores.
    """
    import msgspec

    from tweetcat.bundles.storage import locate, read_bundle
    from tweetcat.shares.files import Census, read_labelled
    from tweetcat.shares.marks import Marker
    from tweetcat.shares.shelf import Shelf

    model = read_bundle(folder := locate(bundle))
    marker = Marker(Shelf([folder, models] if models else [folder]), model.labels)
    census, printed = Census(marker, window), False
    gc.freeze()
    with reporting() as report:
        for entries in read_labelled(files, reading, model, report):
            census.add(entries)
        for summary in census.windows():
            sys.stdout.buffer.write(msgspec.json.encode(summary) + b"\n")
            printed = True
        sys.stdout.buffer.flush()
        for missing in sorted(marker.missing):
            click.echo(f"The shares of {missing} are uncorrected. Give it with --bundle or --models.", err=True)
        if census.undated and not printed:
            raise TweetcatError(
                "No post has a usable date. Give each a `created_at` such as 2015-12-18 10:39,"
                " or pass --window all to count them together."
            )
        if not printed:
            click.echo("The input has no posts.", err=True)
        if census.undated:
            click.echo(f"Posts left out for want of a date: {census.undated:,}. --window all counts them.", err=True)
