"""`tweetcatd replay`"""

from collections.abc import Iterator
from contextlib import closing
from itertools import count

import click

from tweetcat.cli.inputs import reporting
from tweetcat.cli.options import files_argument, reading_options
from tweetcat.posts.reading import Reading
from tweetcatd.cli import options
from tweetcatd.kafka.connection import Connection


@click.command()
@files_argument(required=True)
@click.option("--rate", type=click.FloatRange(0, 1e9, min_open=True), metavar="N", help="Messages a second.")
@click.option("--loop", is_flag=True, help="Start again at the end, until stopped.")
@reading_options
@options.input_topic
@options.connected
def replay(
    connection: Connection, input_topic: str, files: tuple[str, ...], rate: float | None, loop: bool, reading: Reading
) -> None:
    """Feed files of posts into the input topic.

    It reads whatever `tweetcat classify` reads; - is standard input. JSON is sent as it was written.
    """
    from tweetcat.posts.files import read_messages
    from tweetcatd.replaying import feed

    def batches() -> Iterator[list[bytes]]:
        """One stream however often it loops, so that the rate holds from each pass to the next."""
        for repeated in count() if loop else [0]:
            sent = 0
            for payloads, problems in read_messages(files, reading):
                report(problems)
                yield payloads
                sent += len(payloads)
            if not sent and repeated:
                return  # A pipe can be read only once.
            if not sent:
                raise click.ClickException(f"Found no posts in {', '.join(files)}.")
            click.echo(f"Sent {sent:,} messages to {input_topic}.")

    with closing(connection.open(write=(input_topic,)).producer()) as producer, reporting() as report:
        feed(producer, input_topic, batches(), rate)
