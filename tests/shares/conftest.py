import json
import subprocess
import sys
import time
from urllib.request import urlopen

import pytest

import tweetcat


@pytest.fixture(scope="session")
def election():
    return tweetcat.load()


class Service:
    """A `tweetcatd shares` process."""

    def __init__(self, kafka, topics, log, *options):
        self.log = log
        names = ["--output-topic", topics.output, "--topic", topics.shares, "--group", topics.group]
        command = [sys.executable, "-m", "tweetcatd", "shares", "--bootstrap-servers", kafka.bootstrap, *names]
        with log.open("wb") as stream:
            self.process = subprocess.Popen([*command, "--listen", "127.0.0.1:0", *map(str, options)], stderr=stream)

    def until(self, ask, timeout=90):
        deadline = time.monotonic() + timeout
        while not (answer := ask()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.1)
        return answer

    def logged(self, words):
        lines = self.until(lambda: [line for line in self.log.read_text().splitlines() if words in line])
        return json.loads(lines[0])

    def state(self):
        with urlopen(self.logged("started")["page"] + "state.json", timeout=30) as answer:
            return json.load(answer)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def start_shares(kafka, tmp_path):
    started = []

    def start(topics, *options, kafka=kafka):
        started.append(Service(kafka, topics, tmp_path / f"shares-{len(started)}.log", *options))
        return started[-1]

    yield start
    for service in started:
        service.kill()
