"""`tweetcatd run`"""

from typing import Any

import click

from tweetcatd.cli import options
from tweetcatd.cli.plan import plan_options, read_plan
from tweetcatd.kafka.connection import Connection
from tweetcatd.signals import Signals


@click.command()
@plan_options
@options.connected
def run(connection: Connection, **settings: Any) -> None:
    """Label the input topic until stopped.

    Each option is also a variable (TWEETCAT_INPUT_TOPIC) and a key in the --config file (input_topic).
    SIGTERM finishes the batch and commits; SIGHUP reloads the model at once.
    """
    signals = Signals()
    from tweetcatd.service import Service
    from tweetcatd.stopping import then_exit

    service = Service(read_plan(connection, **settings), signals)
    with then_exit(connection.hide_secrets):
        service.run()
