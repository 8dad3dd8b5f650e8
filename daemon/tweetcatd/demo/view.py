"""What the demo has read from the labelled topic, and how it looks in a terminal."""

import math
import time
from collections import Counter, deque
from datetime import datetime
from statistics import quantiles

import msgspec
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from tweetcat.records import Record
from tweetcatd.kafka.interface import Messages

_COLOURS = {"campaign": "yellow", "personal": "magenta", "policy": "bright_blue", "political": "green", "other": "dim"}
_RECENT_SECONDS = 5
_decoder = msgspec.json.Decoder(Record)


class View:
    """Times are taken here, outside the daemon: from the sending of a post to the reading of its record."""

    def __init__(self, backlog: int) -> None:
        self.models = Counter[str]()
        self.latest: deque[Record] = deque(maxlen=10)
        self.timed_from = math.inf
        """Earlier posts were sent in bulk, and spent their time waiting for each other."""
        self._backlog = backlog
        self._backlog_times: list[str] = []
        self._recent: deque[tuple[float, float]] = deque()
        """When each live record was read, and how many milliseconds it had taken."""

    @property
    def caught_up(self) -> bool:
        return self.models.total() >= self._backlog

    def see(self, messages: Messages) -> None:
        now = time.time()
        for value, sent in zip(messages.values, messages.timestamps, strict=True):
            record = _decoder.decode(value or b"")
            if sent > 1000 * self.timed_from:
                self._recent.append((now, 1000 * now - sent))
            elif not self.caught_up:
                self._backlog_times.append(record.labelled_at)
            self.models[record.model] += 1
            self.latest.append(record)
        while self._recent and self._recent[0][0] < now - _RECENT_SECONDS:
            self._recent.popleft()

    def backlog(self) -> str:
        first, last = (datetime.fromisoformat(edge(self._backlog_times)) for edge in (min, max))
        return f"Labelled a backlog of {self._backlog:,} tweets in {(last - first).total_seconds():.1f} s."

    def figures(self) -> str:
        total = f"{self.models.total():,} labelled"
        if len(self._recent) < 2 or not (span := self._recent[-1][0] - self._recent[0][0]):
            return total
        cuts = quantiles((latency for _, latency in self._recent), n=100, method="inclusive")
        rate = (len(self._recent) - 1) / span
        return f"{total} · throughput {rate:,.0f}/s, as fed · latency p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms"

    def line(self) -> str:
        record = self.latest[-1]
        return f"{self.figures()}\n  {record.label}: {record.text}"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        table = Table(box=None, expand=True, pad_edge=False, header_style="dim")
        table.add_column("label", width=9)
        table.add_column("score", justify="right")
        table.add_column("tweet", ratio=1, no_wrap=True)
        for record in self.latest:
            label = Text(record.label or "", _COLOURS.get(record.label or "", ""))
            table.add_row(label, f"{record.confidence or 0:.2f}", Text(record.text or ""))
        yield from ("", table, "", Text(self.figures(), "bold"))
        yield Text(" → ".join(f"{model} ({posts:,})" for model, posts in self.models.items()), "dim")
