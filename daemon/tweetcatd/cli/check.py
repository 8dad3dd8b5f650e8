"""`tweetcatd check`"""

from contextlib import closing
from typing import Any

import click

from tweetcatd.cli import options
from tweetcatd.cli.plan import plan_options, read_plan
from tweetcatd.cli.settings import unknown_variables
from tweetcatd.kafka.connection import Connection
from tweetcatd.kafka.interface import KafkaError


@click.command()
@plan_options
@options.connected
def check(connection: Connection, **settings: Any) -> None:
    """Test the settings, bundle, connection, topics and permissions.

    It takes the options of `run`, stops at the first fault, writes no message and does not join the group.
    """
    from tweetcat.bundles.publishing import read_published
    from tweetcat.bundles.storage import read_bundle

    plan = read_plan(connection, **settings)
    route = plan.route
    _passed("settings", "exactly once" if plan.exactly_once else "at least once")
    for variable in unknown_variables(click.get_current_context()):
        click.echo(f"    {'':<13}{variable} is not a setting, and is ignored")

    published = read_published(plan.models)
    _passed("bundle", read_bundle(published.history[0]).id)
    if published.shadow:
        _passed("shadow", read_bundle(published.shadow).id)

    client = plan.connect()
    _passed("connection", f"{connection.servers} with {connection.library}")
    for topic, access in sorted(client.describe([route.input, route.output, route.dead]).items()):
        allowed = "readable" if topic == route.input else "writable"
        _passed(
            "topic", f"{topic}: {access.partitions} partitions, {allowed if access.operations else 'access unknown'}"
        )

    with closing(client.consumer(route.input, route.group)) as consumer:
        try:
            consumer.committed([0])
        except KafkaError as error:
            raise KafkaError(f"{error}. Check that this user has READ on the group {route.group}.") from None
    if (operations := client.group_operations(route.group)) is not None and "READ" not in operations:
        raise click.ClickException(f"This user may not join the group {route.group}. Grant it READ.")
    _passed("group", route.group)
    with closing(client.producer(plan.new_transactional_id())) as producer:
        if plan.exactly_once:
            producer.begin()
            _passed("transactions", f"ids that start with {route.group}-")


def _passed(subject: str, detail: str) -> None:
    click.echo(f"{click.style('ok', fg='green')}  {subject:<13}{detail}")
