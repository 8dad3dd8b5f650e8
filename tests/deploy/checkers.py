"""The programs that `.ci/install-checkers` installs, or else those on PATH."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.cluster.fixtures import missing

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def program(name):
    search = os.pathsep.join([str(ROOT / ".cache/checkers/bin"), os.environ["PATH"]])
    return shutil.which(name, path=search) or missing(f"{name} is not installed: run .ci/install-checkers")


def checked(name, *arguments):
    """The output of a program that must succeed."""
    result = subprocess.run([program(name), *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def compose_services():
    stack = checked("docker-compose", "--file", DEPLOY / "compose/compose.yaml", "config", "--format", "json")
    return json.loads(stack)["services"]
