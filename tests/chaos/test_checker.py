"""The checker is only worth its verdict if it sees each kind of damage."""

import json

import pytest
from confluent_kafka import Message

import tweetcat
from tests.chaos.checker import check

TEXT = "Suben las pensiones"
INPUTS = [
    Message(topic="raw", partition=0, offset=0, key=b"a", value=json.dumps({"id": "7", "text": TEXT}).encode()),
    Message(topic="raw", partition=0, offset=1, key=b"b", value=b"{cut"),
]


def dead_letter(source="raw/0/1", value=b"{cut"):
    return Message(key=b"b", value=value, headers=[("tweetcat.error.source", source.encode())])


@pytest.fixture
def record(tiny):
    model = tweetcat.load(tiny)
    scored = {"label": model.predict([TEXT])[0], "confidence": float(model.predict_proba([TEXT]).max())}
    right = {"id": "7", "kind": "post", "text": TEXT, "model": model.id, "source": "raw/0/0", **scored}
    return lambda **changes: Message(key=b"7", value=json.dumps(right | changes).encode())


@pytest.fixture
def problems(tiny):
    def judge(records, dead_letters, exactly_once=False):
        return set(check(INPUTS, records, dead_letters, [tiny], exactly_once=exactly_once).problems)

    return judge


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({}, set()),
        ({"label": "weather"}, {"wrong label or score"}),
        ({"confidence": 0.01}, {"wrong label or score"}),
        ({"model": "another-0123456789ab"}, {"unknown model"}),
        ({"text": "Suben"}, {"wrong id, key or text"}),
        ({"label": None}, {"wrong outcome"}),
        ({"source": "raw/0/9"}, {"invented", "lost"}),
    ],
)
def test_a_changed_record_is_found(problems, record, changes, found):
    assert problems([record(**changes)], [dead_letter()]) == found


def test_a_repeat_is_a_problem_only_under_exactly_once(problems, record):
    assert problems([record(), record()], [dead_letter()]) == set()
    assert problems([record(), record()], [dead_letter()], exactly_once=True) == {"doubled"}


def test_a_missing_altered_or_undeserved_dead_letter_is_found(problems, record):
    assert problems([record()], []) == {"lost"}
    assert problems([record()], [dead_letter(value=b"{")]) == {"altered dead letter"}
    assert problems([record()], [dead_letter(), dead_letter("raw/0/0")]) == {"wrong outcome"}
