"""Following a models folder: first the watcher alone, then inside a running daemon."""

import gc
import json
import shutil
import signal
import time

import psutil
import pytest
from prometheus_client import generate_latest

import tweetcat
from tests.daemon.running import records, tweets
from tweetcat.bundles.publishing import publish, read_published, rollback
from tweetcatd.meter import Meter
from tweetcatd.metrics import Metrics
from tweetcatd.models import Models


@pytest.fixture
def folder(tmp_path, tiny):
    publish(tiny, tmp_path / "models")
    return tmp_path / "models"


@pytest.fixture
def metrics():
    return Metrics()


def name(bundle):
    return tweetcat.load(bundle).id


def reloads(metrics, result):
    return metrics.registry.get_sample_value("tweetcat_model_reloads_total", {"result": result})


def largest_array(bundle):
    return max(bundle.glob("*.npy"), key=lambda file: file.stat().st_size)


def half_copied(bundle):
    largest_array(bundle).write_bytes(largest_array(bundle).read_bytes()[:1000])


def corrupt(bundle):
    largest_array(bundle).write_bytes(largest_array(bundle).read_bytes()[::-1])


def newer(bundle):
    (bundle / "manifest.json").write_text(json.dumps({"format": 99}))


@pytest.mark.parametrize("damage", [half_copied, corrupt, newer, shutil.rmtree])
def test_a_bad_bundle_leaves_the_old_one_serving_until_it_is_repaired(folder, metrics, tiny, other_tiny, damage):
    models = Models(folder, metrics)
    publish(other_tiny, folder)
    damage(copy := read_published(folder).history[0])
    models.refresh()
    models.refresh()
    assert (models.active.id, reloads(metrics, "failure")) == (name(tiny), 1)
    assert metrics.registry.get_sample_value("tweetcat_model_reload_failing") == 1

    restarted = Models(folder, fresh := Metrics())
    assert (restarted.active.id, reloads(fresh, "failure")) == (name(tiny), 1)

    shutil.copytree(other_tiny, copy, dirs_exist_ok=True)
    models.refresh()
    assert (models.active.id, reloads(metrics, "success")) == (name(other_tiny), 1)
    assert metrics.registry.get_sample_value("tweetcat_model_reload_failing") == 0


def test_a_start_with_no_good_bundle_fails(folder, metrics):
    corrupt(read_published(folder).history[0])
    with pytest.raises(tweetcat.BundleError, match="damaged"):
        Models(folder, metrics)


def test_a_kubernetes_symlink_swap_is_noticed(tmp_path, metrics, tiny, other_tiny):
    for version, bundle in (("..1", tiny), ("..2", other_tiny)):
        shutil.copytree(bundle, tmp_path / version)
    (tmp_path / "..data").symlink_to("..1")
    for file in tiny.iterdir():
        (tmp_path / file.name).symlink_to(f"..data/{file.name}")
    models = Models(tmp_path, metrics)
    (tmp_path / "..data_tmp").symlink_to("..2")
    (tmp_path / "..data_tmp").replace(tmp_path / "..data")
    models.refresh()
    assert models.active.id == name(other_tiny)


def test_200_swaps_leave_memory_files_and_series_flat(folder, metrics, tiny_multi):
    models, meter, process = Models(folder, metrics), Meter(metrics), psutil.Process()
    before = (folder / "published.json").read_bytes()
    publish(tiny_multi, folder, new_labels=True)
    after = (folder / "published.json").read_bytes()

    def swap(count):
        for index in [before, after] * (count // 2):
            (folder / "published.json").write_bytes(index)
            models.refresh()
            meter.serve(models.active)
        return process.memory_info().rss, process.num_fds(), generate_latest(metrics.registry).count(b"\n")

    gc.disable()  # The daemon collects rarely, so an old bundle must go without that.
    try:
        (memory, files, series), (later_memory, later_files, later_series) = swap(20), swap(200)
    finally:
        gc.enable()
    assert reloads(metrics, "success") == 219
    assert later_memory - memory < 20 << 20 and later_files <= files and later_series == series


def test_publish_shadow_and_rollback_are_followed_in_mid_stream(any_kafka, topics, start, folder, tiny, other_tiny):
    daemon = start("--models", folder)
    sent = []

    def stream(expected):
        any_kafka.produce(topics.input, tweets(10, len(sent)))
        sent.extend([name(expected)] * 10)
        daemon.wait_for("records_total", len(sent), outcome="labelled")

    publish(other_tiny, folder, shadow=True)
    daemon.wait_for("shadow_model_info", 1, model=name(other_tiny))
    stream(tiny)
    daemon.wait(lambda: daemon.metric("shadow_records_total") > 0)
    texts = [json.loads(tweet)["text"] for tweet in tweets(10)]
    (agree,) = set(map(str.__eq__, tweetcat.load(tiny).predict(texts), tweetcat.load(other_tiny).predict(texts)))
    assert daemon.metric("shadow_records_total", result="disagree" if agree else "agree") == 0

    publish(other_tiny, folder)
    daemon.wait_for("model_info", 1, model=name(other_tiny))
    assert (daemon.metric("model_info"), daemon.metric("shadow_model_info")) == (1, 0)
    stream(other_tiny)

    rollback(folder)
    daemon.wait_for("model_info", 1, model=name(tiny))
    stream(tiny)
    assert {int(each["id"]): each["model"] for each in records(any_kafka.read(topics.output, 30))} == dict(
        enumerate(sent)
    )

    # Nothing on disk changes here, so only the signal can cause a second attempt.
    (folder / "published.json").unlink()
    daemon.wait_for("model_reloads_total", 1, result="failure")
    time.sleep(0.5)
    daemon.process.send_signal(signal.SIGHUP)
    daemon.wait_for("model_reloads_total", 2, result="failure")
    assert "model reload failed" in daemon.log and daemon.ready()
