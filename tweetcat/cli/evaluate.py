"""`tweetcat evaluate`."""

from pathlib import Path

import click

from tweetcat.cli.inputs import labelled_files
from tweetcat.cli.options import bundle_option, files_argument, labelled_options
from tweetcat.errors import TweetcatError
from tweetcat.posts.reading import Reading


@click.command()
@files_argument(required=True)
@bundle_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of tables.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="Also write a page with the confusion matrix, a reliability plot and the worst mistakes.",
)
@click.option("--unseen", is_flag=True, help="Leave out the rows that the bundle trained on.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the bootstrap.")
@labelled_options
def evaluate(
    files: tuple[str, ...], bundle: str, as_json: bool, report: Path | None, unseen: bool, seed: int, reading: Reading
) -> None:
    """Score a bundle on labelled FILES, with 95% intervals.

    Reads the same files as `train`, and warns if the bundle trained on any of their rows.
    """
    import tweetcat
    from tweetcat.training.evaluation import scores, summaries
    from tweetcat.training.evaluation.answers import answer
    from tweetcat.training.evaluation.report import render_report

    # A forgotten name, as in `--report a.csv b.csv`, must not cost anyone their labels.
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("the report is a web page. End its name in .html.", param_hint="--report")
    model = tweetcat.load(bundle)
    with labelled_files(files, reading) as corpus:
        [answers] = answer([model], corpus)
        if unseen:
            if answers.seen.all():
                raise TweetcatError(f"{model.id} trained on every row, so --unseen leaves none. Score other posts.")
            answers = answers.select(~answers.seen)
        evaluation = scores.evaluate(answers, seed)
        click.echo(summaries.as_json(evaluation) if as_json else summaries.describe_evaluation(evaluation))
        for caveat in summaries.caveats(evaluation):
            click.echo(f"Warning: {caveat}", err=True)
        if report:
            report.write_text(render_report(answers, evaluation), encoding="utf-8")
            click.echo(f"Wrote {report}.", err=True)
