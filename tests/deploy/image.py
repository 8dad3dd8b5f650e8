"""The Dockerfile, carried out without a container engine.

Each stage is a folder, and bubblewrap lays it over a stand-in for the base image: this machine's system folders and
Python, with no checkout, home folder or installed package. What this cannot try is the base image itself.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tests.deploy.checkers import ROOT, program

BASE_FOLDERS = ("/usr", "/bin", "/lib", "/lib64", "/etc", sys.base_prefix)
BASE_PATH = f"{sys.base_prefix}/bin:/usr/bin:/bin"


@dataclass
class Stage:
    files: Path
    environment: dict = field(default_factory=lambda: {"PATH": BASE_PATH})
    settings: dict = field(default_factory=dict)
    """USER, WORKDIR, ENTRYPOINT and the like."""

    def continued(self, files):
        _copy(self.files, files)
        return Stage(files, dict(self.environment), dict(self.settings))

    def sandboxed(self, command, environment=None, mounts=(), *, read_only=True):
        """The command line that runs `command` in this stage. `mounts` are (source, target, read only)."""
        user = self.settings.get("USER", "0").partition(":")[0]
        line = [program("bwrap"), "--die-with-parent", "--unshare-user", "--uid", user, "--bind", self.files, "/"]
        for folder in BASE_FOLDERS:
            line += ["--ro-bind-try", folder, folder]
        line += ["--ro-bind", "/proc", "/proc", "--dev", "/dev", "--tmpfs", "/dev/shm", "--dir", "/tmp"]
        for source, target, fixed in mounts:
            line += ["--ro-bind" if fixed else "--bind", source, target]
        line += ["--remount-ro", "/"] if read_only else []
        line += ["--chdir", self.settings.get("WORKDIR", "/"), "--clearenv"]
        for name, value in (self.environment | (environment or {})).items():
            line += ["--setenv", name, value]
        return [*line, *command]

    def command(self, instruction):
        return json.loads(re.search(r"\[.*", self.settings[instruction])[0])

    def path(self, inside):
        return self.files / Path(self.settings.get("WORKDIR", "/"), inside).relative_to("/")


def build(folder):
    """The last stage."""
    context, empty, stages = folder / "context", folder / "empty", {}
    empty.mkdir()
    _copy_context(context)
    for instruction, rest in _instructions():
        words = shlex.split(rest)
        if instruction == "FROM":
            stage = stages.get(words[0], Stage(empty)).continued(folder / f"stage-{len(stages)}")
            stages[words[2] if "AS" in words else None] = stage
        elif instruction == "ENV":
            stage.environment |= dict(word.replace("$PATH", stage.environment["PATH"]).split("=", 1) for word in words)
        elif instruction == "COPY":
            *flags, source, target = words
            origin = dict(flag.split("=") for flag in flags).get("--from")
            _copy(stages[origin].path(source) if origin else context / source, stage.path(target))
        elif instruction == "RUN":
            subprocess.run(stage.sandboxed(["sh", "-c", rest], _pip_settings(), read_only=False), check=True)
        else:
            stage.settings[instruction] = rest
    return stage


def _instructions():
    lines = (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]


def _copy_context(context):
    """.dockerignore leaves out everything, then names what to let in."""
    for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if (ROOT / name).exists():
            _copy(ROOT / name, context / name)


def _copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy2(source, target)


def _pip_settings():
    """How this machine reaches its package index."""
    return {name: value for name, value in os.environ.items() if re.fullmatch(r"PIP_.*|.*_proxy", name, re.IGNORECASE)}
