import json
import os
import pty
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import psutil

from tests.chaos.replica import fetch

DEMO = [sys.executable, "-m", "tweetcatd", "demo"]


def test_in_a_pipe_it_labels_swaps_a_model_and_ends_whatever_ports_and_settings_it_finds(election):
    with ExitStack() as taken:
        for port in (9464, 9465):
            with suppress(OSError):
                taken.enter_context(socket.create_server(("127.0.0.1", port)))
        environment = os.environ | {"TWEETCAT_INPUT_TOPIC": "another"}
        ended = subprocess.run([*DEMO, "--seconds", "2"], env=environment, capture_output=True, text=True, timeout=200)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert f"Published {election.id}: swapped in mid-stream" in ended.stdout
    assert re.search(r"throughput [\d,]+/s.*latency p50 \d+ ms", ended.stdout)


def test_on_a_terminal_it_opens_the_page_and_stays_until_ctrl_c(election, tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    ours, theirs = pty.openpty()
    environment = os.environ | {"BROWSER": str(browser), "DISPLAY": "none", "TERM": "xterm"}
    demo = subprocess.Popen(DEMO, stdout=theirs, stderr=theirs, env=environment, start_new_session=True)
    os.close(theirs)
    try:
        screen = b""
        while not re.search(rb"swapped in mid-stream.*latency p50", screen, re.S):
            screen += os.read(ours, 65_536)
        assert b"Ctrl-C" in screen
        state = (tmp_path / "opened").read_text().strip() + "state.json"
        deadline = time.monotonic() + 60
        while len(json.loads(fetch(state))["windows"]) <= 30:  # The page may still be reading the backlog.
            assert time.monotonic() < deadline
            screen += os.read(ours, 65_536)
        children = psutil.Process(demo.pid).children()
        os.killpg(demo.pid, signal.SIGINT)
        with suppress(OSError):
            while piece := os.read(ours, 65_536):
                screen += piece
        assert demo.wait(30) == 0, screen[-500:]
        assert children and not any(child.is_running() for child in children)
    finally:
        demo.terminate()
        os.close(ours)
