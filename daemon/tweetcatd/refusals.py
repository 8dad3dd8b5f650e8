"""What to change when the broker refuses messages. It refuses whole requests, so the culprit must be found first."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from tweetcatd.batch import Batch
from tweetcatd.kafka.interface import NOW, Cause, Failure
from tweetcatd.letters import Letter, dead_letter, shortened

# A topic that refuses a record of this size would refuse ordinary tweets: the fault is its own, not the record's.
_ORDINARY_BYTES = 1024
_FRAMING_BYTES = 16


class Resend:
    """The messages of a batch whose delivery failed, changed step by step until the broker takes them all."""

    def __init__(self, batch: Batch) -> None:
        self.refused: list[bytes] = []
        """The records that became dead letters."""
        self._batch = batch
        self._letters = batch.letters()
        self._tried = list(range(len(self._letters)))
        self._untried: list[int] = []
        self._budget = math.inf

    def next_letters(self) -> list[Letter]:
        """As many as may share a request, and at least one while any is left."""
        count, size = 0, 0
        for place in self._untried:
            size += self._letters[place].size + _FRAMING_BYTES
            if count and size > self._budget:
                break
            count += 1
        self._tried, self._untried = self._untried[:count], self._untried[count:]
        return [self._letters[place] for place in self._tried]

    def start_over(self) -> None:
        """An aborted transaction took with it those that had been acknowledged."""
        self._untried = list(range(len(self._letters)))

    def mend(self, failures: Sequence[Failure]) -> Failure | None:
        """Queue the failed ones again. Returns a failure that no change to the messages can cure, if there is one."""
        worst = min(failures, key=lambda failure: failure.cause.value)
        blamed = self._places([failure for failure in failures if failure.cause is worst.cause])
        # Later records with the same key go again too, so that a deletion stays behind its post.
        failed, keys, again = set(self._places(failures)), set(), []
        for place in self._tried:
            letter = self._letters[place]
            if place in failed and letter.topic == self._batch.route.output:
                keys.add((letter.topic, letter.key))
            if place in failed or (letter.topic, letter.key) in keys:
                again.append(place)
        self._untried = again + self._untried

        before = (self._budget, list(self._letters))
        if worst.cause is Cause.TOO_LARGE:
            self._shrink(blamed, worst.detail)
        elif worst.cause is Cause.TIMESTAMP:
            self._restamp(blamed)
        elif worst.cause is Cause.INVALID:
            self._give_keys(blamed)
        return worst if before == (self._budget, self._letters) else None

    def _places(self, failures: Sequence[Failure]) -> list[int]:
        failed = {(failure.topic, failure.key or b"", failure.value or b"") for failure in failures}
        tried = ((place, self._letters[place]) for place in self._tried)
        return [place for place, each in tried if (each.topic, each.key or b"", each.value or b"") in failed]

    def _shrink(self, places: list[int], detail: str) -> None:
        batch, letter = self._batch, self._letters[places[0]]
        if len(places) > 1:
            self._budget = min(self._budget, sum(self._letters[place].size for place in places)) // 2
        elif letter.topic == batch.route.dead:
            self._letters[places[0]] = shortened(letter)
        elif letter.value and letter.size > _ORDINARY_BYTES:
            self.refused.append(letter.value)
            source = batch.sources[letter.row]
            dead = dead_letter(batch.route.dead, batch.messages, letter.row, source, "refused", detail)
            self._letters[places[0]] = dead

    def _restamp(self, places: list[int]) -> None:
        """Those furthest from the present take the time of sending. Their neighbours keep their own."""
        now = time.time() * 1000
        distances = {place: abs(stamp - now) for place in places if (stamp := self._letters[place].timestamp) != NOW}
        furthest = max(distances.values(), default=0)
        for place, distance in distances.items():
            if distance >= furthest / 2:
                self._letters[place] = replace(self._letters[place], timestamp=NOW)

    def _give_keys(self, places: list[int]) -> None:
        """A compacted topic refuses a dead letter whose message had no key."""
        for place in places:
            if (letter := self._letters[place]).key is None:
                self._letters[place] = replace(letter, key=self._batch.sources[letter.row].encode())
