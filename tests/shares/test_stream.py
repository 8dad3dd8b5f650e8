"""`tweetcatd shares` on real Kafka."""

import json
import random
import time
from dataclasses import replace

import jsonschema
from confluent_kafka import Producer

import tweetcat
from tests.cluster.fixtures import fresh_topics
from tests.shares.records import CAMPAIGN, POLICY, START, deletion, iso, record
from tests.shares.test_command import run, shares
from tweetcat.bundles.publishing import publish
from tweetcatd.kafka.connection import CLIENTS


def published(kafka, topics, *, final):
    """By key, every version of a window."""
    windows = {}
    for message in kafka.scan(topics.shares):
        if (window := json.loads(message.value()))["final"] == final:
            windows.setdefault(message.key().decode(), []).append(window)
    return windows


def test_every_awkward_post_has_its_defined_outcome(kafka, topics, start_shares, election, tiny, tmp_path):
    publish(tiny, models := tmp_path / "models")
    swapped = tweetcat.load(tiny)
    counted = [
        record(election, "twice", 1),
        record(election, "twice", 1, labelled=2),
        record(election, "edited", 3),
        record(election, "old", 4),
        record(election, "gone", 5),
        record(election, "edited", 3, CAMPAIGN, labelled=6, kind="edit", ref="edited"),
        record(election, "new", 7, CAMPAIGN, kind="edit", ref="old"),
        deletion(election, "gone", 8),
        record(election, "gone", 5, labelled=9),
        record(election, "mute", 10, "🙂"),
        record(swapped, "swapped", 11),
        record(election, "next", 61),
        record(election, "in grace", 59, labelled=70),
        record(election, "after a gap", 190),
    ]
    lines = [*counted, record(election, "late", 30, labelled=191), deletion(election, "twice", 192)]
    kafka.produce(topics.output, lines, partition=0)  # The third partition stays idle.
    undated = [record(election, "future", 10**9, labelled=193), record(election, "undated", None, labelled=193)]
    kafka.produce(topics.output, undated, partition=1, timestamp=1000 * (START + 185))
    kafka.produce(topics.output, [b"not a record", None], partition=1)

    service = start_shares(topics, "--grace", "10s", "--models", models)
    *_, still_open = service.until(lambda: published(kafka, topics, final=False).get(iso(180)))
    finals = service.until(lambda: len(found := published(kafka, topics, final=True)) == 3 and found)
    first, second, empty = (finals[iso(start)][0] for start in (0, 60, 120))
    assert (first["posts"], first["unlabelled"], first["uncorrected"]) == (5, 1, 0)
    assert (first["counts"]["policy"], first["counts"]["campaign"]) == (3, 2)
    assert (first["model"], first["models"]) == (election.id, {election.id: 4, swapped.id: 1})
    assert (second["posts"], empty["posts"], still_open["posts"]) == (1, 0, 3)
    assert [first, second, empty] == shares(counted, "--models", models)[:3]
    assert service.logged("not labelled records")["messages"] == 1
    jsonschema.validate(still_open, json.loads(run("schema", "window").stdout))

    now = time.time() - START
    woken = [record(election, "too late", 0, labelled=now), record(election, "live", now)]
    kafka.produce(topics.output, woken, partition=2)
    assert service.logged("after their window was final")["posts"] == 1
    service.until(lambda: max(published(kafka, topics, final=False)) > iso(180))
    assert published(kafka, topics, final=True)[iso(0)] == [first]
    service.process.terminate()
    assert service.process.wait(10) == 0


def test_after_kill_9_the_windows_are_those_of_an_undisturbed_run(kafka, topics, start_shares, election):
    producer, dice, sent = Producer({"bootstrap.servers": kafka.bootstrap}), random.Random(0), []

    def feed():
        """Posts on time and a second late, duplicates, and a deletion."""
        now, first = time.time() - START, len(sent)
        for key in range(first, first + 10):
            sent.append(record(election, key, now - key % 2, dice.choice([POLICY, CAMPAIGN]), labelled=now))
        sent.extend([*sent[-13:-10], deletion(election, first, now)])
        for line in sent[first:]:
            producer.produce(topics.output, line, key=json.loads(line)["id"])
        assert producer.flush(60) == 0

    def feed_until(service, ask):
        return service.until(lambda: feed() or ask())

    def finals(where):
        return {start: versions[0] for start, versions in published(kafka, where, final=True).items()}

    options = ["--window", "1s", "--grace", "4s"]
    with fresh_topics(kafka) as spare:
        calm = replace(spare, output=topics.output)
        steady, victim = start_shares(calm, *options), start_shares(topics, *options)
        feed_until(victim, lambda: sum(kafka.committed(topics.group, topics.output).values()))
        victim.kill()
        before = finals(topics)
        victim = start_shares(topics, *options, "--client", "kafka-python")
        feed_until(victim, lambda: len(finals(topics)) > len(before) + 2)
        victim.kill()
        victim = start_shares(topics, *options)

        expected = {window["window_start"]: window for window in shares(sent, "--window", "1s")[:-1]}
        steady.until(lambda: finals(calm).keys() == expected.keys())
        victim.until(lambda: finals(topics).keys() == expected.keys())
        assert finals(topics) == finals(calm) == expected
    for start, versions in published(kafka, topics, final=True).items():
        assert all(version == expected[start] for version in versions)
    assert before.keys() <= {window["window_start"] for window in victim.state()["windows"]}

    victim.kill()
    changed = start_shares(topics, "--window", "1m")
    assert changed.process.wait(60) == 1
    assert "windows of 1 s" in changed.log.read_text()


def test_a_frozen_broker_does_not_hold_up_a_stop(fragile_kafka, start_shares):
    (broker,) = fragile_kafka.brokers
    with fresh_topics(fragile_kafka) as topics:
        services = [start_shares(topics, "--client", client, kafka=fragile_kafka) for client in CLIENTS]
        for service in services:
            service.logged("started")
        broker.freeze()
        time.sleep(1)
        for service in services:
            service.process.terminate()
        deadline = time.monotonic() + 8
        try:
            assert [service.process.wait(deadline - time.monotonic()) for service in services] == [0, 0]
        finally:
            broker.thaw()
