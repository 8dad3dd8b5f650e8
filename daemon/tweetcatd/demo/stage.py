"""What the demo runs on: a mock cluster, a models folder, and `tweetcatd` itself in two more processes."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import confluent_kafka
import msgspec

import tweetcat
from tweetcat.bundles.storage import seal, write_bundle
from tweetcat.errors import TweetcatError

RAW, LABELLED = "tweets.raw", "tweets.labelled"


@contextmanager
def mock_cluster() -> Iterator[str]:
    """librdkafka's own broker, which speaks Kafka's protocol on a free loopback port. Gives its address."""
    host = confluent_kafka.Producer({"test.mock.num.brokers": 1, "log_level": 0})
    for topic in (RAW, LABELLED, "tweets.dead", "tweets.shares"):
        (broker,) = host.list_topics(topic, timeout=30).brokers.values()  # Asking for a topic makes it.
    yield f"{broker.host}:{broker.port}"


def write_first_model(folder: Path) -> Path:
    """The shipped weights, set to label any language. It is another bundle, so the demo has one to swap out."""
    shipped = tweetcat.load()
    manifest = msgspec.structs.replace(shipped.manifest, name="any-language", languages=())
    write_bundle(seal(manifest, shipped.parts), folder)
    return folder


@dataclass(frozen=True)
class Child:
    command: str
    process: subprocess.Popen[bytes]
    log: Path

    def check(self) -> None:
        if self.process.poll() is not None:
            said = "".join(self.log.read_text(errors="replace").splitlines()[-1:])
            raise TweetcatError(f"`tweetcatd {self.command}` ended with status {self.process.returncode}: {said}")

    def port(self) -> int | None:
        """Where it listens, once it has started."""
        for line in self.log.read_bytes().splitlines():
            with suppress(ValueError, KeyError, TypeError):
                return int(msgspec.json.decode(line)["port"])
        return None


@contextmanager
def running(command: str, *options: str, port: int, folder: Path) -> Iterator[Child]:
    """Run a `tweetcatd` command on its usual port, or on any if that is taken."""
    # The user's own settings may name a real cluster.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TWEETCAT_")}
    listen = ["--listen", f"127.0.0.1:{port if _is_free(port) else 0}"]
    log = folder / f"{command}.log"
    with log.open("wb") as output:
        arguments = [sys.executable, "-m", "tweetcatd", command, *options, *listen]
        process = subprocess.Popen(arguments, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        yield Child(command, process, log)
    finally:
        process.kill()  # Its cluster is about to vanish, so it has nothing to save.
        process.wait()


def _is_free(port: int) -> bool:
    try:
        with socket.create_server(("127.0.0.1", port)):
            return True
    except OSError:
        return False
