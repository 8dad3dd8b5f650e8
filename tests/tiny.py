"""Small bundles for tests, trained on the project's model-written posts."""

from pathlib import Path

import pytest

from tweetcat.bundles.storage import write_bundle
from tweetcat.training.corpus import Corpus
from tweetcat.training.train import train

WRITTEN = Path(__file__).parent.parent / "corpora" / "election-written.tsv"


def written(start=0, step=1):
    """Every `step`th row of the model-written corpus, which has the five election labels."""
    rows = [line.split("\t") for line in WRITTEN.read_text(encoding="utf-8").splitlines()[1:]][start::step]
    return Corpus.of([text for _, text in rows], [[label] for label, _ in rows], [WRITTEN.name])


def written_multi(start=0, step=1):
    """The same rows, with the second label `question` on every third, to which a question is added."""
    corpus = written(start, step)
    labels = [[corpus.labels[column]] for column in corpus.truth.argmax(axis=1)]
    texts = corpus.texts
    for row in range(0, len(texts), 3):
        texts[row] += " ¿qué opináis?"
        labels[row].append("question")
    return Corpus.of(texts, labels)


def saved(factory, name, corpus):
    folder = factory.mktemp("bundles") / name
    write_bundle(train(corpus, name=name, languages=["es"]), folder)
    return folder


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return saved(tmp_path_factory, "tiny", written(0, 2))


@pytest.fixture(scope="session")
def other_tiny(tmp_path_factory):
    return saved(tmp_path_factory, "other", written(1, 2))


@pytest.fixture(scope="session")
def tiny_multi(tmp_path_factory):
    return saved(tmp_path_factory, "multi", written_multi(0, 2))
