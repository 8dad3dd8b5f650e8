"""`tweetcat.load()` and the shipped bundles, as a program sees them."""

import numpy as np
import pytest

import tweetcat
from tweetcat.bundles.storage import locate


def test_the_default_bundle_labels_election_posts():
    model = tweetcat.load()
    posts = {
        "Hay que subir el salario mínimo y blindar la sanidad pública": "policy",
        "La última encuesta deja al PP sin mayoría y obliga a pactar": "political",
        "Esta noche, debate entre los candidatos en directo": "campaign",
        "Qué golazo del Betis en el último minuto": "other",
        "https://t.co/abc 😀": None,
    }
    assert model.labels == ("campaign", "other", "personal", "policy", "political")
    assert model.predict(posts) == list(posts.values())
    assert model.predict_labels(posts) == [[label] if label else [] for label in posts.values()]
    assert model.predict_proba(posts)[-1].tolist() == [0.2] * 5


def test_topics_gives_several_labels():
    (labels,) = tweetcat.load("topics").predict_labels(
        ["El Gobierno de Rajoy subirá los impuestos para bajar el déficit"]
    )
    assert labels == ["economy", "politics"]


def test_election_fits_its_size_limit():
    assert sum(file.stat().st_size for file in locate("election").iterdir()) <= 8_000_000


def test_any_iterable_of_texts_will_do(tiny):
    model, texts = tweetcat.load(tiny), ["un debate", "una encuesta"]
    assert model.predict(np.array(texts)) == model.predict(iter(texts)) == model.predict(texts)
    assert model.predict([]) == []


@pytest.mark.parametrize(("texts", "message"), [("hola", r"\[text\]"), (["a", None], "Text 1 is a NoneType")])
def test_what_is_not_a_list_of_texts_is_named(tiny, texts, message):
    with pytest.raises(TypeError, match=message):
        tweetcat.load(tiny).predict(texts)


def test_a_mistyped_name_lists_the_shipped_bundles():
    with pytest.raises(tweetcat.BundleError, match="election, topics"):
        tweetcat.load("elections")
