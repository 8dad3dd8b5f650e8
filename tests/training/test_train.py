import json

import numpy as np
import pytest
from click.testing import CliRunner

import tweetcat
from tests.tiny import written, written_multi
from tweetcat import TweetcatError
from tweetcat.bundles.storage import write_bundle
from tweetcat.cli import main
from tweetcat.training import vectors
from tweetcat.training.corpus import Corpus
from tweetcat.training.folds import folds
from tweetcat.training.measures import macro_f1
from tweetcat.training.recipe import Options
from tweetcat.training.reference import with_reference
from tweetcat.training.sampling.picking import pick
from tweetcat.training.table import ridge
from tweetcat.training.train import train


def f1(bundle, corpus):
    return macro_f1(corpus.truth, bundle.decide(bundle.predict_proba(corpus.texts)))


def save(file, corpus):
    labels = [corpus.labels[column] for column in corpus.truth.argmax(axis=1)]
    rows = (json.dumps({"text": text, "label": label}) for text, label in zip(corpus.texts, labels, strict=True))
    file.write_text("\n".join(rows))
    return file


def run_train(folder, corpus, *arguments):
    file = save(folder / "rows.jsonl", corpus)
    return CliRunner().invoke(main, ["train", str(file), "--out", str(folder / "my model"), *map(str, arguments)])


def test_the_same_seed_gives_the_same_bundle(tmp_path):
    ids = []
    for seed in (1, 1, 2):
        result = run_train(tmp_path, written(0, 6), "--vectors", "none", "--languages", "ES, ca", "--seed", seed)
        assert result.exit_code == 0, result.output
        ids.append((bundle := tweetcat.load(tmp_path / "my model")).id)
    assert ids[0] == ids[1] != ids[2]
    assert (bundle.manifest.name, bundle.manifest.languages) == ("my-model", ("es", "ca"))


def test_a_vec_file_carries_a_label_to_words_that_no_row_has(tmp_path):
    kinds = {"fruit": ["pera", "uva", "kiwi", "Melón"], "metal": ["oro", "zinc", "cobre", "plomo"]}
    lines = [
        f"{word} {sign} {n / 9}"
        for sign, kind in zip((1, -1), kinds, strict=True)
        for n, word in enumerate(kinds[kind])
    ]
    (vectors := tmp_path / "words.vec").write_text("\ufeff8 2\r\n" + "\r\n".join(lines), encoding="utf-8")
    rows = [(f"{word} {n}", [kind]) for kind in kinds for word in kinds[kind][:3] for n in range(5)]
    assert run_train(tmp_path, Corpus.of(*zip(*rows, strict=True)), "--vectors", vectors).exit_code == 0
    assert tweetcat.load(tmp_path / "my model").predict(["melon", "plomo"]) == ["fruit", "metal"]


def test_cross_validated_scores_foretell_those_on_new_rows(tiny):
    bundle = tweetcat.load(tiny)
    assert bundle.manifest.scores["macro_f1"] == pytest.approx(f1(bundle, written(1, 2)), abs=0.08)


def test_random_labels_score_as_chance():
    texts = written(0, 4).texts
    labels = [[label] for label in np.random.default_rng(0).choice(["a", "b"], len(texts)).tolist()]
    assert train(Corpus.of(texts * 2, labels * 2)).manifest.scores["accuracy"] < 0.62


def test_a_corpus_fitted_in_parts_does_about_as_well(tiny, monkeypatch):
    monkeypatch.setattr(ridge, "SHARD", 200)
    assert f1(train(written(0, 2)), written(1, 2)) > f1(tweetcat.load(tiny), written(1, 2)) - 0.06


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["a", "b"] * 5, "Too few rows"), (["a"] * 30, "one label 'a'"), (["a", "b"] * 15 + ["c"], "Only one row.*'c'")],
)
def test_a_corpus_that_cannot_be_learned_from_says_why(labels, message):
    with pytest.raises(TweetcatError, match=message):
        train(Corpus.of(written().texts[: len(labels)], [[label] for label in labels]))


def test_a_label_with_two_rows_is_enough():
    labels = [["a"], ["b"]] * 12 + [["c"]] * 2
    assert train(Corpus.of(written().texts[:26], labels)).labels == ("a", "b", "c")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vectors", "nowhere"], "Cannot read word vectors"),
        (["--languages", "spanish"], "not a language code"),
        (["--languages", "spa"], "not a language code"),
        (["--from", "topics"], "has no label"),
        (["--set", "c=1"], "Leave out --set"),
    ],
)
def test_a_wrong_option_gets_one_line(tmp_path, arguments, message):
    assert message in run_train(tmp_path, written(0, 20), *arguments).stderr.splitlines()[-1]


