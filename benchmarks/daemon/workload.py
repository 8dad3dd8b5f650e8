"""The messages that every contender reads, and the peers' trained models."""

import json
import pickle
from datetime import UTC, datetime, timedelta
from itertools import cycle
from pathlib import Path

import orjson

from benchmarks.peers import FastText, TfidfSvm
from shipping.data import coset, folder, unlabelled

_START = datetime(2023, 7, 23, 20, tzinfo=UTC)
_FIRST_ID = 1_683_000_000_000_000_000


def texts() -> list[str]:
    """All distinct, so that no cache of whole texts could help."""
    return list(unlabelled().values())


def small_tweets(texts: list[str], author: str = "user_id") -> list[bytes]:
    """Flat JSON of about 300 bytes. With the key `author_id`, they are X API v2 tweets instead."""
    return [
        orjson.dumps(
            {
                "id": str(_FIRST_ID + number),
                "text": text,
                "lang": "es",
                "created_at": f"{_START + timedelta(milliseconds=number):%Y-%m-%dT%H:%M:%S.%f}"[:23] + "Z",
                author: str(number * 7919),
                "like_count": number % 50,
            }
        )
        for number, text in enumerate(texts)
    ]


def statuses(texts: list[str]) -> list[bytes]:
    """Real Twitter v1.1 statuses of about 4 KB, each with an id, a time and a Spanish text of its own."""
    lines = (folder("TWEETCAT_DATA") / "payloads/v1_stream_2015.jsonl").read_bytes().splitlines()
    real = [status for status in map(json.loads, lines) if "text" in status]
    made = []
    for number, (text, status) in enumerate(zip(texts, cycle(real))):
        created = f"{_START + timedelta(milliseconds=number):%a %b %d %H:%M:%S +0000 %Y}"
        status.update(id=_FIRST_ID + number, id_str=str(_FIRST_ID + number), lang="es", created_at=created)
        status["text"] = status.get("retweeted_status", status)["text"] = text
        made.append(json.dumps(status, separators=(",", ":")).encode())
    return made


def train_peers(models: Path) -> None:
    corpus = coset()
    FastText(corpus.texts, corpus.labels, corpus.truth).model.save_model(str(models / "fasttext.bin"))
    with (models / "scikit-learn.pickle").open("wb") as file:
        pickle.dump(TfidfSvm(corpus.texts, corpus.labels, corpus.truth, characters=True), file)
