"""Reading a command's files, and telling the user what was left out."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from tweetcat.errors import TweetcatError
from tweetcat.posts.reading import Problem, Reading

if TYPE_CHECKING:
    from tweetcat.posts.files import Batch, Paths
    from tweetcat.training.corpus import Corpus

_LISTED = 100
_SPANS = 10


@contextmanager
def reporting() -> Iterator[Callable[[Sequence[Problem]], None]]:
    """Gives a function that prints unreadable rows. If there were any, the command fails once its work is done."""
    count = 0

    def report(problems: Sequence[Problem]) -> None:
        nonlocal count
        for problem in problems[: max(0, _LISTED - count)]:
            print(problem, file=sys.stderr)  # Not click.echo, which would write across the progress line.
        count += len(problems)

    yield report
    if count:
        listed = f"the first {_LISTED} are" if count > _LISTED else "they are" if count > 1 else "it is"
        raise TweetcatError(f"Skipped {_rows(count, 'unreadable row')}; {listed} listed above. The rest were used.")


@contextmanager
def labelled_files(files: Paths, reading: Reading) -> Iterator[Corpus]:
    from tweetcat.training.corpora import read_corpus

    corpus, problems = read_corpus(files, **asdict(reading))
    blank = defaultdict(list)
    for source, detail, unreadable in problems:
        if not unreadable:
            file, _, line = source.rpartition(":")
            blank[file, detail].append(int(line))
    for (file, detail), lines in blank.items():
        where = f"line{'s' * (len(lines) > 1)} {_spans(lines)}"
        click.echo(f"{file}: left out {_rows(len(lines), 'row')} with {detail}, at {where}.", err=True)
    with reporting() as report:
        report([problem for problem in problems if problem.unreadable])
        yield corpus


@contextmanager
def post_batches(files: Paths, reading: Reading) -> Iterator[Iterator[Batch]]:
    from tweetcat.posts.files import read_posts

    skipped = 0

    def batches() -> Iterator[Batch]:
        nonlocal skipped
        for batch in read_posts(files, reading):
            report(batch.problems)
            skipped += batch.skipped
            if batch.posts:
                yield batch
                advance(len(batch.posts))

    if not files and sys.stdin.isatty():
        click.echo("Type a post on each line, and end with Ctrl-D.", err=True)
    with reporting() as report:
        with _progress() as advance:
            yield batches()
        if skipped:
            click.echo(
                f"Passed over {_rows(skipped, 'row')} with no post: notices, likes, blanks and the like.", err=True
            )


@contextmanager
def _progress() -> Iterator[Callable[[int], None]]:
    """Shown on a terminal, unless the output is going there too."""
    if not sys.stderr.isatty() or sys.stdout.isatty():
        yield lambda posts: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.completed:,} posts", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=5) as progress:
        task = progress.add_task("", total=None)
        yield lambda posts: progress.advance(task, posts)


def _rows(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _spans(lines: list[int]) -> str:
    """Such as "2, 5-9"."""
    present = set(lines)
    starts = sorted(line for line in present if line - 1 not in present)
    ends = sorted(line for line in present if line + 1 not in present)
    spans = [str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True)]
    return ", ".join(spans[:_SPANS]) + (" and more" if len(spans) > _SPANS else "")
