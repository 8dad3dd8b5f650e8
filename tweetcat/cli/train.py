"""`tweetcat train`."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from tweetcat.cli.inputs import labelled_files
from tweetcat.cli.options import files_argument, labelled_options
from tweetcat.errors import TweetcatError
from tweetcat.posts.reading import Reading
from tweetcat.training.recipes import DEFAULT, RECIPES

_NO_REFERENCE = (
    "If `tweetcat sample` picked these rows, also pass its --random sheet to --reference."
    " Hard posts alone skew the shares and set off the drift alert."
)


def _settings(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"write {wrong[0]!r} as KEY=VALUE.")
    return dict(pair.split("=", 1) for pair in pairs)


@click.command()
@files_argument(required=True)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The bundle's folder.")
@click.option("--recipe", type=click.Choice(list(RECIPES)), default=DEFAULT)
@click.option(
    "--vectors",
    metavar="PATH|none",
    help="Word vectors: a spaCy pipeline's folder or a .vec file.  [default: es_core_news_md, if it is installed]",
)
@click.option("--from", "start", metavar="B", help="Adapt this bundle to the rows, instead of starting afresh.")
@click.option(
    "--reference",
    type=click.Path(exists=True, dir_okay=False),
    help="Labelled posts drawn at random, to set the drift alert and correct shares. Give it when FILES were picked.",
)
@click.option("--languages", metavar="es,ca", help="Leave posts tagged with any other unlabelled.")
@click.option("--name", help="Starts the `model` of each record.  [default: the folder's name]")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="The same seed gives the same bundle.")
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, callback=_settings, help="A recipe's setting.")
@labelled_options
def train(
    files: tuple[str, ...],
    out: Path,
    recipe: str,
    vectors: str | None,
    start: str | None,
    reference: str | None,
    languages: str | None,
    name: str | None,
    seed: int,
    settings: dict[str, str],
    reading: Reading,
) -> None:
    """Train a bundle on labelled posts.

    FILES are CSV, TSV, xlsx or JSON Lines with a text and a label on each row, or the COSET or TASS corpus.
    """
    import tweetcat
    from tweetcat.bundles.storage import SHIPPED_NAMES, check_replaceable, write_bundle
    from tweetcat.training import train as training
    from tweetcat.training.recipe import Options
    from tweetcat.training.reference import with_reference

    check_replaceable(out)
    options = Options(_vectors(vectors), seed, settings, tweetcat.load(start) if start else None, show_progress)
    random_posts = labelled_files([reference], reading) if reference else nullcontext()
    with labelled_files(files, reading) as corpus, random_posts as sample:
        bundle = training.train(
            corpus, recipe, options, name=name or out.resolve().name, languages=(languages or "").split(",")
        )
        if sample:
            bundle = with_reference(bundle, sample)
        elif start:
            click.echo(_NO_REFERENCE, err=True)
        write_bundle(bundle, out)
        scores = bundle.manifest.scores
        click.echo(
            f"Wrote {bundle.id} to {out}: {len(corpus):,} rows, {len(bundle.labels)} labels,"
            f" cross-validated macro-F1 {scores['macro_f1']:.3f} and accuracy {scores['accuracy']:.3f}."
        )
        if str(out) in SHIPPED_NAMES:
            click.echo(f"Warning: `{out}` always means the shipped bundle. Write ./{out} for this one.", err=True)


def show_progress(steps: Iterable[Any], description: str) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    if (console := Console(stderr=True)).is_terminal:
        return track(steps, description, console=console)
    click.echo(f"{description}...", err=True)
    return steps


def _vectors(choice: str | None) -> Path | None:
    from tweetcat.training.vectors import SPANISH, installed_vectors

    install = f"install tweetcat[recipes] and run: python -m spacy download {SPANISH}"
    if choice is None:
        if not (installed := installed_vectors()):
            click.echo(f"Training without word vectors. For a better Spanish model, {install}", err=True)
        return installed
    if choice == SPANISH and not Path(choice).exists():
        if not (installed := installed_vectors()):
            raise TweetcatError(f"{SPANISH} is not installed. Give --vectors its folder, or {install}")
        return installed
    return None if choice.lower() == "none" else Path(choice)
