"""Model-written messages in each source's format, each with the posts that it should give."""

import json

from tweetcat.posts.post import Post

WHEN = "2015-12-18T10:39:00.000Z"
V1_WHEN = "Fri Dec 18 10:39:00 +0000 2015"
BIG = 677801234567890123
WHOLE = "Más becas & más ciencia para la universidad pública"
ESCAPED = WHOLE.replace("&", "&amp;")
SKY = "at://did:plc:ana/app.bsky.feed.post/3k1"
OTHER_SKY = "at://did:plc:eva/app.bsky.feed.post/3k0"


def status(**fields):
    return {"id": 677801234567890200, "id_str": str(BIG), "created_at": V1_WHEN, "lang": "es", "text": "Hola"} | fields


def tweet(text="Hola", kind="post", ref_id=None, quoted=None):
    return Post(str(BIG), text, "twitter", kind, ref_id, "es", WHEN, quoted)


def v2(**fields):
    return {"id": str(BIG), "text": "Hola", "lang": "es", "created_at": WHEN} | fields


def refers(how, key, **rest):
    return {"referenced_tweets": [{"type": how, "id": key, **rest}]}


def commit(operation="create", collection="app.bsky.feed.post", **record):
    record = {"text": "a &amp; b", "langs": ["es", "ca"], "createdAt": "2015-12-18T11:39:00+01:00"} | record
    return {"operation": operation, "collection": collection, "rkey": "3k1", "record": record}


def jetstream(*args, **record):
    return {"did": "did:plc:ana", "time_us": 1450435140000000, "kind": "commit", "commit": commit(*args, **record)}


def skeet(kind="post", ref_id=None):
    return Post(SKY, "a &amp; b", "bluesky", kind, ref_id, "es", WHEN)


def toot(**fields):
    return {
        "id": "7", "created_at": WHEN, "visibility": "public", "spoiler_text": "", "language": "es",
        "content": "<p>Hola</p>", "account": {"username": "ana", "acct": "ana@example.org"}, "reblog": None,
    } | fields  # fmt: skip


def tooted(text="Hola", kind="post", ref_id=None, quoted=None):
    return Post("7", text, "mastodon", kind, ref_id, "es", WHEN, quoted)


LONG = {"text": "Más becas…", "extended_tweet": {"full_text": ESCAPED}}
QUOTE = {"quoted_status_id_str": "3", "quoted_status": {"id_str": "3", **LONG}}
CONNECT = {"CreatedAt": 1450435140000, "Id": BIG, "Text": ESCAPED, "InReplyToStatusId": -1, "Lang": "es"}
INCLUDES = {
    "users": [{"id": "9", "username": "ana"}],
    "tweets": [
        {"id": "2", "author_id": "9", "text": "Más…", "note_tweet": {"text": ESCAPED}, **refers("quoted", "3")},
        {"id": "3", "text": "Citado"},
    ],
}
MARKUP = (
    '<p><span class="h-card"><a href="https://example.org/@eva">@<span>eva</span></a></span> 1 &lt; 2<br />sí</p>'
    '<p><a href="x"><span class="invisible">https://</span><span>example.org/a</span></a> <a>#<span>Voto</span></a></p>'
)
DELETED = Post(str(BIG), None, "twitter", "delete", created_at=WHEN)

