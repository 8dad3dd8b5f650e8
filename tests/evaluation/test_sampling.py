import csv
import io
import json
import tracemalloc

import numpy as np
import pytest

import tweetcat
from tests.tiny import written
from tweetcat.posts.files import Batch
from tweetcat.posts.post import Post
from tweetcat.training.corpora import read_corpus
from tweetcat.training.sampling.picking import pick
from tweetcat.training.sampling.pool import draw_pool

SEEN, UNSEEN = written(0, 2).texts, written(1, 2).texts


@pytest.fixture(scope="module")
def bundle(tiny):
    return tweetcat.load(tiny)


@pytest.fixture
def sample(run, tiny, tmp_path):
    def rows(posts, *options):
        lines = "".join(json.dumps({"text": post} if isinstance(post, str) else post) + "\n" for post in posts)
        (file := tmp_path / "posts.jsonl").write_text(lines)
        printed = run("sample", file, "--bundle", tiny, *options).stdout_bytes
        return list(csv.DictReader(io.StringIO(printed.decode("utf-8-sig"), newline="")))

    return rows


def texts_of(rows):
    return [row["text"] for row in rows]


def numbered(count):
    for start in range(0, count, 500):
        posts = [Post(str(number), f"votos en la mesa {number}") for number in range(start, start + 500)]
        yield Batch(posts, ["source"] * len(posts), 0, [])


def test_picks_are_doubtful_and_of_every_label(bundle, sample):
    rows = sample(UNSEEN, "-n", 40)
    confidence = bundle.predict_proba(texts_of(rows)).max(axis=1)
    assert len(rows) == 40
    assert confidence.mean() < np.percentile(bundle.predict_proba(UNSEEN).max(axis=1), 25)
    assert [row["suggested"] for row in rows] == bundle.predict(texts_of(rows))
    assert {row["suggested"] for row in rows} == set(bundle.labels)


def test_multi_label_picks_have_a_score_near_the_threshold(tiny_multi):
    bundle = tweetcat.load(tiny_multi)
    gaps = np.abs(bundle.predict_proba(UNSEEN) - bundle.manifest.threshold).min(axis=1)
    assert gaps[pick(UNSEEN, bundle, 30)].mean() < np.percentile(gaps, 25)


@pytest.mark.parametrize("options", [(), ("--random",)])
def test_copies_and_near_copies_take_one_row(sample, options):
    text = "El recuento del voto exterior deja el último escaño de Teruel pendiente de un recurso"
    copies = [text, f"RT @ana: {text}", f"Increíble: {text}", text.replace("último", "tercer") + " vía @diario"]
    assert len(sample([*copies, "Mañana lloverá en Soria"], *options)) == 2


def test_only_posts_worth_a_label_are_offered(sample):
    posts = [
        *SEEN[:20],
        "https://t.co/x 😂",
        {"text": "The polls close at ten", "lang": "en"},
        {"id": "7", "text": "Esto lo voy a borrar"},
        {"delete": {"status": {"id_str": "7"}}},
        "Mañana lloverá en Soria",
    ]
    assert texts_of(sample(posts)) == ["Mañana lloverá en Soria"]


def test_nothing_to_pick_is_an_error(run, save, tiny):
    assert "Nothing to pick" in run("sample", save([(SEEN[0], "")]), "--bundle", tiny, exit_code=1).stderr


def test_a_random_sheet_is_not_steered_by_the_bundle(bundle, sample):
    rows = sample(UNSEEN, "--random", "-n", 150)
    picked, everything = (bundle.predict_proba(texts).max(axis=1).mean() for texts in (texts_of(rows), UNSEEN))
    assert picked == pytest.approx(everything, abs=0.04)
    assert {row["suggested"] for row in rows} == {""}
    assert rows == sample(UNSEEN, "--random", "-n", 150) != sample(UNSEEN, "--random", "-n", 150, "--seed", 1)


def test_an_excluded_sheet_is_not_picked_again(sample, tmp_path):
    first = tmp_path / "first.csv"
    sample(UNSEEN, "-n", 30, "--out", first)
    earlier = texts_of(sample(UNSEEN, "-n", 30))
    later = texts_of(sample(UNSEEN + [f"Ojo: {text}" for text in earlier], "-n", 1000, "--exclude", first))
    assert len(later) > 200
    assert not [text for text in later if text.removeprefix("Ojo: ") in earlier]


def test_an_excluded_sheet_that_excel_saved_gets_advice_that_works(run, save, tmp_path):
    (earlier := tmp_path / "earlier.csv").write_text("label;text\nother;Buenos días\n", encoding="cp1252")
    said = run("sample", save([("Hola", "")]), "--exclude", earlier, exit_code=1).stderr
    assert "Save it as CSV UTF-8" in said and "--encoding" not in said


def test_train_reads_back_just_the_filled_rows_with_their_texts_intact(sample, save):
    texts = ['=HYPERLINK("x") vota', "@ana gracias; de verdad", "-5 escaños\npara el centro", "Mañana lloverá"]
    rows = sample(texts)
    assert all(row["label"] == "" and row["text"][0] not in "=@-" for row in rows)
    filled = [(row | {"label": "" if row["text"] == texts[-1] else "other"}).values() for row in rows]
    corpus, _ = read_corpus([save(filled, header=rows[0])])
    assert (sorted(corpus.texts), corpus.labels) == (sorted(texts[:-1]), ("other",))


def test_a_sheet_is_never_overwritten(run, save, tiny):
    sheet = save([("Mitin en Lugo", "campaign")])
    assert "exists" in run("sample", sheet, "--bundle", tiny, "--out", sheet, exit_code=2).stderr


def test_the_pool_draws_evenly_from_a_long_stream_in_flat_memory(bundle):
    peaks = []
    for count in (2000, 20_000):
        tracemalloc.start()
        pool = draw_pool(numbered(count), bundle, size=200)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
    assert len(pool) == 200
    assert np.bincount([int(post.id) // 5000 for post in pool]).min() > 30
