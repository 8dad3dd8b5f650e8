"""`tweetcatd run`"""

import os
from typing import Any

import click

from tweetcat.errors import TweetcatError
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
    import structlog

    from tweetcatd.service import Service

    service = Service(read_plan(connection, **settings), signals)
    status = 1
    try:
        service.run()
        status = 0
    except TweetcatError as error:
        click.ClickException(connection.hide_secrets(str(error))).show()
    except Exception:
        structlog.get_logger().exception("crashed")
    finally:
        # An ordinary exit would wait for Kafka clients, which may be stuck on a broker that is down.
        os._exit(status)
