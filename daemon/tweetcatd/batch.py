"""A batch of Kafka messages, labelled and ready to send."""

from collections.abc import Sequence
from dataclasses import dataclass

from tweetcat.bundles.bundle import Bundle
from tweetcat.labelling import Labelled, label_payloads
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
    values: list[bytes]
    timestamps: Sequence[int]

    skipped: int
    dead_letters: list[Letter]

    def letters(self) -> list[Letter]:
        """Everything to send, one object each. Only a failed delivery needs this slower form."""
        records = zip(map(str.encode, self.labelled.ids), self.values, self.rows, self.timestamps, strict=True)
        return [Letter(self.route.output, *record) for record in records] + self.dead_letters


@dataclass(frozen=True)
class Labeller:
    route: Route
    decoder: Decoder
    text: bool = True

    def label(self, bundle: Bundle, messages: Messages) -> Batch:
        sources = self._sources(messages)
        labelled, decoded = label_payloads(bundle, self.decoder, messages.values, sources, text=self.text)
        timestamps = messages.timestamps
        if decoded.rows != range(len(messages)) or min(timestamps, default=NOW) < 0:
            timestamps = [max(timestamps[row], NOW) for row in decoded.rows]
        dead = [
            dead_letter(self.route.dead, messages, each.row, sources[each.row], each.reason, each.detail)
            for each in decoded.unreadable
        ]
        values = labelled.encode()
        return Batch(
            self.route, bundle, messages, sources, labelled, decoded.rows, values, timestamps, decoded.skipped, dead
        )

    def _sources(self, messages: Messages) -> list[str]:
        prefixes = {partition: f"{self.route.input}/{partition}/" for partition in set(messages.partitions)}
        places = zip(messages.partitions, messages.offsets, strict=True)
        sources = [f"{prefixes[partition]}{offset}" for partition, offset in places]
        if not any(messages.headers):
            return sources
        return [note(headers, FIRST_SOURCE) or own for headers, own in zip(messages.headers, sources, strict=True)]
