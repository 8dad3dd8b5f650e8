"""The ledger, the order of beats and the closing of windows, without Kafka."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.shares.records import POLICY, record
from tweetcat.shares.marks import DELETE, EDIT, MARK, POST, Marker, read_entries
from tweetcat.shares.shelf import Shelf
from tweetcat.shares.tally import Tally
from tweetcatd.shares import beats, timeline
from tweetcatd.shares.beats import Beats
from tweetcatd.shares.timeline import Timeline


@pytest.fixture(scope="module")
def marker(election):
    marker = Marker(Shelf())
    marker.mark(read_entries([record(election, 1, 0, "🙂"), record(election, 2, 0, POLICY)])[0])
    return marker


def marks(dates, first_id=0, labelled=0):
    made = np.zeros(len(dates), MARK)
    made["id"], made["date"], made["labelled"] = first_id + np.arange(len(dates)), dates, labelled
    return made


def size(window):
    return window.posts + window.unlabelled


mark = st.tuples(st.integers(0, 12), st.sampled_from([POST, POST, EDIT, DELETE]), *[st.integers(0, 3)] * 3)


@given(st.lists(st.lists(mark, max_size=8), max_size=10))
def test_a_tally_agrees_with_a_dict_however_the_marks_are_batched(batches):
    tally, posts = Tally(1), {}
    for batch in batches:
        tally.add(np.array(batch, MARK))
        for key, action, date, _, verdict in batch:
            if key not in posts or (action != POST and posts[key]):
                posts[key] = action != DELETE and (date, verdict)
    counted = {(date, verdict): n for date, window in tally.windows.items() for verdict, n in window.items() if n}
    assert counted == Counter(filter(None, posts.values()))


def test_a_few_dates_years_ahead_in_a_replay_close_nothing(marker):
    line, finals = Timeline(marker, 60, 5), []
    for beat in range(60):
        finals += line.add(beat, marks([10 * beat] * 9 + [10**8] * (beat == 3), first_id=10 * beat))
    assert line.late == 0
    assert list(map(size, finals)) == [54] * 9


def test_a_backlog_in_any_order_loses_nothing_within_the_grace(marker):
    line = Timeline(marker, 60, 5)
    dates = np.random.default_rng(0).permutation(600).reshape(5, -1)
    finals = [window for beat in range(5) for window in line.add(beat, marks(dates[beat], first_id=1000 * beat))]
    assert list(map(size, [*finals, *line.advance(100), *line.updates()])) == [60] * 10


def test_reading_again_from_any_checkpoint_gives_the_same_windows(marker):
    dice = np.random.default_rng(0)
    night = [marks(100 + beat - dice.choice([0, 0, 0, 3, 8, 14, 25], 20), first_id=15 * beat) for beat in range(60)]
    for beat, made in enumerate(night):
        made["id"] = made["id"] * 1000 + made["date"]
        made[0] = night[max(0, beat - dice.integers(12))][5]
        made[0]["action"] = dice.choice([POST, DELETE])

    line, finals, checkpoints = Timeline(marker, 10, 5), [], []
    for beat, made in enumerate(night):
        finals += line.add(beat, made)
        checkpoints.append((line.first_open, max(0, line.needed_from(beat + 1)), len(finals)))
    assert line.late and len(finals) > 5
    for first_open, start, published in checkpoints[::4]:
        again = Timeline(marker, 10, 5, first_open)
        assert [window for beat in range(start, 60) for window in again.add(beat, night[beat])] == finals[published:]


def test_memory_stops_growing_in_a_window_that_never_ends(marker, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_IDS", 1_000_000)
    line = Timeline(marker, 86_400, 60)
    tracemalloc.start()
    for beat in range(60):
        assert not list(line.add(beat, marks(np.zeros(100_000), first_id=100_000 * beat)))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 16 * 2_500_000
    assert list(map(size, line.updates())) == [6_000_000]


def test_too_many_open_windows_close_the_oldest(marker, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_OPEN", 3)
    assert list(map(size, Timeline(marker, 1, 60).add(0, marks(range(10))))) == [1] * 7


def test_a_partition_that_runs_far_ahead_is_paused_until_the_others_arrive(monkeypatch):
    monkeypatch.setattr(beats, "_MOST_HELD", 5)
    order = Beats()
    order.follow(0)
    order.follow(1)
    order.hold(marks(range(10), labelled=range(100, 110)), np.zeros(10, int), np.arange(10), time=200)
    assert (order.ahead(), list(order.release())) == ({0}, [])
    order.rest(1, time=200)
    assert [beat for beat, _ in order.release()] == list(range(100, 109))
    assert (order.ahead(), order.rewind_to(104)) == (set(), {0: 4})
