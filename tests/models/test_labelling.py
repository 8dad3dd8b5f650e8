import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tweetcat
from tests.tiny import written
from tweetcat.labelling import label_payloads, label_posts, model_text
from tweetcat.posts.decoding import Decoder
from tweetcat.posts.post import Post
from tweetcat.records import Record
from tweetcat.training.corpus import Corpus
from tweetcat.training.train import train


def label(bundle, *posts, **options):
    labelled = label_posts(bundle, posts, [f"file:{line}" for line in range(len(posts))], **options)
    return labelled, [json.loads(record) for record in labelled.encode()]


@pytest.fixture(scope="module")
def model(tiny):
    return tweetcat.load(tiny)


def test_a_record_holds_the_scores_of_the_post_with_its_quote(model):
    _, (record,) = label(model, Post(text="Mirad esto", quoted_text="Nueva encuesta"))
    (expected,) = model.predict_proba(["Mirad esto Nueva encuesta"])
    assert record["scores"] == pytest.approx(dict(zip(model.labels, expected, strict=True)), abs=5e-5)
    assert record["confidence"] == record["scores"][record["label"]] == max(record["scores"].values())
    assert (record["id"], record["model"], record["labels"]) == ("file:0", model.id, [record["label"]])
    assert len(record) == 16


@pytest.mark.parametrize("tag", [None, "", "es", "ES", "es-MX", "es_419", "und", "qme", "qht", "zxx", "art"])
def test_a_tag_that_names_no_other_language_is_eligible(model, tag):
    assert label(model, Post(text="debate", lang=tag))[1][0]["label"] == "campaign"


def test_posts_that_cannot_be_judged_say_why_and_are_counted(model):
    posts = [Post(text="debate", lang="en-GB"), Post(text="😀"), Post("7", "x", kind="delete"), Post(text="un debate")]
    labelled, records = label(model, *posts)
    assert [record["reason"] for record in records] == ["language", "no_text", None, None]
    assert {(r["label"], *r["labels"], r["scores"], r["confidence"]) for r in records[:3]} == {(None, None, None)}
    assert records[2]["text"] is None
    assert (labelled.labelled, labelled.unlabelled, labelled.deleted, labelled.words) == (1, 2, 1, 2)
    assert labelled.label_counts.tolist() == [1, 0, 0, 0, 0]


def test_no_text_leaves_no_text(model):
    _, (record,) = label(model, Post(text="debate", quoted_text="mitin"), text=False)
    assert (record["text"], record["quoted_text"], record["label"]) == (None, None, "campaign")


def test_a_multi_label_record_lists_all_that_apply(tiny_multi):
    model, texts = tweetcat.load(tiny_multi), [f"{text} ¿qué opináis?" for text in written(1, 9).texts]
    _, records = label(model, *(Post(text=text) for text in texts))
    assert [record["labels"] for record in records] == model.predict_labels(texts)
    assert any(len(record["labels"]) > 1 for record in records)


def test_any_label_names_make_valid_json():
    names = ['a "b" \\', "ñ\n€"]
    model = train(Corpus.of(written(0, 20).texts[:30], [[name] for name in names] * 15))
    assert list(label(model, Post(text="hola"))[1][0]["scores"]) == names


def test_an_empty_batch_has_no_records(model):
    assert label(model)[0].lines() == b""


AWKWARD = st.lists(st.sampled_from(['"', "\\", "\n", "\0", "}", "null", " ", "ñ", "😀", "debate", "encuesta"])).map(
    "".join
)
POSTS = st.builds(
    Post,
    id=st.none() | AWKWARD.filter(bool),
    text=st.none() | AWKWARD,
    quoted_text=st.none() | AWKWARD,
    lang=st.sampled_from([None, "es", "en"]),
    extra=st.just(msgspec.UNSET) | st.dictionaries(AWKWARD, AWKWARD, max_size=2),
)


@given(st.lists(st.tuples(POSTS, AWKWARD)))
def test_no_text_disturbs_the_splicing_of_its_record_or_the_next(model, pairs):
    posts, sources = [post for post, _ in pairs], [source for _, source in pairs]
    labelled = label_posts(model, posts, sources)
    records = [msgspec.json.decode(message, type=Record) for message in labelled.encode()]
    assert labelled.lines() == b"".join(message + b"\n" for message in labelled.encode())
    assert labelled.ids == [record.id for record in records]
    for (post, source), record in zip(pairs, records, strict=True):
        assert (record.id, record.source, record.extra) == (post.id or source, source, post.extra)
        assert (record.text, record.quoted_text) == (post.text, post.quoted_text)
        assert record.label == (None if post.lang == "en" else model.predict([model_text(post)])[0])
        if record.label:
            expected = model.predict_proba([model_text(post)])[0]
            assert list(record.scores.values()) == pytest.approx(expected, abs=5.1e-5)


def test_outcomes_keep_their_rows_across_chunks(model):
    payloads = [b'{"id": "%d", "text": "debate"}' % row for row in range(700)]
    payloads[300], payloads[301], payloads[600] = b"{", b"", b'{"delete": {"status": {"id_str": "600"}}}'
    outcomes = label_payloads(model, Decoder(), payloads, list(map(str, range(700))))
    records = outcomes.labelled.records
    assert outcomes.rows == [row for row in range(700) if row not in (300, 301)]
    assert [record.id for record in records] == [record.source for record in records] == list(map(str, outcomes.rows))
    assert [record.id for record in records if not record.label] == ["600"]
    assert ([found.row for found in outcomes.unreadable], outcomes.skipped) == ([300], 1)
