"""Where a run from the command line keeps its logs and bundles."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import click

from tests.chaos.replica import Misbehaviour
from tests.cluster import KafkaUnavailable
from tests.tiny import written
from tweetcat.bundles.storage import locate, write_bundle
from tweetcat.training.train import train


@contextmanager
def workspace():
    """A folder that is kept only if the run fails."""
    folder = Path(tempfile.mkdtemp(prefix="tweetcat-chaos-"))
    click.echo(f"The replicas' logs are in {folder}")
    try:
        yield folder
    except (Misbehaviour, KafkaUnavailable) as failure:
        raise click.ClickException(str(failure)) from None
    shutil.rmtree(folder)


def three_bundles(folder):
    """The shipped one and two small ones with its labels. They disagree often, so a misnamed model shows."""
    bundles = [shutil.copytree(locate("election"), folder / "election")]
    for start, name in enumerate(("small", "doomed")):
        write_bundle(train(written(start, 2), name=name), folder / name)
        bundles.append(folder / name)
    return bundles
