"""Posts to labelled records, a batch at a time. The daemon and `tweetcat classify` both come through here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from tweetcat.bundles.bundle import Bundle
from tweetcat.models.scorer import CHUNK, Scores
from tweetcat.posts.decoding import Decoder, Unreadable
from tweetcat.posts.post import Post
from tweetcat.records import Reason, Record
from tweetcat.text.languages import foreign_tags
from tweetcat.writing import as_lines, write

_read_records = msgspec.json.Decoder(Record).decode_lines


@dataclass(frozen=True)
class Labelled:
    """A record for each post. `probabilities` and the counts of words cover only the posts that got a label."""

    _lines: bytes
    ids: list[str]
    probabilities: NDArray[np.floating]
    label_counts: NDArray[np.intp]
    deleted: int
    words: int
    unknown_words: int

    @property
    def labelled(self) -> int:
        return len(self.probabilities)

    @property
    def unlabelled(self) -> int:
        return len(self.ids) - self.labelled - self.deleted

    def encode(self) -> list[bytes]:
        return list(self.messages())

    def messages(self) -> Iterator[bytes]:
        return map(bytes.rstrip, BytesIO(self._lines))

    def lines(self) -> bytes:
        return self._lines

    @cached_property
    def records(self) -> list[Record]:
        return _read_records(self.lines())


@dataclass
class Outcomes:
    """What became of a batch of messages. A result page gives many records, and a notice none."""

    labelled: Labelled
    rows: Sequence[int]
    """The message that each record came from: a range, when each gave one."""
    skipped: int
    unreadable: list[Unreadable]


def model_text(post: Post) -> str:
    """What a model reads of a post."""
    return f"{post.text or ''}\n{post.quoted_text}" if post.quoted_text else post.text or ""


def label_posts(
    bundle: Bundle, posts: Sequence[Post], sources: Sequence[str], *, text: bool = True, explain: bool = False
) -> Labelled:
    draft = _Draft(bundle, text, explain)
    draft.add(posts, sources)
    return draft.finish()


def label_payloads(
    bundle: Bundle, decoder: Decoder, payloads: Sequence[bytes | None], sources: Sequence[str], *, text: bool = True
) -> Outcomes:
    """A chunk at a time, so that each post is made, used and freed while it is in the processor's cache."""
    draft, rows, skipped, unreadable = _Draft(bundle, text), [], 0, []
    for start in range(0, len(payloads) or 1, CHUNK):
        decoded = decoder.decode(payloads[start : start + CHUNK], start)
        whole = isinstance(decoded.rows, range)
        draft.add(decoded.posts, sources[start : start + CHUNK] if whole else [sources[row] for row in decoded.rows])
        rows.append(decoded.rows)
        skipped += decoded.skipped
        unreadable += decoded.unreadable
        del decoded
    if all(isinstance(some, range) for some in rows):
        return Outcomes(draft.finish(), range(len(payloads)), 0, [])
    return Outcomes(draft.finish(), [row for some in rows for row in some], skipped, unreadable)


@dataclass
class _Draft:
    """Keeps of each post only what its record needs."""

    bundle: Bundle
    text: bool
    explain: bool = False
    ids: list[str] = field(default_factory=list)
    sources: list[bytes] = field(default_factory=list)
    posts: list[bytes] = field(default_factory=list)
    scores: list[Scores] = field(default_factory=list)
    withheld: dict[int, Reason | None] = field(default_factory=dict)

    def add(self, posts: Sequence[Post], sources: Sequence[str]) -> None:
        foreign = foreign_tags({post.lang for post in posts}, self.bundle.manifest.languages)
        texts = [
            ""
            if post.lang in foreign or post.kind == "delete"
            else model_text(post)
            if post.quoted_text
            else post.text or ""
            for post in posts
        ]
        self.scores.append(scores := self.bundle.score(texts))
        shown: list[object] = list(posts if self.text else map(_without_text, posts))
        for row in (~scores.has_text).nonzero()[0].tolist():
            reason: Reason | None = "language" if posts[row].lang in foreign else "no_text"
            if posts[row].kind == "delete":
                shown[row], reason = _without_text(posts[row]), None
            self.withheld[len(self.ids) + row] = reason
        if self.explain:
            words = (dict(self.bundle.explain(text)) for text in texts)
            shown = [msgspec.to_builtins(post) | {"explanation": next(words)} for post in shown]
        self.posts.append(as_lines(shown))
        self.sources.append(as_lines(sources))
        self.ids += [post.id or source for post, source in zip(posts, sources, strict=True)]

    def finish(self) -> Labelled:
        probabilities, has_text, words, unknown_words = Scores.join(self.scores)
        applies = self.bundle.decide(probabilities)
        written = write(
            self.bundle, b"".join(self.posts), b"".join(self.sources), probabilities, applies, self.withheld
        )
        counts = np.count_nonzero(applies[has_text], axis=0)
        deleted = list(self.withheld.values()).count(None)
        return Labelled(written, self.ids, probabilities[has_text], counts, deleted, words, unknown_words)


def _without_text(post: Post) -> Post:
    return replace(post, text=None, quoted_text=None)
