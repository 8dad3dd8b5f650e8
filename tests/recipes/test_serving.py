import json
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import tweetcat
from tests.recipes.freeze import FROZEN, RECIPES, TEXTS
from tweetcat.bundles.bundle import Bundle
from tweetcat.bundles.storage import read_manifest, write_bundle
from tweetcat.errors import BundleError
from tweetcat.shares.shelf import Shelf


def test_a_saved_bundle_scores_the_same_alone_or_in_a_batch(bundle, tmp_path):
    write_bundle(bundle, tmp_path / "saved")
    loaded = tweetcat.load(tmp_path / "saved")
    alone = np.vstack([loaded.predict_proba([text]) for text in TEXTS])
    assert_allclose(bundle.predict_proba(TEXTS * 30)[-len(TEXTS) :], alone, atol=1e-5)
    assert {file.suffix for file in (tmp_path / "saved").iterdir()} == {".npy", ".json", ".md"}


def test_links_and_emoji_alone_get_no_label(bundle):
    assert bundle.predict(["", "😀 https://t.co/x"]) == [None, None]
    assert bundle.predict([]) == []


def test_unknown_words_are_counted_for_drift(bundle):
    assert bundle.score(["el xqzw de la"])[2:] == (4, 1)
    assert 0 < bundle.manifest.reference.unknown_words < 1


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text())
@example("#solo")
@example("de \ud83d \x00 (\\1")
@example("#" + "yo" * 12_000)
@example("a http://" + "." * 25_000)
def test_any_text_gets_probabilities_and_an_explanation(bundle, text):
    probabilities = bundle.predict_proba([text])
    assert ((probabilities >= 0) & (probabilities <= 1)).all()
    assert all(weight >= 0 for _, weight in bundle.explain(text))


def damaged(part):
    if isinstance(part, bytes):
        return [b"[1]", part[:-1]]
    wrong = [part.astype(np.complex64), part[None]]
    if part.dtype == np.int32:
        wrong += [np.full_like(part, -2), np.full_like(part, 2**31 - 1)]
    elif part.dtype.kind == "f":
        wrong.append(np.full_like(part, np.nan))
    return wrong if part.size else []


@pytest.mark.parametrize("name", [*RECIPES, "coset-svm-forest"])
def test_every_damaged_part_is_refused(name, monkeypatch):
    bundle = tweetcat.load(FROZEN / name / "bundle")
    monkeypatch.setattr("tweetcat.models.published.parsing.Parser", lambda data: None)  # Slow to build so often.
    for part_name, part in bundle.parts.items():
        for wrong in damaged(part):
            with pytest.raises(BundleError):
                Bundle(bundle.manifest, {**bundle.parts, part_name: wrong})


def test_a_tree_with_a_loop_is_refused():
    bundle = tweetcat.load(FROZEN / "coset-svm-forest" / "bundle")
    children = bundle.parts["classifier_children"].copy()
    children[0] = 0
    with pytest.raises(BundleError, match="does not hold trees"):
        Bundle(bundle.manifest, {**bundle.parts, "classifier_children": children})


@pytest.mark.parametrize(
    "change",
    [
        {"width": 10**6},
        {"depth": 2},
        {"tags": ["POS=NONSENSE"]},
        {"moves": {}},
        {"lemma_rules": {"1": [["(a+)+", ""]]}},
    ],
)
def test_a_parser_that_does_not_fit_the_fixed_network_is_refused(bundles, change):
    bundle = bundles["coset-ensemble"]
    grammar = json.dumps(json.loads(bundle.parts["parser.json"]) | change).encode()
    with pytest.raises(BundleError):
        Bundle(bundle.manifest, {**bundle.parts, "parser.json": grammar})


def test_without_spacy_a_bundle_that_needs_it_is_one_that_cannot_be_opened(monkeypatch):
    folder = FROZEN / "tass-linguistic" / "bundle"
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(BundleError, match=r"Cannot open the bundle .* need spaCy"):
        tweetcat.load(folder)
    manifest = read_manifest(folder)
    assert Shelf([folder]).correction(f"{manifest.name}-{manifest.digest[:12]}") is None
