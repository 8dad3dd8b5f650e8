"""`tweetcat classify`."""

import gc
import os
import sys

import click

from tweetcat.cli.inputs import post_batches
from tweetcat.cli.options import bundle_option, files_argument, reading_options
from tweetcat.posts.reading import Reading


@click.command()
@files_argument()
@bundle_option
@click.option("--format", "output", type=click.Choice(["json", "csv", "table"]), default="json", help="Of the output.")
@click.option("--explain", is_flag=True, help="Add the words that drove each label.")
@click.option("--keep", metavar="PATH", multiple=True, help="Copy a field or column into `extra`. Repeatable.")
@click.option("--no-text", is_flag=True, help="Leave the texts out of the output.")
@reading_options
def classify(files: tuple[str, ...], bundle: str, output: str, explain: bool, no_text: bool, reading: Reading) -> None:
    """Label the posts in FILES, or on standard input.

    Reads JSON Lines, a JSON array, CSV, TSV, xlsx, plain lines, an archive's tweets.js and gzip, holding posts from
    Twitter, X, Bluesky, Mastodon or tweetcat itself. Prints one record for each post.
    """
    import tweetcat
    from tweetcat.cli.outputs import OUTPUTS, Columns
    from tweetcat.labelling import label_posts

    model = tweetcat.load(bundle)
    gc.freeze()  # Or each collection would go through all of NumPy and Numba.
    with post_batches(files, reading) as batches:
        labelled = (
            label_posts(model, batch.posts, batch.sources, text=not no_text, explain=explain) for batch in batches
        )
        for piece in OUTPUTS[output](labelled, Columns(model.labels, reading.keep, explain)):
            _print(piece)


def _print(piece: bytes) -> None:
    try:
        sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has all that it wants, as with `| head`. Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
