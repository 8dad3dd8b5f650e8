"""A fixed number of candidates from a stream of any length."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from tweetcat.bundles.bundle import Bundle
from tweetcat.labelling import label_posts, model_text
from tweetcat.posts.files import Batch
from tweetcat.text.fingerprints import fingerprints

POOL_SIZE = 20_000


class Candidate(NamedTuple):
    ticket: int
    fingerprint: int
    id: str
    ref_id: str | None
    text: str


def draw_pool(
    batches: Iterable[Batch], bundle: Bundle, excluded: Sequence[str] = (), seed: int = 0, size: int = POOL_SIZE
) -> list[Candidate]:
    """Distinct posts that the bundle can judge and has not trained on, in random order.

    A post's lottery ticket is the scrambled checksum of its text, and the lowest tickets win. So the retweets of a
    post hold one ticket between them, and most of a long stream is passed over without being scored.
    """
    scramble = np.random.default_rng(seed).integers(1 << 64, dtype=np.uint64) | np.uint64(1)
    known = {*bundle.held_out.fingerprints.tolist(), *fingerprints(excluded).tolist()}
    pool: list[Candidate] = []
    cutoff = np.iinfo(np.uint64).max
    for posts, sources, *_ in batches:
        texts = list(map(model_text, posts))
        tickets = np.fromiter(map(crc32, map(str.encode, texts)), np.uint64) * scramble
        rows = np.flatnonzero(tickets <= cutoff).tolist()
        records = label_posts(bundle, [posts[row] for row in rows], [sources[row] for row in rows]).records
        prints = fingerprints([texts[row] for row in rows]).tolist()
        pool += (
            Candidate(int(tickets[row]), fingerprint, record.id, record.ref_id, texts[row])
            for row, fingerprint, record in zip(rows, prints, records, strict=True)
            if record.label and fingerprint not in known
        )
        if deleted := {post.id for post in posts if post.kind == "delete" and post.id}:
            pool = [post for post in pool if deleted.isdisjoint((post.id, post.ref_id))]
        if len(pool) > 2 * size:
            pool = _winners(pool, size)
            if len(pool) == size:
                cutoff = pool[-1].ticket
    return _winners(pool, size)


def _winners(pool: list[Candidate], size: int) -> list[Candidate]:
    distinct: dict[int, Candidate] = {}
    for candidate in sorted(pool, key=lambda candidate: candidate.ticket):
        distinct.setdefault(candidate.fingerprint, candidate)
    return list(distinct.values())[:size]
