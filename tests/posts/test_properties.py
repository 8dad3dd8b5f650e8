import copy
import csv
import io
import json
from contextlib import suppress
from unittest.mock import patch

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.posts.messages import NOTICES, POSTS, encoded
from tweetcat.errors import TweetcatError
from tweetcat.posts.dates import all_in_utc, utc
from tweetcat.posts.decoding import Decoder
from tweetcat.posts.files import read_posts
from tweetcat.posts.post import Post
from tweetcat.posts.spreadsheet import as_text, unguarded
from tweetcat.training.corpora import read_corpus

MESSAGES = [message for message, *_ in POSTS.values()] + NOTICES
KEYS = sorted({key for message in MESSAGES for key in message})
VALUES = [None, True, 0, -1, 1.68e18, 10**30, "", "x", "\ud83d", [], [None], {}, {"id": []}, *MESSAGES[::9]]


@st.composite
def mangled(draw):
    """A real shape in which one part, at any depth, has been replaced, removed or added."""
    node = message = copy.deepcopy(draw(st.sampled_from(MESSAGES)))
    while True:
        key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and draw(st.booleans())):
            break
        node = node[key]
    change = draw(st.sampled_from(["replace", "remove", "add"]))
    if change == "remove":
        del node[key]
    else:
        node[draw(st.sampled_from(KEYS)) if change == "add" and isinstance(node, dict) else key] = draw(
            st.sampled_from(VALUES)
        )
    return encoded(message)


@st.composite
def spliced(draw):
    payload = encoded(draw(st.sampled_from(MESSAGES)))
    at = draw(st.integers(0, len(payload)))
    return payload[:at] + draw(st.binary(max_size=3)) + payload[at + draw(st.integers(0, 3)) :]


payloads = st.lists(st.one_of(mangled(), spliced(), st.binary(), st.none(), st.sampled_from(MESSAGES).map(encoded)))
options = st.sampled_from([{}, {"keep": ["id", "data.0.id"], "id_field": "user.id"}, {"text_field": "data.text"}])


@settings(max_examples=300)
@given(payloads, options)
def test_every_message_has_one_counted_outcome_and_every_post_can_be_written(payloads, options):
    decoded = Decoder(**options).decode(payloads)
    rows, refused = set(decoded.rows), {found.row for found in decoded.unreadable}
    assert not rows & refused
    assert len(rows) + len(refused) + decoded.skipped == len(payloads)
    assert msgspec.json.decode(msgspec.json.encode(decoded.posts), type=list[Post]) == decoded.posts


@settings(max_examples=300)
@given(st.lists(mangled(), min_size=2))
def test_batching_never_changes_a_post(payloads):
    assert Decoder().decode(payloads).posts == [post for one in payloads for post in Decoder().decode([one]).posts]


@given(st.text("0123456789-:.TZ+ ,/DecFriGMT") | st.floats() | st.integers())
def test_a_date_is_in_one_form_or_null(written):
    date = utc(written)
    assert date is None or (len(date) == 24 and utc(date) == date)


@given(
    st.lists(
        st.none()
        | st.integers()
        | st.from_regex(r"[02]0[02]0-[01][02]-[023][019]T[12]4:00:[56]0\.123Z ?", fullmatch=True)
    )
)
def test_dates_are_passed_over_together_only_if_none_would_change(dates):
    assert all_in_utc(dates) == (list(map(utc, dates)) == dates)


@given(st.text("'=+-@ \ta"))
def test_guarding_a_cell_disarms_it_and_can_be_undone(cell):
    assert not as_text(cell).lstrip().startswith(("=", "+", "-", "@"))
    assert unguarded(as_text(cell)) == cell


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


texts = st.lists(st.text('añ😀",;\t\n[]{}\\', min_size=1).map("x{}x".format), min_size=1)


@given(texts, st.sampled_from([",", ";", "\t", "json"]), st.integers(8, 64))
def test_texts_survive_wherever_the_blocks_end(folder, texts, form, block_bytes):
    sheet = io.StringIO()
    if form == "json":
        json.dump([{"text": text} for text in texts], sheet, ensure_ascii=False, indent=1)
    else:
        csv.writer(sheet, delimiter=form).writerows([("id", "text"), *enumerate(texts)])
    path = folder / ("posts.json" if form == "json" else "posts.csv")
    path.write_bytes(sheet.getvalue().encode())
    with patch("tweetcat.posts.streams.BLOCK_BYTES", block_bytes):
        assert [post.text for batch in read_posts([path]) for post in batch.posts] == texts


STARTS = [
    b"",
    b"text,label\n",
    b"[",
    b'{"text":"a","label":',
    b"<tweets><tweet>",
    b"\x1f\x8b",
    b"PK\x03\x04",
    b"1234567890,a,1\n",
]
PARTS = [bytes([byte]) for byte in b'a1,;"\t\r\n[]{}<>\0\xff']


@settings(max_examples=300)
@given(st.sampled_from(STARTS), st.lists(st.sampled_from(PARTS)).map(b"".join))
def test_any_file_is_read_or_refused_with_a_message(folder, start, rest):
    (path := folder / "any").write_bytes(start + rest)
    with suppress(TweetcatError):
        assert all(len(batch.posts) == len(batch.sources) for batch in read_posts([path]))
    with suppress(TweetcatError):
        assert read_corpus([path])[0].truth.any(axis=1).all()
