"""Settings, the mistakes that people make with them, and `replay`."""

import gzip
import json
import socket
import subprocess
import sys
import time

import pytest

from tests.cluster import free_port
from tests.daemon.running import TWEETCATD, command, tweetcatd, tweets
from tweetcat.posts.decoding import Decoder
from tweetcatd.kafka.properties import for_role

NOWHERE = ["--bootstrap-servers", "127.0.0.1:1"]


def only_line(result):
    assert result.exit_code != 0
    (line,) = result.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["-X", "acks=0"], "could be lost"),
        (["-X", "producer.topic.request.required.acks=1"], "could be lost"),
        (["-X", "consumer.enable_auto_commit=True"], "before their records are delivered"),
        (["-X", "linger.ms"], "NAME=VALUE"),
        (["--output-topic", "tweets.raw"], "a topic of its own"),
        (["--models", "a", "--bundle", "b"], "Keep one"),
        (["--bundle", "elections"], "one of: election"),
        (["--sasl-username", "ana"], "--sasl-password-file"),
        (["--client", "kafka-python", "--group-protocol", "consumer"], "--client confluent"),
    ],
)
def test_a_bad_option_gets_one_line_of_advice(options, advice):
    assert advice in only_line(command("check", *NOWHERE, *options))


def test_the_later_of_two_names_for_one_property_wins():
    properties = {"sasl.mechanism": "PLAIN", "sasl.mechanisms": "SCRAM-SHA-512"}
    assert for_role(properties, "consumer") == {"sasl.mechanism": "SCRAM-SHA-512"}


def test_a_mistyped_variable_gets_the_right_name():
    assert "Did you mean TWEETCAT_INPUT_TOPIC?" in only_line(command("check", *NOWHERE, TWEETCAT_INPUT_TOPICS="a"))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("exactly_ones = true", "Did you mean 'exactly_once'?"),
        ("sasl_password = 'hunter2'", "sasl_password_file"),
        ("group = tweetcat", "not valid TOML"),
        ("properties = [1]", "NAME=VALUE"),
        ("\ufeff[properties]\r\nenable.auto.commit = true\r\n", "is refused"),
    ],
)
def test_a_bad_file_gets_one_line_of_advice(tmp_path, text, advice):
    (tmp_path / "tweetcat.toml").write_text(text, encoding="utf-8")
    line = only_line(command("check", *NOWHERE, "--config", tmp_path / "tweetcat.toml", "-X", "linger.ms=1"))
    assert advice in line and "hunter2" not in line


@pytest.mark.parametrize("option", ["--group", "--input-topic", "--bootstrap-servers"])
def test_an_empty_name_is_refused(option):
    assert f"'{option}': it is empty" in command("check", *NOWHERE, option, "").stderr


def test_a_bad_value_is_blamed_on_the_place_where_it_was_written(tmp_path):
    (file := tmp_path / "tweetcat.toml").write_text("batch_size = 'lots'")
    assert "'batch_size' in the --config file" in command("check", *NOWHERE, "--config", file).stderr
    assert "for TWEETCAT_BATCH_SIZE" in command("check", *NOWHERE, TWEETCAT_BATCH_SIZE="lots").stderr
    assert "for '--batch-size'" in command("check", *NOWHERE, "--batch-size", "lots").stderr


def test_check_lists_the_variables_that_it_ignores():
    variables = {"TWEETCAT_GROUP_ID": "a", "TWEETCAT_SERVICE_HOST": "b", "TWEETCAT_SHARES_WINDOW": "1m"}
    output = command("check", *NOWHERE, "--models", "nothing", **variables).stdout
    assert [name for name in variables if name in output] == ["TWEETCAT_GROUP_ID"]


@pytest.mark.parametrize(
    ("options", "variables", "advice"),
    [
        (["--sasl-password-file", "hunter2"], {}, "the path of a file"),
        ([], {"TWEETCAT_TLS_KEY_PASSWORD_FILE": "hunter2"}, "the path of a file"),
        (["-X", "sasl.password", "hunter2"], {}, "NAME=VALUE"),
        ([], {"TWEETCAT_SASL_PASSWORD": "hunter2"}, "Add --sasl-username"),
    ],
)
def test_a_misplaced_password_gets_advice_and_is_not_repeated(options, variables, advice):
    result = command("check", *NOWHERE, *options, **variables)
    assert result.exit_code and advice in result.stderr and "hunter2" not in result.output


