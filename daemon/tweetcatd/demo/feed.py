"""An invented election night: the talk drifts from topic to topic, and now and then a football match drowns it."""

import math
import random
import tomllib
from datetime import UTC, datetime
from importlib.resources import files
from itertools import count

import orjson

RATE = 90
"""Posts a second, when there is no football."""

# A topic's usual weight, how far it swings, and the seconds from one of its peaks to the next.
_TIDES = {"political": (3, 0.55, 260), "policy": (3, 0.6, 170), "campaign": (2.2, 0.8, 130), "personal": (1, 0.7, 95)}
_MATCH_SECONDS = 210


class Feed:
    def __init__(self, start: float) -> None:
        self._posts: dict[str, list[str]] = tomllib.loads((files(__package__) / "posts.toml").read_text("utf-8"))
        self._start = self._time = start
        self._random = random.Random(0)
        self._ids = count(1)

    def until(self, end: float) -> list[bytes]:
        """The posts written since the last call, as a collector would send them."""
        payloads = []
        while self._time < end:
            weights, rate = _talk(self._time - self._start)
            (topic,) = self._random.choices(list(weights), list(weights.values()))
            text, written = self._random.choice(self._posts[topic]), datetime.fromtimestamp(self._time, UTC)
            post = {"id": str(next(self._ids)), "text": text, "lang": "es", "created_at": written}
            payloads.append(orjson.dumps(post))
            self._time += self._random.expovariate(rate)
        return payloads


def _talk(seconds: float) -> tuple[dict[str, float], float]:
    """Each topic's weight, and the posts a second."""
    weights = {
        topic: usual * (1 + swing * math.cos(math.tau * seconds / period))
        for topic, (usual, swing, period) in _TIDES.items()
    }
    election = sum(weights.values())
    weights["other"] = 1 + 11 * math.sin(math.pi * seconds / _MATCH_SECONDS) ** 40
    return weights, RATE * (election + weights["other"]) / 10
