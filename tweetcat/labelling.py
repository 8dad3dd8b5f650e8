"""Posts to labelled records, a batch at a time. The daemon and `tweetcat classify` both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import compress
from typing import Any

import msgspec
import numpy as np
from msgspec import UNSET
from numpy.typing import NDArray

from tweetcat.bundles.bundle import Bundle
from tweetcat.posts.decoding import Decoded, Decoder
from tweetcat.posts.post import Post
from tweetcat.records import Record, write_scores
from tweetcat.text.languages import foreign_tags

_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(Record)


@dataclass(frozen=True)
class Labelled:
    """A record for each post. `texts`, `probabilities` and the word counts cover only the posts that got a label."""

    _drafts: list[Record]  # Their scores are JSON already.
    ids: list[str]
    texts: list[str]
    probabilities: NDArray[np.floating]
    label_counts: NDArray[np.intp]
    deleted: int
    words: int
    unknown_words: int

    @property
    def labelled(self) -> int:
        return len(self.texts)

    @property
    def unlabelled(self) -> int:
        return len(self.ids) - self.labelled - self.deleted

    def encode(self) -> list[bytes]:
        return list(map(_encoder.encode, self._drafts))

    def lines(self) -> bytes:
        return _encoder.encode_lines(self._drafts)

    @cached_property
    def records(self) -> list[Record]:
        return _decoder.decode_lines(self.lines())


def model_text(post: Post) -> str:
    """What a model reads of a post."""
    return f"{post.text or ''}\n{post.quoted_text}" if post.quoted_text else post.text or ""


def label_payloads(
    bundle: Bundle,
    decoder: Decoder,
    payloads: Sequence[bytes | None],
    sources: Sequence[str],
    *,
    text: bool = True,
    explain: bool = False,
) -> tuple[Labelled, Decoded]:
    decoded = decoder.decode(payloads)
    if decoded.rows != range(len(payloads)):
        sources = [sources[row] for row in decoded.rows]
    return label_posts(bundle, decoded.posts, sources, text=text, explain=explain), decoded


def label_posts(
    bundle: Bundle, posts: Sequence[Post], sources: Sequence[str], *, text: bool = True, explain: bool = False
) -> Labelled:
    foreign = foreign_tags({post.lang for post in posts}, bundle.manifest.languages)
    texts = [
        ""
        if post.lang in foreign or post.kind == "delete"
        else model_text(post)
        if post.quoted_text
        else post.text or ""
        for post in posts
    ]
    probabilities, has_text, words, unknown_words = bundle.score(texts)
    applies = bundle.decide(probabilities)
    now, model = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"), bundle.id
    ids = [post.id or source for post, source in zip(posts, sources, strict=True)]
    columns: list[Any] = [*_names(bundle, probabilities, applies), *write_scores(bundle.labels, probabilities)]
    records = [
        Record(
            key, post.platform, post.kind, post.ref_id, post.lang, post.created_at, now, post.text, post.quoted_text,
            label, labels, confidence, scores, None, model, source, post.extra or UNSET,
        )
        for post, key, source, label, labels, confidence, scores in zip(posts, ids, sources, *columns, strict=True)
    ]  # fmt: skip

    deleted = sum(_withhold_label(records[row], foreign) for row in np.flatnonzero(~has_text).tolist())
    if not text:
        for record in records:
            record.text = record.quoted_text = None
    if explain:
        for record, read in zip(records, texts, strict=True):
            record.explanation = dict(bundle.explain(read))
    texts = list(compress(texts, has_text.tolist()))
    counts = np.count_nonzero(applies[has_text], axis=0)
    return Labelled(records, ids, texts, probabilities[has_text], counts, deleted, words, unknown_words)


def _names(
    bundle: Bundle, probabilities: NDArray[np.floating], applies: NDArray[np.bool_]
) -> tuple[list[str], list[list[str]]]:
    """Each row's `label` and `labels`. Rows with the same labels share one list."""
    top, labels = probabilities.argmax(axis=1).tolist(), bundle.labels
    patterns = applies.view(f"S{len(labels)}").ravel().tolist()
    names = {pattern: list(compress(labels, pattern)) for pattern in set(patterns)}
    return [labels[column] for column in top], [names[pattern] for pattern in patterns]


def _withhold_label(record: Record, foreign: set[str]) -> bool:
    """Blank the scores of a post that gave the model nothing to read. True if it is a deletion."""
    record.label, record.labels, record.confidence, record.scores = None, [], None, None
    if record.kind == "delete":
        record.text = record.quoted_text = None
    else:
        record.reason = "language" if record.lang in foreign else "no_text"
    return record.kind == "delete"
