"""`tweetcatd shares`"""

from pathlib import Path
from threading import Event

import click

from tweetcat.cli.shares import Duration
from tweetcatd.cli import options
from tweetcatd.cli.settings import Address, setting
from tweetcatd.kafka.connection import Connection
from tweetcatd.signals import Signals

_STOP_SECONDS = 6.0


@click.command()
@setting("--output-topic", default="tweets.labelled", help="The topic of labelled records, which this reads.")
@setting("--topic", scope="shares", default="tweets.shares", help="The topic of share windows.")
@setting("--group", scope="shares", default="tweetcat.shares", help="The consumer group that keeps the checkpoint.")
@setting("--window", scope="shares", type=Duration(), default="1m", help="Such as 10s, 1m or 1h.")
@setting("--grace", scope="shares", type=Duration(), default="1m", help="How long a window waits for late posts.")
@setting("--listen", scope="shares", type=Address(), default="127.0.0.1:9465", help="For the live page.")
@setting("--models", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The daemon's models folder.")
@setting("--bundle", metavar="B", help="Or the daemon's bundle. The shipped ones are always at hand.")
@options.connected
def shares(
    connection: Connection,
    output_topic: str,
    topic: str,
    group: str,
    window: int,
    grace: int,
    listen: tuple[str, int],
    models: Path | None,
    bundle: str | None,
) -> None:
    """Publish each topic's true share, and serve the live page.

    Run one for each --topic. Its own options are also variables such as TWEETCAT_SHARES_WINDOW, and keys under
    [shares] in the --config file.
    """
    signals = Signals()
    import structlog

    from tweetcat.bundles.storage import locate
    from tweetcat.shares.shelf import Shelf
    from tweetcatd.shares.page.board import Board
    from tweetcatd.shares.page.server import serve_page
    from tweetcatd.shares.publisher import Publisher
    from tweetcatd.stopping import run_until, then_exit
    from tweetcatd.threads import tune_interpreter

    options.refuse_same({"--output-topic": output_topic, "--topic": topic})
    board = Board(Shelf([folder for folder in (models, bundle and locate(bundle)) if folder]))
    port = serve_page(listen, board)
    page = f"http://[{listen[0]}]:{port}/" if ":" in listen[0] else f"http://{listen[0]}:{port}/"
    started = Event()

    def loop() -> None:
        client = connection.open(read=(output_topic, topic), write=(topic,))
        publisher = Publisher(
            client, board, labelled=output_topic, topic=topic, group=group, length=window, grace=grace
        )
        tune_interpreter()
        started.set()
        structlog.get_logger().info("started", input=output_topic, output=topic, page=page, port=port)
        publisher.run(signals.stop)

    with then_exit(connection.hide_secrets):
        run_until(signals.stop, loop, started.is_set, _STOP_SECONDS)