POSTS = {
    "flat": (
        {"id": BIG, "text": ESCAPED, "lang": "es", "created_at": 1450435140},
        Post(str(BIG), WHOLE, lang="es", created_at=WHEN),
    ),
    "flat without an id": ({"text": "Hola", "id": None, "lang": None}, Post(None, "Hola")),
    "flat with a null text": ({"id": "1", "text": None}, Post("1", "")),
    "flat with other names": ({"tweet_id": 5, "Texto": "Hola", "date": V1_WHEN}, Post("5", "Hola", created_at=WHEN)),
    "flat with tweet_id": ({"id": 1, "tweet_id": 5, "text": "Hola"}, Post("5", "Hola")),
    "flat with other formats' keys": (
        {"text": "Hola", "data": 1, "limit": 2, "visibility": "all", "ref_id": 3},
        Post(None, "Hola"),
    ),
    "v1": (status(), tweet()),
    "v1 extended": (status(**LONG), tweet(WHOLE)),
    "v1 full_text": (status(text=None, full_text=ESCAPED), tweet(WHOLE)),
    "v1 null parts": (status(retweeted_status=None, extended_tweet=None, user=None, delete=None), tweet()),
    "v1 with a mangled part": (status(extended_tweet="?"), Post(str(BIG), "Hola", lang="es", created_at=WHEN)),
    "v1 reply": (status(in_reply_to_status_id_str="2"), tweet(kind="reply", ref_id="2")),
    "v1 quote": (status(**QUOTE), tweet(kind="quote", ref_id="3", quoted=WHOLE)),
    "v1 quote of an absent tweet": (status(quoted_status_id_str="3"), tweet(kind="quote", ref_id="3")),
    "v1 retweet of a quote": (
        status(text="RT @ana: Más…", retweeted_status={"id_str": "2", "user": {"screen_name": "ana"}, **LONG, **QUOTE}),
        tweet(f"RT @ana: {WHOLE}", "retweet", "2", WHOLE),
    ),
    "v1 edit": (status(edit_history={"edit_tweet_ids": ["1", "2", str(BIG)]}), tweet(kind="edit", ref_id="2")),
    "v1 search page": ({"statuses": [status(), status(**LONG)], "search_metadata": {}}, tweet(), tweet(WHOLE)),
    "v1 deletion": ({"delete": {"status": {"id": 1, "id_str": str(BIG)}, "timestamp_ms": "1450435140000"}}, DELETED),
    "archive": ({"tweet": status(full_text="RT @ana: Hola")}, tweet("RT @ana: Hola", "retweet")),
    "v2 note": ({"data": v2(note_tweet={"text": ESCAPED}), "includes": None}, tweet(WHOLE)),
    "v2 retweet of a quote": (
        {"data": v2(**refers("retweeted", "2")), "includes": INCLUDES},
        tweet(f"RT @ana: {WHOLE}", "retweet", "2", "Citado"),
    ),
    "v2 retweet without users": (
        {"data": v2(text="RT @eva: Más…", **refers("retweeted", "2")), "includes": INCLUDES | {"users": None}},
        tweet(f"RT @eva: {WHOLE}", "retweet", "2", "Citado"),
    ),
    "v2 retweet of an absent tweet": (
        {"data": v2(text="RT @eva: Más…", **refers("retweeted", "2")), "errors": [{"title": "Not Found Error"}]},
        tweet("RT @eva: Más…", "retweet", "2"),
    ),
    "v2 edit": ({"data": v2(edit_history_tweet_ids=["1", str(BIG)])}, tweet(kind="edit", ref_id="1")),
    "v2 first version": ({"data": v2(edit_history_tweet_ids=[str(BIG), "9"])}, tweet()),
    "v2 page": (
        {"data": [v2(**refers("replied_to", "3")), v2(**refers("quoted", "3"))], "includes": INCLUDES, "meta": {}},
        tweet(kind="reply", ref_id="3"),
        tweet(kind="quote", ref_id="3", quoted="Citado"),
    ),
    "v2 deletion": ({"data": {"delete": {"tweet": {"id": str(BIG)}, "event_at": WHEN}}}, DELETED),
    "twarc2": (
        v2(**refers("retweeted", "2", text=ESCAPED, author={"username": "ana"})),
        tweet(f"RT @ana: {WHOLE}", "retweet", "2"),
    ),
    "connect": (CONNECT, tweet(WHOLE)),
    "connect envelope": ({"schema": {}, "payload": CONNECT | {"Retweet": True}}, tweet(WHOLE, "retweet")),
    "connect string envelope": ({"schema": {"type": "string"}, "payload": json.dumps(status())}, tweet()),
    "connect deletion": ({"StatusId": BIG, "UserId": 9}, Post(str(BIG), None, "twitter", "delete")),
    "bluesky": (jetstream(), skeet()),
    "bluesky reply": (jetstream(reply={"parent": {"uri": OTHER_SKY}}), skeet("reply", OTHER_SKY)),
    "bluesky quote with media": (
        jetstream(embed={"record": {"record": {"uri": OTHER_SKY}}}),
        skeet("quote", OTHER_SKY),
    ),
    "bluesky embedded list": (jetstream(embed={"record": {"uri": "at://did:plc:eva/app.bsky.graph.list/1"}}), skeet()),
    "bluesky edit": (jetstream("update"), skeet("edit", SKY)),
    "bluesky repost": (
        jetstream("create", "app.bsky.feed.repost", text=None, langs=None, subject={"uri": OTHER_SKY}),
        Post(SKY.replace("post", "repost"), None, "bluesky", "retweet", OTHER_SKY, None, WHEN),
    ),
    "bluesky deletion": (jetstream("delete"), Post(SKY, None, "bluesky", "delete", created_at=WHEN)),
    "bluesky frame": ({"$type": "message", "payload": {"did": "did:plc:ana", "seq": 1, **commit()}}, skeet()),
    "mastodon": (toot(content=MARKUP), tooted("@eva 1 < 2\nsí\n\nhttps://example.org/a #Voto")),
    "mastodon warning": (toot(spoiler_text="Política"), tooted("Política\n\nHola")),
    "mastodon boost": (toot(content="", reblog=toot(id="6")), tooted("RT @ana: Hola", "retweet", "6")),
    "mastodon quote": (
        toot(content='<p class="quote-inline">RE: <a>x</a></p><p>Mira</p>', quote={"quoted_status": toot(id="6")}),
        tooted("Mira", "quote", "6", "Hola"),
    ),
    "mastodon quote of a private status": (
        toot(quote={"quoted_status": toot(id="6", visibility="private")}),
        tooted(kind="quote", ref_id="6"),
    ),
    "mastodon event": ({"stream": ["public"], "event": "update", "payload": json.dumps(toot())}, tooted()),
    "mastodon edit": ({"event": "status.update", "payload": toot(edited_at=WHEN)}, tooted(kind="edit", ref_id="7")),
    "mastodon deletion": ({"event": "delete", "payload": "7"}, Post("7", None, "mastodon", "delete")),
    "own record": (
        {"id": "7", "platform": "mastodon", "kind": "quote", "ref_id": "6", "lang": "es", "created_at": WHEN}
        | {"text": "&amp;", "quoted_text": "Hola", "label": "other", "source": "tweets.raw/0/1"},
        tooted("&amp;", "quote", "6", "Hola"),
    ),
}

