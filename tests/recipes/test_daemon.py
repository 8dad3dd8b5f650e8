import json

import pytest

import tweetcat
from tests.daemon.running import Running, records
from tests.recipes.freeze import FROZEN, RECIPES, TEXTS
from tweetcat.bundles.publishing import publish


def test_the_daemon_serves_and_hot_reloads_every_recipe(any_kafka, topics, tiny, tmp_path):
    models = tmp_path / "models"
    publish(tiny, models)
    arguments = ["--bootstrap-servers", any_kafka.bootstrap, *topics.options, "--models", models]
    with Running(arguments, tmp_path / "log") as daemon:
        daemon.wait(daemon.ready)
        for turn, recipe in enumerate(RECIPES, 1):
            bundle = tweetcat.load(FROZEN / recipe / "bundle")
            publish(FROZEN / recipe / "bundle", models, new_labels=True)
            daemon.wait_for("model_info", 1, model=bundle.id)
            any_kafka.produce(topics.input, [json.dumps({"text": text}) for text in TEXTS])
            labelled = records(any_kafka.read(topics.output, at_least=turn * len(TEXTS)))
            scores = {record["text"]: record["scores"] for record in labelled if record["model"] == bundle.id}
            for text, offline in zip(TEXTS, bundle.predict_proba(TEXTS), strict=True):
                assert list(scores[text].values()) == pytest.approx(offline, abs=0.001)
        daemon.stop()
