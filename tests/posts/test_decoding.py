import json

import pytest
from msgspec import UNSET

from tests.posts.messages import BIG, INCLUDES, NOTICES, POSTS, WHEN, encoded, refers, status, toot, v2
from tweetcat.posts.dates import utc
from tweetcat.posts.decoding import Decoder
from tweetcat.posts.limits import MAX_MESSAGE_BYTES, MAX_TEXT_CHARACTERS


def decode(*messages, **options):
    return Decoder(**options).decode(list(map(encoded, messages)))


@pytest.mark.parametrize("name", POSTS)
def test_each_format_gives_its_posts_the_first_time_and_again(name):
    message, *posts = POSTS[name]
    decoded = decode(message, message)
    assert decoded.posts == posts * 2
    assert list(decoded.rows) == [0] * len(posts) + [1] * len(posts)


def test_a_message_is_read_alike_whatever_came_before_it():
    messages = [message for message, *_ in POSTS.values()] + NOTICES
    alone = [decode(message).posts for message in messages]
    for before, its_posts in zip(messages, alone, strict=True):
        for message, posts in zip(messages, alone, strict=True):
            assert decode(before, message).posts == its_posts + posts


@pytest.mark.parametrize("notice", [*NOTICES, None, b"", b"\r\n", b":thump\n"], ids=lambda notice: str(notice)[:50])
def test_notices_keep_alives_and_private_statuses_are_only_counted(notice):
    decoded = decode(notice)
    assert (decoded.posts, decoded.skipped, decoded.unreadable) == ([], 1, [])


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (b'{"text": "cut', "invalid_json"),
        (b"plain words", "invalid_json"),
        (b'{"text": "a\xf1o"}', "invalid_utf8"),
        (b"[1]", "unknown_format"),
        ({"text": 5}, "unknown_format"),
        ({"note": "Hola", "meta": {}, "errors": []}, "unknown_format"),
        ({"event": "collected", "payload": {"note": "Hola"}}, "unknown_format"),
        ({"delete": {"status": {"id": 1.68e18}}}, "unknown_format"),
        ({"text": "a" * (MAX_TEXT_CHARACTERS + 1)}, "text_too_long"),
        ({"text": "a", "pad": " " * MAX_MESSAGE_BYTES}, "too_large"),
        (
            {"data": [v2(**refers("quoted", "3"))] * 200, "includes": {"tweets": [{"id": "3", "text": "a" * 99_000}]}},
            "too_large",
        ),
        (b'{"text": "a", "deep": ' + b"[" * 40_000 + b"]" * 40_000 + b"}", "too_deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_message_gets_a_reason_and_spares_its_neighbours(message, reason):
    decoded = decode({"text": "antes"}, message, {"text": "después"})
    assert [post.text for post in decoded.posts] == ["antes", "después"]
    assert [found[:2] for found in decoded.unreadable] == [(1, reason)]


def test_a_text_at_the_limit_is_read():
    assert decode({"text": "ñ" * MAX_TEXT_CHARACTERS}).posts[0].text == "ñ" * MAX_TEXT_CHARACTERS


@pytest.mark.parametrize("markup", ["<", "<a ", '<p class="quote-inline">', "&#", "<br "])
def test_broken_markup_is_read(markup):
    assert len(decode(toot(content=markup * (90_000 // len(markup)))).posts) == 1


@pytest.mark.parametrize(
    ("payload", "text"),
    [
        (rb'{"id": 677801234567890123, "text": "\ud83d\ude00 s\u00ed \ud83d"}', "😀 sí \ufffd"),
        (rb'{"id_str": "677801234567890123", "text": "\\ud83d", "user": {"name": "\ude00"}}', "\\ud83d"),
        (b'\xef\xbb\xbf{"id": 677801234567890123, "text": "a\tb", "lang": NaN}', "a\tb"),
    ],
)
def test_half_an_emoji_and_other_slips_of_collectors_are_mended(payload, text):
    [post] = decode(payload).posts
    assert (post.id, post.text) == (str(BIG), text)


@pytest.mark.parametrize(
    ("written", "key"),
    [(2**70, str(2**70)), ("007", "007"), (12.0, "12"), ("12.0", "12"), (" a1 ", "a1"), ("5e123", "5e123"), (0, "0")]
    + [(ruined, None) for ruined in (1.68e18, "1.68E+18", "1,68E+18", "2e+18", "1680000000000000000.0", "#VALUE!")]
    + [(missing, None) for missing in ("", "NaN", True, [], "1.680.000.000.000.000.000", "1" * 2000)],
    ids=lambda value: str(value)[:30],
)
def test_an_id_is_exact_or_absent(written, key):
    assert decode({"id": written, "text": "Hola"}).posts[0].id == key


@pytest.mark.parametrize(
    "written",
    [
        *(
            WHEN,
            "2015-12-18T10:39:00Z",
            "2015-12-18 10:39",
            "2015-12-18T11:39:00.000000999+01:00",
            "2015/12/18 10:39 UTC",
        ),
        *(
            "Fri Dec 18 11:39:00 +0100 2015",
            "Fri, 18 Dec 2015 10:39:00 GMT",
            "1450435140",
            1450435140.0,
            1450435140 * 10**9,
        ),
    ],
)
def test_dates_come_out_in_utc(written):
    assert utc(written) == WHEN


@pytest.mark.parametrize(
    "written", ["ayer", "01/02/2015", "2015-02-30T10:39:00.000Z", "0001-01-01T00:00+05:00", -1, {}]
)
def test_a_post_with_an_unreadable_date_is_kept(written):
    [post] = decode(status(created_at=written)).posts
    assert post.created_at is None


def test_dotted_paths_read_any_other_shape_beside_the_known_ones():
    own = {"doc": {"parts": [{"body": "Hola &amp; adiós"}], "key": BIG}, "lang": "es", "text": "Not this"}
    decoded = decode(own, status(), own, text_field="doc.parts.0.body", id_field="doc.key")
    assert [(post.id, post.text) for post in decoded.posts] == [
        (str(BIG), text) for text in ("Hola & adiós", "Hola", "Hola & adiós")
    ]


def test_a_private_status_stays_private_under_text_field():
    assert decode(toot(visibility="direct"), text_field="content").skipped == 1


def test_nothing_about_the_author_is_kept_unless_asked():
    message = status(user={"screen_name": "ana"})
    assert decode(message).posts[0].extra is UNSET
    posts = decode(message, message, keep=["user.screen_name", "place.name"]).posts
    assert [post.extra for post in posts] == [{"user.screen_name": "ana", "place.name": None}] * 2


def test_kept_paths_reach_into_each_tweet_of_a_page_and_into_envelopes():
    page = {"data": [v2(author_id="1"), v2(author_id="2")], "includes": INCLUDES}
    event = {"event": "update", "payload": json.dumps(toot(author_id="3"))}
    posts = decode(page, event, {"schema": {}, "payload": v2(author_id="4")}, keep=["author_id"]).posts
    assert [post.extra["author_id"] for post in posts] == ["1", "2", "3", "4"]


def test_a_kept_value_too_deep_to_write_is_refused():
    deep = b'{"text": "a", "x": ' + b"[" * 101 + b"]" * 101 + b"}"
    assert decode(deep).posts
    assert decode(deep, keep=["x"]).unreadable[0].reason == "too_deep"