NOTICES = [
    {"limit": {"track": 5}},
    {"limit": {"track": 5}, "text": None, "id_str": None, "delete": None},
    {"disconnect": {"code": 4}},
    {"user_protect": {"id": 1}},
    {"delete": {"favorite": {"tweet_id": 1}}},
    {"event": "favorite", "source": {}, "target": {}, "target_object": status()},
    {"errors": [{"title": "operational-disconnect"}], "data": None},
    {"title": "ConnectionException", "detail": "Too many", "connection_issue": "TooManyConnections", "type": "x"},
    {"meta": {"result_count": 0}},
    {"data": [], "meta": {}},
    {"data": {"withheld": {"tweet": {"id": "1"}, "event_at": WHEN}}},
    {"schema": None, "payload": None},
    jetstream("create", "app.bsky.feed.like"),
    jetstream("delete", "app.bsky.graph.follow"),
    jetstream("create", "org.example.note", text=["another", "type"]),
    {"did": "did:plc:ana", "time_us": 1, "kind": "identity", "identity": {}},
    {"$type": "error", "error": "ConsumerTooSlow", "message": "too slow"},
    toot(visibility="private"),
    toot(visibility="direct", account="mangled"),
    toot(reblog=toot(visibility="private")),
    {"event": "update", "payload": json.dumps(toot(visibility="direct"))},
    {"event": "notification", "payload": json.dumps({"type": "follow"})},
    {"stream": ["user"], "event": "filters_changed"},
]


def encoded(message):
    return message if isinstance(message, bytes | None) else json.dumps(message).encode()
