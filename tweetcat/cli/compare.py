"""`tweetcat compare`."""

import click

from tweetcat.cli.inputs import labelled_files
from tweetcat.cli.options import files_argument, labelled_options
from tweetcat.posts.reading import Reading


@click.command()
@click.argument("first")
@click.argument("second")
@files_argument(required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of a table.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the resampling.")
@labelled_options
def compare(first: str, second: str, files: tuple[str, ...], as_json: bool, seed: int, reading: Reading) -> None:
    """Test whether one bundle is really better than another.

    FIRST and SECOND are folders, `election` or `topics`. Both answer the labelled posts in FILES, less those that
    either trained on, and a paired test says whether chance could explain the gap.
    """
    import tweetcat
    from tweetcat.training.evaluation import comparison, summaries
    from tweetcat.training.evaluation.answers import answer

    models = tweetcat.load(first), tweetcat.load(second)
    with labelled_files(files, reading) as corpus:
        before, after = answer(models, corpus)
        result = comparison.compare(before, after, seed)
        click.echo(summaries.as_json(result) if as_json else summaries.describe_comparison(result))
        for caveat in summaries.comparison_caveats(result):
            click.echo(f"Warning: {caveat}", err=True)
