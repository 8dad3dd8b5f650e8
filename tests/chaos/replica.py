"""One daemon process, seen from outside."""

import os
import signal
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from tests.cluster import free_port

PATIENCE = 180
_direct = build_opener(ProxyHandler({}))


class Misbehaviour(AssertionError):
    """The daemon did what it must not, or failed to do what it must."""


def wait_for(what, condition, timeout=PATIENCE):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise Misbehaviour(f"waited {timeout} s for {what}")
        time.sleep(0.2)
    return result


def fetch(url):
    with _direct.open(url, timeout=10) as response:
        return response.read().decode()


class Replica:
    def __init__(self, options, log, module="tweetcatd"):
        self.log = log
        self.address = f"127.0.0.1:{free_port()}"
        command = [sys.executable, "-m", module, "run", "--listen", self.address, *map(str, options)]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TWEETCAT_")}
        with log.open("w") as output:
            self._process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
        self.pid = self._process.pid

    def samples(self):
        """Every series that it exports; none until it listens."""
        self.check_alive()
        try:
            page = fetch(f"http://{self.address}/metrics")
        except OSError:
            return []
        return [sample for family in text_string_to_metric_families(page) for sample in family.samples]

    def metric(self, name, **labels):
        matching = (s for s in self.samples() if s.name == f"tweetcat_{name}" and labels.items() <= s.labels.items())
        return sum(sample.value for sample in matching)

    def is_working(self):
        return self.metric("assigned_partitions") and self.metric("records_total")

    def check_alive(self):
        if self._process.poll() is not None:
            raise self._misbehaviour("exited by itself")

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def stop(self):
        wait_for(f"{self.log.stem} to listen", self.samples)
        self._process.terminate()
        wait_for(f"{self.log.stem} to obey SIGTERM", lambda: self._process.poll() is not None, timeout=60)
        if self._process.returncode:
            raise self._misbehaviour("failed on SIGTERM")

    def kill(self):
        self._process.kill()
        self._process.wait()

    def _misbehaviour(self, what):
        ending = self.log.read_text()[-3000:]
        return Misbehaviour(f"{self.log.stem} {what}, with status {self._process.returncode}. Its log ends:\n{ending}")
