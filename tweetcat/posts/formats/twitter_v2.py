"""X API v2: stream lines, result pages, compliance events, and tweets as twarc2 flattens them."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct

from tweetcat.posts.formats.shape import Mismatch, Shape, language, relation, retweet_text
from tweetcat.posts.formats.twitter_v1 import deletion, previous_version
from tweetcat.posts.ids import exact_id
from tweetcat.posts.limits import MAX_MESSAGE_BYTES, TOO_LARGE, TooLarge
from tweetcat.posts.post import Post
from tweetcat.text.entities import unescape


class User(Struct, gc=False):
    id: Any = None
    username: str | None = None


class Note(Struct, gc=False):
    text: str | None = None


class Tweet(Struct, gc=False):
    """Also a reference to a tweet, which has a `type`, and in twarc2's form the rest of the tweet as well."""

    id: Any = None
    text: str | None = None
    note_tweet: Note | None = None
    lang: Any = None
    created_at: Any = None
    author_id: Any = None
    author: User | str | None = None
    type: str | None = None
    referenced_tweets: "Annotated[list[Tweet], Meta(max_length=10)] | None" = None
    edit_history_tweet_ids: list[str] | None = None

    def whole_text(self) -> str | None:
        text = (self.note_tweet and self.note_tweet.text) or self.text
        return text and unescape(text)

    def references(self, included: "Mapping[str | None, Tweet]") -> "dict[str | None, Tweet]":
        return {to.type: included.get(exact_id(to.id), to) for to in self.referenced_tweets or ()}


def read(tweet: Tweet, included: Mapping[str | None, Tweet] = {}, users: Mapping[str | None, User] = {}) -> Post:
    key, text, lang, created_at = exact_id(tweet.id), tweet.whole_text(), language(tweet.lang), tweet.created_at
    if text is None:
        raise Mismatch("a tweet without `text`")
    if not tweet.referenced_tweets and len(tweet.edit_history_tweet_ids or ()) < 2:
        return Post(key, text, "twitter", "post", None, lang, created_at)
    references = tweet.references(included)
    original, quoted, parent = references.get("retweeted"), references.get("quoted"), references.get("replied_to")
    kind, ref_id = relation(
        exact_id(original.id) if original else None,
        previous_version(key, tweet.edit_history_tweet_ids),
        exact_id(quoted.id) if quoted else None,
        exact_id(parent.id) if parent else None,
    )
    if original and (whole := original.whole_text()):
        author = original.author or users.get(exact_id(original.author_id))
        text = retweet_text(author.username if isinstance(author, User) else None, whole, text)
        quoted = original.references(included).get("quoted", quoted)
    quoted_text = quoted.whole_text() if quoted else None
    return Post(key, text, "twitter", kind, ref_id, lang, created_at, quoted_text)


class Includes(Struct, gc=False):
    tweets: list[Tweet] | None = None
    users: list[User] | None = None


class Response(Struct, gc=False):
    data: Tweet | list[Tweet]
    includes: Includes | None = None


def read_response(response: Response) -> Post | list[Post]:
    includes = response.includes or Includes()
    page = response.data if isinstance(response.data, list) else [response.data]
    # A tweet that is in the page itself may be left out of `includes`.
    tweets = {exact_id(tweet.id): tweet for tweet in (*page, *(includes.tweets or ()))}
    users = {exact_id(user.id): user for user in includes.users or ()}
    posts, room = [], MAX_MESSAGE_BYTES
    for tweet in page:
        posts.append(post := read(tweet, tweets, users))
        room -= len(post.text or "") + len(post.quoted_text or "")
        if room < 0:
            raise TooLarge(f"with the tweets that it refers to filled in, {TOO_LARGE}")
    return posts[0] if len(posts) == 1 else posts


class Event(Struct):
    event_at: Any
    tweet: Tweet | None = None


class Compliance(Struct):
    data: dict[str, Event]


def read_compliance(message: Compliance) -> Post | None:
    event = message.data.get("delete")
    return deletion(exact_id(event.tweet.id), event.event_at) if event and event.tweet else None


SHAPES = [
    Shape(("author_id", "referenced_tweets", "note_tweet", "edit_history_tweet_ids"), Tweet, read),
    Shape(("data",), Response, read_response),
    Shape(("data",), Compliance, read_compliance),
]
