"""`tweetcat sample`."""

import sys
from pathlib import Path

import click

from tweetcat.cli.inputs import post_batches
from tweetcat.cli.options import bundle_option, files_argument, reading_options
from tweetcat.errors import TweetcatError
from tweetcat.posts.reading import Reading

MOST_PICKS = 10_000


def _new_sheet(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    if path and path.exists():
        raise click.BadParameter(f"{path} exists, and may hold someone's labels. Choose another name.")
    if path and path.suffix.lower() != ".csv":
        raise click.BadParameter("the sheet is CSV, which any spreadsheet opens. End its name in .csv.")
    return path


@click.command()
@files_argument(required=True)
@bundle_option
@click.option("-n", "--count", type=click.IntRange(1, MOST_PICKS), default=300, help="How many posts to pick.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    callback=_new_sheet,
    metavar="FILE.csv",
    help="Write the sheet here instead of to standard output.",
)
@click.option("--random", "for_test", is_flag=True, help="Pick at random and suggest no labels, for a fair test set.")
@click.option(
    "--exclude",
    type=click.Path(exists=True, dir_okay=False),
    multiple=True,
    help="An earlier sheet, whose posts are not picked again. Repeatable.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the draw.")
@reading_options
def sample(
    files: tuple[str, ...],
    bundle: str,
    count: int,
    out: Path | None,
    for_test: bool,
    exclude: tuple[str, ...],
    seed: int,
    reading: Reading,
) -> None:
    """Pick the posts most worth labelling into a sheet.

    They are the ones that the bundle is least sure of, varied, and without near-copies, best first. Fill in the
    `label` column and give the sheet to `train`. FILES are read as by `classify`, and - is standard input.
    """
    import tweetcat
    from tweetcat.training.sampling.picking import pick
    from tweetcat.training.sampling.pool import draw_pool
    from tweetcat.training.sampling.sheet import sheet, texts_in

    model = tweetcat.load(bundle)
    earlier = [text for path in exclude for text in texts_in(path)]
    with post_batches(files, reading) as batches:
        pool = draw_pool(batches, model, earlier, seed)
        texts = [candidate.text for candidate in pool]
        picks = [pool[row] for row in pick(texts, None if for_test else model, count, earlier)]
        if not picks:
            raise TweetcatError(
                f"Nothing to pick from {', '.join(files)}: no post has words, is in a language of {model.id}, "
                "and is new to it and to the excluded sheets. Collect more posts."
            )
        (out.write_bytes if out else sys.stdout.buffer.write)(sheet(picks, None if for_test else model))
        short = " No more are new and different." if len(picks) < count else ""
        click.echo(f"Picked {len(picks):,}.{short} Fill in `label` with: {', '.join(model.labels)}.", err=True)
