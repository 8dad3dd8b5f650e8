"""A batch of Kafka messages, labelled and ready to send."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from tweetcat.bundles.bundle import Bundle
from tweetcat.labelling import Labelled, label_payloads
from tweetcat.models.scorer import CHUNK
from tweetcat.posts.decoding import Decoder
from tweetcatd.kafka.interface import NOW, Messages
from tweetcatd.letters import FIRST_SOURCE, Letter, dead_letter, note


@dataclass(frozen=True)
class Route:
    input: str
    output: str
    dead: str
    group: str


@dataclass(frozen=True)
class Batch:
    route: Route
    bundle: Bundle
    messages: Messages
    sources: list[str]
    labelled: Labelled
    # One entry for each record. A result page gives many records, and a notice none.
    rows: Sequence[int]
    timestamps: Sequence[int]

    skipped: int
    dead_letters: list[Letter]

    def chunks(self) -> Iterator[tuple[list[bytes], Sequence[str], Sequence[int]]]:
        """The records' values, keys and timestamps. Each chunk's values reuse the memory that the last one's had."""
        values, ids = self.labelled.messages(), self.labelled.ids
        for start in range(0, len(ids), CHUNK):
            yield list(islice(values, CHUNK)), ids[start : start + CHUNK], self.timestamps[start : start + CHUNK]

    def letters(self) -> list[Letter]:
        """Everything to send, one object each. Only a failed delivery needs this slower form."""
        records = zip(
            map(str.encode, self.labelled.ids), self.labelled.messages(), self.rows, self.timestamps, strict=True
        )
        return [Letter(self.route.output, *record) for record in records] + self.dead_letters


@dataclass(frozen=True)
class Labeller:
    route: Route
    decoder: Decoder
    text: bool = True

    def label(self, bundle: Bundle, messages: Messages) -> Batch:
        sources = self._sources(messages)
        outcomes = label_payloads(bundle, self.decoder, messages.values, sources, text=self.text)
        timestamps = messages.timestamps
        if outcomes.rows != range(len(messages)) or min(timestamps, default=NOW) < 0:
            timestamps = [max(timestamps[row], NOW) for row in outcomes.rows]
        dead = [
            dead_letter(self.route.dead, messages, each.row, sources[each.row], each.reason, each.detail)
            for each in outcomes.unreadable
        ]
        return Batch(
            self.route, bundle, messages, sources, outcomes.labelled, outcomes.rows, timestamps, outcomes.skipped, dead
        )

    def _sources(self, messages: Messages) -> list[str]:
        prefixes = {partition: f"{self.route.input}/{partition}/" for partition in set(messages.partitions)}
        places = zip(messages.partitions, messages.offsets, strict=True)
        sources = [f"{prefixes[partition]}{offset}" for partition, offset in places]
        if not any(messages.headers):
            return sources
        return [note(headers, FIRST_SOURCE) or own for headers, own in zip(messages.headers, sources, strict=True)]
