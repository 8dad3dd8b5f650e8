"""Kafka's jars, fetched once by Maven."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

POM = Path(__file__).with_name("pom.xml")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tweetcat-tests"


class KafkaUnavailable(Exception):
    """This machine cannot run Apache Kafka."""


def classpath():
    require("java")
    folder = CACHE / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        fetch(folder)
    return str(folder / "*")


def require(program):
    if not shutil.which(program):
        raise KafkaUnavailable(f"Apache Kafka needs Java 17 or later and Maven, and `{program}` is not on PATH")


def fetch(folder):
    require("mvn")
    print(f"Fetching Apache Kafka into {folder}", file=sys.stderr)
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        jars = Path(scratch) / "jars"
        command = ["mvn", "-q", "-B", "-f", POM, "dependency:copy-dependencies", f"-DoutputDirectory={jars}"]
        maven = subprocess.run(command, capture_output=True, text=True)
        if maven.returncode:
            raise KafkaUnavailable(f"Maven could not fetch Apache Kafka:\n{maven.stdout[-2000:]}")
        with suppress(OSError):  # another run got there first
            jars.rename(folder)
