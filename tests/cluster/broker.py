"""One Kafka process: broker and KRaft controller together."""

import signal
import subprocess
import time

from tests.cluster.jars import classpath

CLUSTER_ID = "dHdlZXRjYXQtdGVzdGluZw"
JAVA = ["java", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
QUICK_START = ("-Xmx512m", "-XX:TieredStopAtLevel=1")


class Broker:
    def __init__(self, folder, settings, format_options=(), tuning=QUICK_START):
        self.log = folder / "broker.log"
        self._settings = folder / "server.properties"
        self._format_options = format_options
        self._tuning = tuning
        self._data = folder / "data"
        self._process = None
        folder.mkdir()
        lines = (f"{key}={value}\n" for key, value in {**settings, "log.dirs": self._data}.items())
        self._settings.write_text("".join(lines))

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self):
        return self._process.pid

    def launch(self):
        """Start without waiting: no broker of a new cluster comes up before most of the others."""
        java = [*JAVA, *self._tuning, "-Dorg.slf4j.simpleLogger.showDateTime=true", "-cp", classpath()]
        with self.log.open("w") as log:
            output = {"stdout": log, "stderr": log, "stdin": subprocess.DEVNULL}
            if not self._data.exists():
                options = ["-t", CLUSTER_ID, "-c", self._settings, *self._format_options]
                if subprocess.run([*java, "kafka.tools.StorageTool", "format", *options], **output).returncode:
                    raise self._failure()
            self._process = subprocess.Popen([*java, "kafka.Kafka", self._settings], **output)

    def wait_until_started(self, timeout=600):
        deadline = time.monotonic() + timeout
        while "Kafka Server started" not in self.log.read_text():
            if not self.running or time.monotonic() > deadline:
                raise self._failure()
            time.sleep(0.1)

    def start(self):
        """Start again on the same ports and data. Does nothing to a running broker."""
        if not self.running:
            self.launch()
        self.wait_until_started()

    def stop(self):
        """Shut down in order, handing partitions to the other brokers."""
        self.thaw()
        self._process.terminate()
        try:
            self._process.wait(30)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self):
        if self.running:
            self._process.kill()
            self._process.wait()

    def freeze(self):
        """Keep connections open and answer nothing: an outage that ends at once on `thaw`."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def _failure(self):
        return RuntimeError(f"Kafka did not start. Its log ends:\n{self.log.read_text()[-4000:]}")
