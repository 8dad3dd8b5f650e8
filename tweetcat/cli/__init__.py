"""The `tweetcat` command."""

import click

from tweetcat.cli.group import Commands

NAMES = ["classify", "shares", "sample", "train", "evaluate", "compare", "inspect", "publish", "rollback", "schema"]


@click.group(cls=Commands, package=__name__, names=NAMES)
@click.version_option(package_name="tweetcat")
def main() -> None:
    """Label tweets, and train and publish the models that do it. For Kafka, see tweetcatd."""
