"""Real messages of each source, checked against the independent readers twarc and twitwi."""

import html
import json
import re

import pytest
from click.testing import CliRunner

from tweetcat.cli import main
from tweetcat.posts.files import read_posts


@pytest.fixture
def read(data):
    """A file's messages as plain JSON, and tweetcat's posts by id."""

    def read(name):
        path = data / "payloads" / name
        messages = list(map(json.loads, path.read_bytes().splitlines()))
        return messages, {post.id: post for batch in read_posts([path]) for post in batch.posts}

    return read


def words(text):
    """Without links, which twitwi expands, and without the spaces in an anonymised link."""
    return re.sub(r"https?://\S*", "", text.replace("user screen name/", "")).split()


def test_every_file_goes_through_the_command(data, tiny):
    for path in (data / "payloads").iterdir():
        result = CliRunner().invoke(main, ["classify", "--bundle", str(tiny), str(path)])
        records = list(map(json.loads, result.stdout_bytes.splitlines()))
        assert result.exit_code == 0 and records, path.name
        assert all(record["platform"] and record["id"] != record["source"] for record in records)


@pytest.mark.parametrize("name", ["v1_statuses.jsonl", "v1_stream_2015.jsonl"])
def test_v1_agrees_with_twitwi(read, name):
    from twitwi import normalize_tweet

    messages, posts = read(name)
    expected = {tweet["id"]: tweet for tweet in map(normalize_tweet, messages)}
    assert posts.keys() == expected.keys()
    for key, post in posts.items():
        tweet = expected[key]
        assert post.created_at[:19] == tweet["local_time"]
        assert (post.ref_id if post.kind == "retweet" else None) == tweet.get("retweeted_id")
        # twitwi sets a quoted tweet into the text, between guillemets.
        text, _, quoted = re.sub(r"« [\w ]+: (.*) — http.+ »", "\0\\1", tweet["text"], flags=re.DOTALL).partition("\0")
        if "… https://twitter.com/i/web/status/" in text:  # It read the cut copy.
            assert words(post.text)[: len(words(text)) - 1] == words(text)[:-1]
        else:
            assert words(post.text) == words(text)
        assert not quoted or words(post.quoted_text) == words(quoted)


@pytest.mark.parametrize("name", ["v2_pages.jsonl", "v2_stream.jsonl", "twarc2_flat.jsonl"])
def test_v2_agrees_with_twarc(read, name):
    from twarc.expansions import ensure_flattened

    messages, posts = read(name)
    tweets = [tweet for message in messages if message.keys() & {"data", "id"} for tweet in ensure_flattened(message)]
    assert posts.keys() == {tweet["id"] for tweet in tweets}
    for tweet in tweets:
        post, others = posts[tweet["id"]], {other["type"]: other for other in tweet.get("referenced_tweets", [])}
        original = others.get("retweeted", {})
        text = f"RT @{original['author']['username']}: {original['text']}" if "text" in original else tweet["text"]
        assert (post.text, post.created_at) == (html.unescape(text), tweet["created_at"])
        if "text" in others.get("quoted", {}):
            assert post.quoted_text == html.unescape(others["quoted"]["text"])


def test_jetstream_agrees_with_twitwi(read):
    from twitwi.bluesky import normalize_partial_post

    messages, posts = read("bluesky_jetstream.jsonl")
    created = [m for m in messages if m.get("commit", {}).get("record", {}).get("$type") == "app.bsky.feed.post"]
    expected = [normalize_partial_post(message, collection_source="firehose") for message in created]
    assert {post["uri"]: post["original_text"] for post in expected} == {
        key: post.text for key, post in posts.items() if post.kind not in ("retweet", "delete")
    }
