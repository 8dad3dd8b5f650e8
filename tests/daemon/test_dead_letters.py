"""Records and dead letters that the broker refuses, and the way back from the dead-letter topic."""

import json
import time

import pytest

from tests.daemon.running import command, configure, records, tweets


@pytest.mark.parametrize("guarantee", [[], ["--exactly-once"]], ids=["at-least-once", "exactly-once"])
def test_only_what_the_broker_refuses_for_good_becomes_a_dead_letter(kafka, topics, start, library, guarantee):
    configure(kafka, topics.input, {"message.timestamp.after.max.ms": str(10**10)})
    configure(kafka, topics.output, {"max.message.bytes": "4000"})
    configure(kafka, topics.dead, {"max.message.bytes": "8000", "cleanup.policy": "compact"})
    long, now = json.dumps({"id": "long", "text": "voto " * 1000}), int(time.time() * 1000)
    kafka.produce(topics.input, [long, b"\xff" * 20_000, *tweets(20)], partition=0, timestamp=now)
    kafka.produce(topics.input, tweets(1, 20), partition=0, timestamp=now + 86_400_000)
    daemon = start("--client", library, *guarantee)
    daemon.wait_for("records_total", 2, outcome="dead_letter")
    daemon.wait_for("records_total", 21, outcome="labelled")
    assert daemon.metric("labels_total") == 21

    output = kafka.read(topics.output, 21)
    stamps = {int(message.key()): message.timestamp()[1] for message in output}
    assert len(output) == 21 or not guarantee
    assert now < stamps.pop(20) < now + 600_000 and stamps == dict.fromkeys(range(20), now)
    letters = {
        dict(letter.headers())["tweetcat.error.source"].decode(): letter for letter in kafka.read(topics.dead, 2)
    }
    refused, shortened = (letters[f"{topics.input}/0/{offset}"] for offset in (0, 1))
    assert (refused.value().decode(), dict(refused.headers())["tweetcat.error.reason"]) == (long, b"refused")
    assert (
        shortened.value() == b"\xff" * 5000 and dict(shortened.headers())["tweetcat.error.original_bytes"] == b"20000"
    )


def test_redrive_sends_each_letter_back_once_under_its_first_source(kafka, topics, start, library):
    def redrive(*options):
        names = ["--input-topic", topics.input, "--dead-letter-topic", topics.dead, "--group", topics.group]
        result = command("redrive", "--bootstrap-servers", kafka.bootstrap, "--client", library, *names, *options)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    kafka.produce(topics.input, [json.dumps({"id": "1", "cuerpo": {"es": "Suben las pensiones"}}), "{"], partition=1)
    unmended = start("--exactly-once")
    kafka.read(topics.dead, 2)
    unmended.stop()

    start("--text-field", "cuerpo.es", "--client", library)
    assert "Sent 2 " in redrive()
    (record,) = records(kafka.read(topics.output, 1))
    assert (record["id"], record["source"]) == ("1", f"{topics.input}/1/0")
    sources = [dict(letter.headers())["tweetcat.error.source"].decode() for letter in kafka.read(topics.dead, 3)]
    assert sources.count(f"{topics.input}/1/1") == 2

    assert "Sent 0 " in redrive()
    assert "Sent 1 " in redrive("--again")