def test_the_spanish_vectors_may_be_asked_for_by_name(tmp_path, monkeypatch):
    arguments = written(0, 20), "--vectors", "es_core_news_md"
    monkeypatch.setattr(vectors, "installed_vectors", lambda: None)
    assert "is not installed" in run_train(tmp_path, *arguments).stderr
    (file := tmp_path / "installed.vec").write_text("votos 1 0\npensiones 0 1\n")
    monkeypatch.setattr(vectors, "installed_vectors", lambda: file)
    assert run_train(tmp_path, *arguments).exit_code == 0
    assert tweetcat.load(tmp_path / "my model").manifest.training.settings["meaning"]


def test_a_bundle_with_a_shipped_name_gets_a_warning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Write ./election" in run_train(tmp_path, written(0, 20), "--vectors", "none", "--out", "election").stderr


def test_a_folder_that_macos_has_shown_may_be_replaced(tmp_path):
    (tmp_path / "my model").mkdir()
    (tmp_path / "my model" / ".DS_Store").touch()
    assert run_train(tmp_path, written(0, 20), "--vectors", "none").exit_code == 0


def test_folds_keep_copies_together_and_labels_even():
    corpus = written()
    doubled = Corpus(
        corpus.texts + [f"RT @a: {text}" for text in corpus.texts], corpus.labels, np.tile(corpus.truth, (2, 1))
    )
    splits = folds(doubled, seed=3)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(doubled)))
    assert all(not set(training % len(corpus)) & set(test % len(corpus)) for training, test in splits)
    assert np.ptp([doubled.truth[test].sum(axis=0) for _, test in splits], axis=0).max() <= 2


@pytest.mark.parametrize("source", [written, written_multi])
def test_adapting_beats_the_old_bundle_and_the_new_rows_alone(source):
    old, rows, test = train(source(0, 4)), source(1, 4), source(2, 4)
    adapted = train(rows, options=Options(start=old))
    assert f1(adapted, test) > max(f1(old, test), f1(train(rows), test))
    assert adapted.manifest.training.started_from == old.id


def test_a_shipped_bundle_learns_a_new_hashtag_from_rows_with_one_label():
    old = tweetcat.load()
    rows = Corpus.of([f"#Zorblax {n} {n * 7}" for n in range(30)], [["Campaign"]] * 30)
    adapted = train(rows, options=Options(start=old))
    assert old.predict(["#Zorblax"]) != adapted.predict(["#Zorblax"]) == ["campaign"]
    assert adapted.predict(["Hay que subir las pensiones y el salario mínimo"]) == ["policy"]
    assert (adapted.labels, adapted.manifest.languages) == (old.labels, old.manifest.languages)


def test_a_random_sheet_gives_the_reference_of_a_bundle_trained_on_hard_posts(tmp_path):
    old, pool, sample = train(written(0, 4)), written(1, 4), written(2, 4)
    write_bundle(old, tmp_path / "old")
    picked, options = pool.select(pick(pool.texts, old, 60)), ["--vectors", "none", "--from", tmp_path / "old"]
    assert "--reference" in run_train(tmp_path, picked, *options).stderr
    skewed = tweetcat.load(tmp_path / "my model")
    result = run_train(tmp_path, picked, *options, "--reference", save(tmp_path / "test.jsonl", sample))
    assert result.exit_code == 0 and "--reference" not in result.stderr
    bundle = tweetcat.load(tmp_path / "my model")

    scores = bundle.predict_proba(written(3, 4).texts)
    assert (scores == skewed.predict_proba(written(3, 4).texts)).all()
    gaps = [abs(scores.max(axis=1).mean() - each.manifest.reference.confidence) for each in (bundle, skewed)]
    assert gaps[0] < 0.07 < gaps[1]
    assert np.allclose(bundle.held_out.probabilities, bundle.predict_proba(sample.texts))
    assert (bundle.held_out.truth == sample.truth).all()
    assert (bundle.held_out.fingerprints == skewed.held_out.fingerprints).all()  # So the sheet is still a fair test.
    assert f"| reference | {len(sample)} rows of test.jsonl |" in (tmp_path / "my model" / "README.md").read_text()


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        (written(0, 2), "not trained on, and election-written.tsv has 0"),
        (written(1, 2).select(range(49)), "needs 50"),
        (written_multi(1, 2), "have several"),
        (Corpus.of(["Hola"], [["sport"]]), "has no label 'sport'"),
    ],
)
def test_an_unfit_reference_is_refused(tiny, sample, message):
    with pytest.raises(TweetcatError, match=message):
        with_reference(tweetcat.load(tiny), sample)
