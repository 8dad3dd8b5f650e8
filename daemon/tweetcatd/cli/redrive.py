"""`tweetcatd redrive`"""

import click

from tweetcatd.cli import options
from tweetcatd.kafka.connection import Connection


@click.command()
@click.option("--again", is_flag=True, help="Send instead the letters that failed again after an earlier redrive.")
@options.input_topic
@options.dead_letter_topic
@options.group
@options.connected
def redrive(connection: Connection, input_topic: str, dead_letter_topic: str, group: str, again: bool) -> None:
    """Send dead letters back, once their cause is mended.

    Each letter is sent once, however often this runs, and its record keeps its first `source`.
    """
    from tweetcatd.redriving import redrive_letters

    options.refuse_same({"--input-topic": input_topic, "--dead-letter-topic": dead_letter_topic})
    client = connection.open(read=(dead_letter_topic,), write=(input_topic,))
    totals = redrive_letters(client, dead_letter_topic, input_topic, group, again=again)
    click.echo(f"Sent {totals.sent:,} dead letters back to {input_topic}.")
    if totals.failed_again:
        click.echo(f"Left {totals.failed_again:,} that failed again after an earlier redrive; --again sends those.")
    if totals.shortened:
        click.echo(f"Left {totals.shortened:,} that were shortened. Their headers name the original messages.")
