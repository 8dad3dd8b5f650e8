import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.recipes.freeze import tiny_bundle
from tests.tiny import written, written_multi
from tweetcat.errors import TweetcatError
from tweetcat.training.corpus import Corpus
from tweetcat.training.published import inputs
from tweetcat.training.recipe import Options
from tweetcat.training.train import train

WITHOUT_SPACY = {"coset-svm": {}, "coset-ensemble": {"lemmas": "false"}, "tass-linguistic": {"features": "word"}}


def plain(recipe, corpus, **settings):
    return train(corpus, recipe, Options(settings=WITHOUT_SPACY[recipe] | settings))


def accuracy(bundle, corpus):
    return np.mean(np.array(bundle.predict(corpus.texts)) == np.array(corpus.labels)[corpus.truth.argmax(axis=1)])


def test_it_learns_without_spacy_and_its_held_out_score_foretells_new_posts(recipe, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    bundle = plain(recipe, written(0, 2))
    on_new_posts = accuracy(bundle, written(1, 2))
    assert on_new_posts > 0.35
    assert bundle.manifest.scores["accuracy"] < on_new_posts + 0.05


def test_shuffled_labels_are_held_out_at_chance(recipe):
    corpus = written(step=2)
    shuffled = replace(corpus, truth=np.random.default_rng(0).permutation(corpus.truth))
    assert plain(recipe, shuffled).manifest.scores["macro_f1"] < 0.27


def test_the_same_seed_gives_the_same_bundle(recipe, bundle, resources):
    assert tiny_bundle(recipe, resources).id == bundle.id


def test_two_labels_are_enough_and_the_deciding_word_explains(recipe):
    texts = [f"{topic} número {number}" for topic in ("gran gol", "mal pacto") for number in range(15)]
    bundle = plain(recipe, Corpus.of(texts, [["sport"]] * 15 + [["politics"]] * 15))
    assert bundle.predict(["un gol", "un pacto"]) == ["sport", "politics"]
    assert bundle.explain("Número 3: ¡qué GOL!")[0][0] == "gol"


@pytest.mark.parametrize("classifier", ["random-forest", "extra-trees"])
def test_forests_are_options_of_coset_svm(classifier, monkeypatch):
    monkeypatch.setattr("tweetcat.training.published.searches.TREES", 20)
    bundle = plain("coset-svm", written(0, 2), classifier=classifier)
    assert "classifier_roots" in bundle.parts
    assert accuracy(bundle, written(1, 2)) > 0.35


def test_the_ensemble_reports_each_member(bundles):
    settings = bundles["coset-ensemble"].manifest.training.settings
    assert list(settings["members' macro-F1"]) == ["logistic", "svm", "multinomial", "gaussian", "neighbour"]


def test_tass_linguistic_gives_several_labels_or_else_other():
    topics = {"gol": ["sport"], "pacto": ["politics"], "gol y pacto": ["politics", "sport"], "buenos días": ["other"]}
    texts = [f"{text} {number}" for text in topics for number in range(20)]
    bundle = plain("tass-linguistic", Corpus.of(texts, [labels for labels in topics.values() for _ in range(20)]))
    assert bundle.predict_labels(["pacto y gol", "nada conocido"]) == [["politics", "sport"], ["other"]]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("coset-svm", {"kernel": "rbf"}, "no setting 'kernel'.*classifier, features"),
        ("coset-svm", {"classifier": "tree"}, "takes svm, random-forest or extra-trees"),
        ("coset-svm", {"features": "words,tags"}, "takes some of characters"),
        ("coset-svm", {"features": "vectors"}, "Pass --vectors"),
        ("coset-ensemble", {"lemmas": "maybe"}, "takes true or false"),
        ("coset-ensemble", {"lemmas": "true"}, "--vectors, or --set lemmas=false"),
        ("coset-ensemble", {"least-variance": "0.2499"}, "No word varies enough"),
        ("tass-linguistic", {"features": "lemma/subject/word"}, "not a feature set"),
        ("tass-linguistic", {"features": "tag"}, "--set treebank="),
        ("tass-linguistic", {"features": "category"}, "--set lexicon="),
        ("tass-linguistic", {"lexicon": "a.dic"}, "no feature set uses it"),
    ],
)
def test_a_wrong_setting_says_what_to_do(name, settings, message):
    with pytest.raises(TweetcatError, match=message):
        plain(name, written(step=10), **settings)


@pytest.mark.parametrize("name", ["coset-svm", "coset-ensemble"])
def test_coset_recipes_refuse_several_labels_a_row_and_too_many_rows(name, monkeypatch):
    with pytest.raises(TweetcatError, match="Use tass-linguistic"):
        plain(name, written_multi(step=10))
    monkeypatch.setattr(inputs, "MOST_ROWS", 50)
    with pytest.raises(TweetcatError, match="50 rows at most"):
        plain(name, written(step=10))


def test_a_missing_spacy_is_named(recipe, resources, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    monkeypatch.setitem(sys.modules, "spacy.strings", None)
    with pytest.raises(TweetcatError, match=r"spaCy.*tweetcat\[recipes\]"):
        tiny_bundle(recipe, resources, seed=1)
