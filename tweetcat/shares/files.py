"""Files of raw posts or labelled records to share windows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tweetcat.bundles.bundle import Bundle
from tweetcat.labelling import label_posts
from tweetcat.posts.files import Paths, Payloads, Piece, open_files, pieces, problems
from tweetcat.posts.reading import Problem, Reading
from tweetcat.shares.marks import DELETE, UNDATED, Entry, Marker, read_entries
from tweetcat.shares.tally import Tally, with_gaps
from tweetcat.shares.window import ShareWindow, summarise


def read_labelled(
    paths: Paths, reading: Reading, bundle: Bundle, report: Callable[[Sequence[Problem]], None]
) -> Iterator[list[Entry]]:
    """Records keep the scores that they have, and raw posts get the bundle's."""
    for file in open_files(paths, reading):
        for piece in pieces(file, reading):
            records, rest = _split(piece)
            yield records
            decoded = rest.decode()
            report(problems(file, rest, decoded))
            if decoded.posts:
                sources = [f"{file.name}:{rest.numbers[row]}" for row in decoded.rows]
                yield read_entries(label_posts(bundle, decoded.posts, sources, text=False).encode())[0]


def _split(piece: Piece) -> tuple[list[Entry], Piece]:
    """The labelled records, and the piece without them."""
    if not isinstance(piece, Payloads) or not any(b'"labelled_at"' in payload for payload in piece.payloads):
        return [], piece
    entries, taken = read_entries(piece.payloads)
    rows = sorted(set(range(len(piece.payloads))).difference(taken))
    numbers, payloads = [piece.numbers[row] for row in rows], [piece.payloads[row] for row in rows]
    return entries, replace(piece, numbers=numbers, payloads=payloads)


class Census:
    """Counts a whole file before it gives any window, so the order of the posts does not matter and none is late."""

    def __init__(self, marker: Marker, length: int | None) -> None:
        self.undated = 0
        """Posts that were left out because they have no believable date."""
        self._marker, self._tally = marker, Tally(length)

    def add(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        marks, _ = self._marker.mark(entries)
        if self._tally.length:
            undated = (marks["date"] == UNDATED) & (marks["action"] != DELETE)
            self.undated += int(undated.sum())
            marks = marks[~undated]
        self._tally.add(marks)

    def windows(self) -> Iterator[ShareWindow]:
        counted, length = self._tally.windows, self._tally.length
        for number in with_gaps(sorted(counted)) if length else [0]:
            yield summarise(counted.get(number, {}), self._marker, number, length, final=True)
