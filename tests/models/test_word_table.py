import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn.kernel_ridge import KernelRidge

import tweetcat
from tests.tiny import written
from tweetcat.models.word_table import WordTable
from tweetcat.text.scanner import words
from tweetcat.training.table.features import Features, Mix
from tweetcat.training.table.ridge import signs
from tweetcat.training.table.spaces import learned


@pytest.mark.parametrize("form", ["one label", "several labels", "gate"])
def test_compiled_scores_equal_the_fitted_estimators(form):
    corpus, mix = written(), Mix(1, 2)
    features = Features(corpus.texts, [learned(corpus.texts[::2], seed=0, dimensions=8)])
    similarity, seen = features.similarity(np.arange(len(corpus)), mix), 500
    estimator = KernelRidge(kernel="precomputed").fit(similarity[:seen, :seen], signs(corpus.truth[:seen]))
    duals = np.pad(estimator.dual_coef_, [(0, len(corpus) - seen), (0, 0)])
    table = features.table(duals, np.zeros(5), mix, gate=1 if form == "gate" else -1)

    logits = estimator.predict(similarity[:, :seen])
    if form == "gate":
        off_topic = expit(logits[:, 4:])
        expected = (1 - off_topic) * softmax(logits[:, :4], axis=1) + off_topic * [0, 1, 0, 0]
    else:
        expected = softmax(logits, axis=1) if form == "one label" else expit(logits)
    compiled = WordTable(table, form == "several labels").score(corpus.texts).probabilities
    np.testing.assert_allclose(compiled, expected, atol=1e-3)


def test_an_unknown_word_is_scored_by_its_ngrams(tiny):
    model = tweetcat.load(tiny)
    assert model.score(["superencuestazas de", "https://t.co/a"])[2:] == (2, 1)
    assert model.predict(["superencuestazas", "superdebatazo"]) == ["political", "campaign"]


def test_a_large_batch_scores_as_its_texts_do_alone(tiny):
    model, texts = tweetcat.load(tiny), written().texts * 4
    np.testing.assert_array_equal(model.predict_proba(texts), [model.predict_proba([text])[0] for text in texts])


@given(texts=st.lists(st.text(st.characters()), max_size=4))
def test_any_texts_get_probabilities(texts):
    probabilities = ELECTION.predict_proba(texts)
    assert probabilities.shape == (len(texts), 5)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_an_explanation_puts_the_telling_word_first():
    text = "Hoy han hablado de las pensiones"
    explanation = ELECTION.explain(text)
    assert explanation[0][0] == "pensiones"
    assert {word for word, _ in explanation} <= set(words(text))


ELECTION = tweetcat.load()
