"""The image's own steps, and the compose stack's commands in it, against a real broker."""

import json
import subprocess
from contextlib import ExitStack

import pytest

from tests.chaos.replica import fetch
from tests.cluster import free_port
from tests.deploy.checkers import compose_services
from tests.deploy.image import build

pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return build(tmp_path_factory.mktemp("image"))


@pytest.fixture
def start(image, kafka, topics, tmp_path):
    """Starts a compose service as Docker would, but on loopback and on this test's topics."""
    services = compose_services()
    (tmp_path / "models").mkdir()
    here = {
        "TWEETCAT_BOOTSTRAP_SERVERS": kafka.bootstrap,
        "TWEETCAT_INPUT_TOPIC": topics.input,
        "TWEETCAT_OUTPUT_TOPIC": topics.output,
        "TWEETCAT_DEAD_LETTER_TOPIC": topics.dead,
        "TWEETCAT_GROUP": topics.group,
        "TWEETCAT_SHARES_TOPIC": topics.shares,
        "TWEETCAT_SHARES_GROUP": f"{topics.group}.shares",
        "NUMBA_DEBUG_CACHE": "1",
        "PYTHONUNBUFFERED": "1",
    }

    def start_service(name, listen="127.0.0.1:0"):
        service = services[name]
        assert service["read_only"]
        entrypoint = image.command("ENTRYPOINT") if service["entrypoint"] is None else service["entrypoint"]
        command = [listen if word.startswith("0.0.0.0:") else word for word in entrypoint + service["command"]]
        mounts = [(tmp_path / each["source"], each["target"], each.get("read_only")) for each in service["volumes"]]
        line = image.sandboxed(command, service["environment"] | here | {"TWEETCAT_LISTEN": listen}, mounts)
        with (tmp_path / f"{name}.log").open("w") as log:
            process = running.enter_context(subprocess.Popen(line, stdout=log, stderr=log))
        running.callback(process.kill)
        return process

    with ExitStack() as running:
        yield start_service
    for log in tmp_path.glob("*.log"):
        print(log.name, log.read_text(), sep="\n")


def run(image, *command, **environment):
    return subprocess.run(image.sandboxed(command, environment), capture_output=True, text=True)


def test_it_runs_as_a_user_and_listens_on_every_interface(image):
    assert run(image, "id", "-u").stdout == "10001\n"
    assert "Read-only file system" in run(image, "touch", "/opt/tweetcat/x", "/tmp/x").stderr
    assert image.environment["TWEETCAT_LISTEN"] == f"0.0.0.0:{image.settings['EXPOSE']}"
    assert image.command("ENTRYPOINT") + image.command("CMD") == ["tweetcatd", "run"]


def test_its_user_has_the_home_folder_that_nltk_asks_for(image):
    assert run(image, "python", "-c", "from pathlib import Path; Path.home()").returncode == 0


def test_the_compose_stack_labels_posts_without_compiling(image, start, kafka, topics, tmp_path):
    daemon, page = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    assert run(image, *image.command("HEALTHCHECK"), TWEETCAT_LISTEN=daemon).returncode == 1

    assert start("publisher").wait(120) == 0
    start("tweetcat", daemon)
    start("shares", page)
    start("feeder")

    records = [json.loads(message.value()) for message in kafka.read(topics.output, at_least=20, timeout=120)]
    assert all(record["label"] and record["model"].startswith("election-") for record in records)
    assert run(image, *image.command("HEALTHCHECK"), TWEETCAT_LISTEN=daemon).returncode == 0
    kafka.read(topics.shares, at_least=1, timeout=120)
    assert "<html" in fetch(f"http://{page}/")
    assert run(image, *image.command("HEALTHCHECK"), TWEETCAT_LISTEN=page).returncode == 0
    for service in ("publisher", "tweetcat"):
        assert "[cache] data loaded" in (tmp_path / f"{service}.log").read_text()
    assert not [log.name for log in tmp_path.glob("*.log") if "[cache] data saved" in log.read_text()]
