"""The daemon as a real process, seen only from outside."""

import json
import logging
import os
import subprocess
import sys
import time
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, build_opener

from click.testing import CliRunner
from confluent_kafka.admin import AlterConfigOpType, ConfigEntry, ConfigResource
from prometheus_client.parser import text_string_to_metric_families

from tests.cluster import free_port
from tests.cluster.kafka import finish
from tweetcatd.cli import main

TWEETCATD = [sys.executable, "-m", "tweetcatd"]


def until(condition, timeout=90, pause=0.05):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {timeout} s"
        time.sleep(pause)
    return result


def tweets(count, first=0):
    text = "El debate de esta noche decide las elecciones, según la encuesta"
    return [json.dumps({"id": str(number), "text": f"{text} {number}"}) for number in range(first, first + count)]


def records(messages):
    return [json.loads(message.value()) for message in messages]


class Running:
    def __init__(self, arguments, log, environment=None, program=TWEETCATD):
        self._log = log
        self._address = f"127.0.0.1:{free_port()}"
        command = [*program, "run", "--listen", self._address, *map(str, arguments)]
        with log.open("w") as stream:
            self.process = subprocess.Popen(command, stderr=stream, env=os.environ | (environment or {}))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        print(self.log)

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path):
        try:
            with build_opener(ProxyHandler({})).open(f"http://{self._address}{path}", timeout=30) as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()
        except (URLError, ConnectionError):
            return None, ""

    def ready(self):
        return self.get("/readyz")[0] == 200

    def samples(self):
        return [
            sample for family in text_string_to_metric_families(self.get("/metrics")[1]) for sample in family.samples
        ]

    def metric(self, name, **labels):
        """The sum of the series that have these labels."""
        named = (sample for sample in self.samples() if sample.name == f"tweetcat_{name}")
        return sum(sample.value for sample in named if labels.items() <= sample.labels.items())

    def wait(self, condition, **patience):
        def still_running():
            assert self.process.poll() is None, "the daemon ended"
            return condition()

        return until(still_running, **patience)

    def wait_for(self, name, value, **labels):
        self.wait(lambda: self.metric(name, **labels) == value)

    def stop(self):
        self.process.terminate()
        assert self.process.wait(10) == 0


def configure(kafka, topic, settings):
    """Change a topic's settings, and wait until the broker applies them."""
    admin = kafka.admin()
    entries = [ConfigEntry(*setting, incremental_operation=AlterConfigOpType.SET) for setting in settings.items()]
    finish(admin.incremental_alter_configs([ConfigResource("topic", topic, incremental_configs=entries)]))

    def applied():
        (current,) = finish(admin.describe_configs([ConfigResource("topic", topic)]))
        return all(current[name].value == value for name, value in settings.items())

    until(applied)
    time.sleep(0.2)


def tweetcatd(*arguments, **environment):
    command = [*TWEETCATD, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)


def command(*arguments, **environment):
    """Run a command that ends by itself in this process, which spares it the imports."""
    handlers = logging.root.handlers[:]
    try:
        return CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
    finally:
        logging.root.handlers[:] = handlers
