"""What goes in and what comes out, through a real daemon."""

import json
import sys
import time

import pytest

import tweetcat
from tests.daemon.running import Running, records, tweets
from tweetcat.posts.decoding import Decoder
from tweetcat.posts.files import read_messages, read_posts
from tweetcatd.batch import Labeller, Route
from tweetcatd.kafka.interface import NOW, Messages
from tweetcatd.meter import Meter
from tweetcatd.metrics import Metrics

DELETION = json.dumps({"delete": {"status": {"id": 7, "id_str": "7", "user_id_str": "1"}}})
NOTICE = json.dumps({"limit": {"track": 12}})
PAGE = json.dumps({"data": [{"id": "p1", "text": "Suben las pensiones"}, {"id": "p2", "text": "Hoy hay mitin"}]})


def test_every_message_has_a_counted_outcome(any_kafka, topics, start, tiny, library):
    stamp = int(time.time() * 1000) - 60_000
    english = json.dumps({"id": "en", "text": "good morning", "lang": "en"})
    messages = [*tweets(20), None, NOTICE, PAGE, b"\xff{not json", english, DELETION]
    any_kafka.produce(topics.input, messages, partition=0, key=b"k", timestamp=stamp, headers=[("trace", b"t")])
    daemon = start("--client", library)
    expected = {"labelled": 22, "unlabelled": 1, "deleted": 1, "skipped": 2, "dead_letter": 1}
    for outcome, count in expected.items():
        daemon.wait_for("records_total", count, outcome=outcome)

    output = any_kafka.read(topics.output, 24)
    by_source = {(record["source"], record["id"]): record for record in records(output)}
    places = [*((number, number) for number in range(20)), (22, "p1"), (22, "p2"), (24, "en"), (25, 7)]
    assert by_source.keys() == {(f"{topics.input}/0/{offset}", str(key)) for offset, key in places}
    assert [message.key().decode() for message in output] == [record["id"] for record in records(output)]
    assert {message.timestamp()[1] for message in output} == {stamp}
    model, labelled = tweetcat.load(tiny), [record for record in by_source.values() if record["label"]]
    assert [record["label"] for record in labelled] == model.predict([record["text"] for record in labelled])
    assert {record["model"] for record in labelled} == {model.id}

    (letter,) = any_kafka.read(topics.dead, 1)
    headers = dict(letter.headers())
    assert (letter.key(), letter.value(), headers["trace"]) == (b"k", b"\xff{not json", b"t")
    assert headers["tweetcat.error.source"].decode() == f"{topics.input}/0/23" and headers["tweetcat.error.reason"]

    assert daemon.metric("labels_total") == daemon.metric("confidence_count") == 22
    assert daemon.metric("confidence_sum") == pytest.approx(sum(each["confidence"] for each in labelled), abs=0.01)
    assert 0 < daemon.metric("unknown_words_total") < daemon.metric("words_total")
    assert daemon.metric("end_to_end_latency_seconds_bucket", le="60.0") == 0
    assert daemon.metric("end_to_end_latency_seconds_bucket", le="300.0") == 24
    daemon.stop()
    assert any_kafka.committed(topics.group, topics.input) == {0: 26}
    assert all("event" in json.loads(line) for line in daemon.log.splitlines())


def test_fields_are_chosen_by_option_variable_and_file(any_kafka, topics, start, tmp_path):
    post = {"meta": {"key": "a1"}, "body": {"es": "Suben las pensiones"}, "user": {"name": "ana"}}
    any_kafka.produce(topics.input, [json.dumps(post)])
    (tmp_path / "tweetcat.toml").write_text('keep = ["user.name"]\nno_text = true\nid_field = "wrong"\n')
    injected = {"TWEETCAT_PORT": "tcp://10.0.0.1:9464", "TWEETCAT_SERVICE_HOST": "10.0.0.1", "TWEETCAT_DATA": "data"}
    start("--text-field", "body.es", "--config", tmp_path / "tweetcat.toml", TWEETCAT_ID_FIELD="meta.key", **injected)
    (record,) = records(any_kafka.read(topics.output, 1))
    assert (record["id"], record["text"], record["extra"]) == ("a1", None, {"user.name": "ana"})
    assert record["label"]


def test_an_idle_daemon_shows_its_counters_at_zero_and_the_lag_of_its_partitions(kafka, topics, start, tiny):
    daemon = start()
    daemon.wait(lambda: sum(sample.name == "tweetcat_consumer_lag_records" for sample in daemon.samples()) == 3)
    counters = {(sample.name, *sample.labels.values()): sample.value for sample in daemon.samples()}
    assert counters["tweetcat_records_total", "dead_letter"] == counters["tweetcat_model_reloads_total", "failure"] == 0
    assert all(counters["tweetcat_labels_total", label] == 0 for label in tweetcat.load(tiny).labels)
    assert counters["tweetcat_model_info", tweetcat.load(tiny).id] == 1
    assert [daemon.get(path)[0] for path in ("/healthz", "/readyz", "/")] == [200, 200, 404]


def test_a_stuck_loop_fails_the_health_probe(any_kafka, topics, tiny, tmp_path):
    stuck = """
import time, tweetcatd.batch, tweetcatd.cli, tweetcatd.service
tweetcatd.service._STUCK_SECONDS = 1
tweetcatd.batch.Labeller.label = lambda *_: time.sleep(600)
tweetcatd.cli.main()
"""
    any_kafka.produce(topics.input, tweets(1))
    options = ["--bootstrap-servers", any_kafka.bootstrap, *topics.options, "--bundle", tiny]
    with Running(options, tmp_path / "log", program=[sys.executable, "-c", stuck]) as daemon:
        daemon.wait(lambda: daemon.get("/healthz")[0] == 503)
        assert "has not turned" in daemon.get("/healthz")[1]


def test_real_payloads_of_every_format_give_no_dead_letter(any_kafka, topics, start, data):
    files = sorted((data / "payloads").iterdir())
    posts = [post for batch in read_posts(files) for post in batch.posts]
    any_kafka.produce(topics.input, [payload for batch in read_messages(files) for payload in batch.payloads])
    daemon = start()
    found = records(any_kafka.read(topics.output, len(posts)))
    assert sorted((each["id"], each["text"] or "") for each in found) == sorted((p.id, p.text or "") for p in posts)
    assert daemon.metric("records_total", outcome="dead_letter") == 0


def test_a_message_without_a_timestamp_takes_the_time_of_sending_and_has_no_latency(tiny):
    values = [tweet.encode() for tweet in tweets(2)]
    messages = Messages(values, [None] * 2, [0] * 2, [0, 1], [-1, 1000], [None] * 2)
    batch = Labeller(Route("in", "out", "dead", "group"), Decoder()).label(tweetcat.load(tiny), messages)
    Meter(metrics := Metrics()).count(batch, [])
    assert batch.timestamps == [NOW, 1000]
    assert metrics.registry.get_sample_value("tweetcat_end_to_end_latency_seconds_count") == 1
