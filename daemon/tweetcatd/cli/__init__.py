"""The `tweetcatd` command."""

import click

from tweetcat.cli.group import Commands

NAMES = ["demo", "run", "check", "replay", "redrive", "shares"]


@click.group(cls=Commands, package=__name__, names=NAMES)
@click.version_option(package_name="tweetcat")
def main() -> None:
    """Label a Kafka stream of tweets. To see it work without a cluster, run `tweetcatd demo`."""