def test_a_password_file_in_utf_16_is_refused(tmp_path):
    (tmp_path / "password").write_text("hunter2", encoding="utf-16")
    assert "Not UTF-8" in command("check", *NOWHERE, "--sasl-password-file", tmp_path / "password").stderr


def test_check_passes_a_good_setup_and_leaves_no_trace(kafka, topics, tiny, library):
    options = ["--bootstrap-servers", kafka.bootstrap, *topics.options, "--bundle", tiny, "--client", library]
    result = command("check", *options, "--exactly-once")
    assert result.exit_code == 0 and f"{topics.input}: 3 partitions, readable" in result.stdout
    assert not any(kafka.end_offsets(topics.output).values()) and kafka.committed(topics.group, topics.input) == {}


def test_run_without_a_broker_says_so_in_one_line():
    result = tweetcatd("run", "--bootstrap-servers", f"127.0.0.1:{free_port()}", "--listen", "127.0.0.1:0")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and "Cannot connect" in line and "--bootstrap-servers" in line


def test_run_on_a_port_that_is_taken_says_so_in_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = tweetcatd("run", *NOWHERE, "--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and "Choose another --listen" in line


def test_a_crash_is_logged_as_json_without_the_passwords():
    crash = "Service.run = lambda self: int(' '.join(self.plan.connection.properties.values()))"
    program = f"from tweetcatd.cli import main; from tweetcatd.service import Service; {crash}; main()"
    passwords = ["-X", "sasl.password=hunter2", "-X", "ssl.key.password=hunter2-the-key"]
    result = subprocess.run([sys.executable, "-c", program, "run", *NOWHERE, *passwords], capture_output=True)
    assert result.returncode == 1 and json.loads(result.stderr)["exception"].endswith("'*** ***'")


def test_redrive_keeps_repeated_headers_and_tells_apart_letters_without_a_source(any_kafka, topics):
    hops = [("hop", b"1"), ("hop", b"2")]
    any_kafka.produce(topics.dead, ["uno", "dos"], partition=2, headers=hops)
    names = ["--input-topic", topics.input, "--dead-letter-topic", topics.dead, "--group", topics.group]
    assert command("redrive", "--bootstrap-servers", any_kafka.bootstrap, *names).exit_code == 0
    assert sorted(message.headers() for message in any_kafka.read(topics.input, 2)) == [
        [*hops, ("tweetcat.source", f"{topics.dead}/2/{offset}".encode())] for offset in (0, 1)
    ]


def test_replay_sends_json_as_it_is_and_rows_as_json_at_the_given_rate(any_kafka, topics, tmp_path):
    lines = tweets(9)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (tmp_path / "b.csv").write_text("id;Texto\r\n9;Suben las pensiones\r\n", encoding="utf-8-sig")
    (tmp_path / "c.json").write_text(json.dumps([{"id": "10", "text": "Hoy hay mitin"}], indent=2))
    started = time.monotonic()
    where = ["--bootstrap-servers", any_kafka.bootstrap, "--input-topic", topics.input]
    result = command("replay", *sorted(tmp_path.iterdir()), "--rate", 10, *where)
    assert (result.exit_code, result.stdout) == (0, f"Sent 11 messages to {topics.input}.\n")
    assert time.monotonic() - started >= 1

    sent = {int(message.key()): message.value() for message in any_kafka.read(topics.input, 11)}
    assert [sent[number].decode() for number in range(9)] == lines
    posts = Decoder().decode([sent[9], sent[10]]).posts
    assert [(post.id, post.text) for post in posts] == [("9", "Suben las pensiones"), ("10", "Hoy hay mitin")]


def test_replay_keeps_its_rate_from_one_pass_to_the_next(any_kafka, topics, tmp_path):
    (tmp_path / "one.jsonl").write_text(*tweets(1))
    where = ["--bootstrap-servers", any_kafka.bootstrap, "--input-topic", topics.input]
    with subprocess.Popen([*TWEETCATD, "replay", tmp_path / "one.jsonl", "--loop", "--rate", "10", *where]) as replay:
        try:
            messages = any_kafka.read(topics.input, 8)
        finally:
            replay.kill()
    stamps = sorted(message.timestamp()[1] for message in messages)
    assert stamps[7] - stamps[0] >= 500


def test_a_looping_replay_ends_with_its_pipe(any_kafka, topics):
    where = ["--bootstrap-servers", any_kafka.bootstrap, "--input-topic", topics.input]
    result = subprocess.run([*TWEETCATD, "replay", "-", "--loop", *where], input=b"Hoy se vota", timeout=60)
    assert result.returncode == 0 and len(any_kafka.read(topics.input, 1)) == 1
