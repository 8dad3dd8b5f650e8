"""The options that `run` and `check` share."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tweetcatd.cli import options
from tweetcatd.cli.settings import Address, setting, together
from tweetcatd.kafka.connection import Connection

if TYPE_CHECKING:
    from tweetcatd.plan import Plan

plan_options = together(
    options.input_topic,
    options.output_topic,
    options.dead_letter_topic,
    options.group,
    setting("--models", type=click.Path(path_type=Path), help="Follow this folder, which `tweetcat publish` fills."),
    setting("--bundle", metavar="B", help="Or serve one bundle: a folder, election (the default) or topics."),
    setting("--listen", type=Address(), default="127.0.0.1:9464", help="For /metrics, /healthz and /readyz."),
    setting("--exactly-once", is_flag=True, help="Write records and offsets in one transaction."),
    setting(
        "--group-protocol",
        type=click.Choice(["classic", "consumer"]),
        default="classic",
        help="consumer is Kafka 4's protocol, and needs --client confluent.",
    ),
    setting("--batch-size", type=click.IntRange(1, 50_000), default=2000, help="The most messages in one batch."),
    setting("--text-field", metavar="PATH", help="The dotted path of the text, for a format that is not recognised."),
    setting("--id-field", metavar="PATH", help="The dotted path of the id."),
    setting("--keep", metavar="PATH", multiple=True, help="Copy this field to `extra`, such as user.screen_name."),
    setting("--no-text", is_flag=True, help="Leave both texts out of the records."),
)


def read_plan(
    connection: Connection,
    *,
    input_topic: str,
    output_topic: str,
    dead_letter_topic: str,
    group: str,
    models: Path | None,
    bundle: str | None,
    listen: tuple[str, int],
    exactly_once: bool,
    group_protocol: str,
    batch_size: int,
    text_field: str | None,
    id_field: str | None,
    keep: tuple[str, ...],
    no_text: bool,
) -> "Plan":
    from tweetcat.bundles.storage import locate
    from tweetcat.posts.decoding import Decoder
    from tweetcatd.batch import Labeller, Route
    from tweetcatd.plan import Plan

    if models and bundle:
        raise click.ClickException("--models and --bundle are both set. Keep one of the two.")
    topics = {"--input-topic": input_topic, "--output-topic": output_topic, "--dead-letter-topic": dead_letter_topic}
    options.refuse_same(topics)
    if group_protocol != "classic":
        properties = {**connection.properties, "consumer.group.protocol": group_protocol}
        connection = replace(connection, properties=properties)
    route = Route(input_topic, output_topic, dead_letter_topic, group)
    labeller = Labeller(route, Decoder(text_field, id_field, keep), text=not no_text)
    return Plan(connection, labeller, models or locate(bundle or "election"), listen, batch_size, exactly_once)
