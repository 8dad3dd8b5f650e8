"""Labelled records with chosen times, as the daemon would have written them."""

import json
from datetime import UTC, datetime

from tweetcat.labelling import label_posts
from tweetcat.posts.post import Post

START = 1_450_435_140  # 2015-12-18T10:39:00Z
POLICY = "La sanidad pública, las pensiones y la educación necesitan más presupuesto y menos recortes"
CAMPAIGN = "Gran mitin de cierre de campaña antes del debate en directo"


def iso(seconds):
    return datetime.fromtimestamp(START + seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def record(bundle, key, at, text=POLICY, *, labelled=None, kind="post", ref=None):
    """`at` and `labelled` are seconds from START. A post is labelled as it is written unless told otherwise."""
    post = Post(str(key), text, kind=kind, ref_id=ref and str(ref), created_at=None if at is None else iso(at))
    fields = json.loads(label_posts(bundle, [post], ["test"]).lines())
    return json.dumps(fields | {"labelled_at": iso(at if labelled is None else labelled)}).encode()


def deletion(bundle, key, labelled):
    return record(bundle, key, None, None, labelled=labelled, kind="delete")
