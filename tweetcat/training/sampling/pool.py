"""A fixed number of candidates from a stream of any length."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tweetcat.bundles.bundle import Bundle
from tweetcat.labelling import label_posts, model_text
from tweetcat.posts.files import Batch
from tweetcat.text.fingerprints import fingerprints

POOL_SIZE = 20_000


class Candidate(NamedTuple):
    id: str
    ref_id: str | None
    text: str


def draw_pool(
    batches: Iterable[Batch],
    bundle: Bundle,
    excluded: Sequence[str] = (),
    seed: int = 0,
    size: int = POOL_SIZE,
) -> list[Candidate]:
    """Posts that the bundle can judge and has not trained on, in random order.

    A post's lottery ticket is its scrambled fingerprint, and the lowest tickets win. Copies share a ticket, so they
    take one place between them, and a much retweeted post is no likelier to get in than any other.
    """
    scramble = np.random.default_rng(seed).integers(1 << 64, dtype=np.uint64) | np.uint64(1)
    known = set((np.append(bundle.held_out.fingerprints, fingerprints(excluded)) * scramble).tolist())
    pool: dict[int, Candidate] = {}
    cutoff = np.iinfo(np.uint64).max
    for posts, sources, *_ in batches:
        tickets = fingerprints([model_text(post) for post in posts]) * scramble
        rows = np.flatnonzero(tickets <= cutoff).tolist()
        records = label_posts(bundle, [posts[row] for row in rows], [sources[row] for row in rows]).records
        for row, ticket, record in zip(rows, tickets[rows].tolist(), records, strict=True):
            if record.label and ticket not in known:
                pool.setdefault(ticket, Candidate(record.id, record.ref_id, model_text(posts[row])))
        if deleted := {post.id for post in posts if post.kind == "delete"}:
            pool = {ticket: post for ticket, post in pool.items() if deleted.isdisjoint((post.id, post.ref_id))}
        if len(pool) > 2 * size:
            pool = dict(sorted(pool.items())[:size])
            cutoff = max(pool)
    return [pool[ticket] for ticket in sorted(pool)[:size]]
