"""Judges a run from its three topics alone.

It shares no code with the daemon: it parses the input itself, and asks the library only for `load(bundle)`.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

import tweetcat

ROUNDING = 1e-4
MESSAGE_LIMIT = 1_000_000


class Expected(NamedTuple):
    outcome: str
    id: str | None = None
    text: str | None = None
    key: bytes | None = None
    value: bytes | None = None


@dataclass
class Verdict:
    inputs: int = 0
    outcomes: Counter = field(default_factory=Counter)
    models: Counter = field(default_factory=Counter)
    repeats: int = 0
    problems: defaultdict = field(default_factory=lambda: defaultdict(list))
    """By kind of problem, the sources that have it."""


def check(inputs, records, dead_letters, bundles, *, exactly_once):
    """The first three are the committed messages of each topic; `bundles` are the folders that may have served."""
    expected = {f"{message.topic()}/{message.partition()}/{message.offset()}": expect(message) for message in inputs}
    verdict = Verdict(inputs=len(expected))
    seen, claims = Counter(), defaultdict(list)

    def note(source, outcome):
        seen[source] += 1
        if source not in expected:
            verdict.problems["invented"].append(source)
        elif expected[source].outcome != outcome:
            verdict.problems["wrong outcome"].append(source)
        else:
            return expected[source]
        return None

    for message in records:
        record = json.loads(message.value())
        outcome = "deleted" if record["kind"] == "delete" else "labelled" if record["label"] else "unlabelled"
        if wanted := note(record["source"], outcome):
            if (record["id"], message.key().decode(), record["text"]) != (wanted.id, wanted.id, wanted.text):
                verdict.problems["wrong id, key or text"].append(record["source"])
            if record["label"]:
                claims[record["model"]].append((record["source"], wanted.text, record["label"], record["confidence"]))
    for message in dead_letters:
        source = dict(message.headers())["tweetcat.error.source"].decode()
        if (wanted := note(source, "dead_letter")) and not keeps_original(message, wanted):
            verdict.problems["altered dead letter"].append(source)

    for source, wanted in expected.items():
        verdict.outcomes[wanted.outcome] += 1
        verdict.repeats += max(seen[source] - 1, 0)
        if not seen[source] and wanted.outcome != "skipped":
            verdict.problems["lost"].append(source)
        if seen[source] > 1 and exactly_once:
            verdict.problems["doubled"].append(source)
    check_labels(claims, bundles, verdict)
    return verdict


def expect(message):
    """What must become of one of the messages that `Stream` writes."""
    dead = Expected("dead_letter", key=message.key(), value=message.value())
    if message.value() is None:
        return Expected("skipped")
    try:
        post = json.loads(message.value())
    except (ValueError, RecursionError):
        return dead
    match post:
        case {"limit": _}:
            return Expected("skipped")
        case {"delete": {"status": {"id_str": post_id}}}:
            return Expected("deleted", post_id)
        case {"id": post_id, "text": text} | {"id_str": post_id, "text": text}:
            return Expected("unlabelled" if text.startswith("https:") else "labelled", post_id, text)
    return dead


def keeps_original(dead_letter, wanted):
    value = dead_letter.value()
    shortened = len(wanted.value) > MESSAGE_LIMIT and wanted.value.startswith(value)
    return dead_letter.key() == wanted.key and (value == wanted.value or shortened)


def check_labels(claims, bundles, verdict):
    models = {model.id: model for model in map(tweetcat.load, bundles)}
    for name, rows in claims.items():
        sources, texts, labels, confidences = zip(*rows, strict=True)
        verdict.models[name] = len(rows)
        if name not in models:
            verdict.problems["unknown model"].extend(sources)
            continue
        scores = models[name].predict_proba(texts)
        wrong = np.array(models[name].labels)[scores.argmax(axis=1)] != labels
        wrong |= np.abs(scores.max(axis=1) - confidences) > ROUNDING
        for row in np.flatnonzero(wrong):
            verdict.problems["wrong label or score"].append(sources[row])
