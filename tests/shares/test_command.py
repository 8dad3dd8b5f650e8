import io
import json
import random

import jsonschema
import pytest
from click.testing import CliRunner

import tweetcat
from tests.shares.records import CAMPAIGN, POLICY, deletion, iso, record
from tweetcat.cli import main


def run(*arguments, lines=()):
    stdin = io.BufferedReader(io.BytesIO(b"".join(line + b"\n" for line in lines)))
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin)


def shares(lines, *options):
    result = run("shares", *options, lines=lines)
    assert result.exit_code == 0, result.output
    return list(map(json.loads, result.stdout.splitlines()))


def raw(key, at, text=POLICY):
    return json.dumps({"id": str(key), "text": text, "created_at": at if at is None else iso(at)}).encode()


def test_windows_come_in_order_with_the_empty_ones_between():
    windows = shares([raw(1, 130), raw(2, 0), raw(3, 59.999, CAMPAIGN), raw(4, 5, "https://t.co/x")])
    assert [(window["window_start"], window["window_end"]) for window in windows] == [
        (iso(start), iso(start + 60)) for start in (0, 60, 120)
    ]
    assert [(window["posts"], window["unlabelled"]) for window in windows] == [(2, 1), (0, 0), (1, 0)]
    assert windows[0]["counts"] == {"campaign": 1, "other": 0, "personal": 0, "policy": 1, "political": 0}
    assert sum(windows[0]["shares"].values()) == pytest.approx(1, abs=0.001)
    assert windows[1]["shares"]["policy"] is None
    assert windows[1]["intervals"]["policy"] == {"low": 0, "high": 1}


def test_raw_posts_and_their_records_give_the_same_windows_even_without_text():
    posts = [raw(key, key, (POLICY, CAMPAIGN)[key % 3 == 0]) for key in range(100)]
    records = run("classify", "--no-text", lines=posts).stdout_bytes.splitlines()
    assert shares(records) == shares(posts) == shares(records[:50] + posts[50:])


def test_duplicates_edits_and_deletions_count_the_same_in_any_order(election):
    lines = [
        *[record(election, "twice", 1)] * 2,
        record(election, "edited", 2),
        record(election, "edited", 2, CAMPAIGN, kind="edit", ref="edited"),
        record(election, "old", 3),
        record(election, "new", 4, CAMPAIGN, kind="edit", ref="old"),
        record(election, "gone", 5),
        record(election, "gone", 5, CAMPAIGN, kind="edit", ref="gone"),
        deletion(election, "gone", 6),
        deletion(election, "never seen", 6),
    ]
    (window,) = shares(lines)
    assert (window["posts"], window["counts"]["policy"], window["counts"]["campaign"]) == (3, 1, 2)
    random.Random(0).shuffle(lines)
    assert shares(lines) == [window]


def test_undated_posts_count_only_in_the_window_all():
    lines = [raw(1, 0), raw(2, None), raw(3, 10**10)]
    result = run("shares", lines=lines)
    assert [json.loads(line)["posts"] for line in result.stdout.splitlines()] == [1]
    assert "want of a date: 2" in result.stderr
    assert shares(lines, "--window", "all")[0]["posts"] == 3
    result = run("shares", lines=[b"Hola"])
    assert result.exit_code == 1 and "--window all" in result.stderr and "2015-12-18 10:39" in result.stderr
    assert shares([b"texto;created_at", b"Hola;2015-12-18 10:39"])[0]["window_start"] == "2015-12-18T10:39:00.000Z"


def test_years_between_two_posts_are_not_filled_with_empty_windows():
    assert len(shares([raw(1, -(10**8)), raw(2, 0)])) == 2


def test_records_of_an_absent_bundle_are_left_uncorrected_and_say_so(tiny):
    lines = [record(tweetcat.load(tiny), key, 0) for key in range(50)]
    result = run("shares", lines=lines)
    window = json.loads(result.stdout)
    assert (window["uncorrected"], window["shares"]["policy"]) == (50, 1)
    assert window["intervals"]["policy"] == {"low": 0, "high": 1}
    assert "--bundle" in result.stderr
    assert shares(lines, "--bundle", tiny)[0]["uncorrected"] == 0


def test_leaving_out_other_keeps_the_topics_steady_through_a_football_match():
    talk = [raw(key, 0, (POLICY, CAMPAIGN)[key % 2]) for key in range(400)]
    match = [raw(f"goal{key}", 0, "¡Golazo de Messi! Qué partidazo de fútbol del Barça") for key in range(1200)]
    (before,), (during,) = shares(talk), shares(talk + match)
    assert during["shares"]["policy"] < before["shares"]["policy"] / 2
    assert during["shares_without_other"]["policy"] == pytest.approx(before["shares"]["policy"], abs=0.1)
    assert "other" not in during["shares_without_other"]


def test_a_post_counts_for_each_of_its_labels(tiny_multi):
    (window,) = shares([raw(key, 0, f"{POLICY} ¿qué opináis?") for key in range(50)], "--bundle", tiny_multi)
    assert window["posts"] == window["counts"]["policy"] == window["counts"]["question"] == 50
    assert min(window["shares"]["policy"], window["shares"]["question"]) > 0.6


def test_an_unreadable_line_is_named_and_fails_the_run():
    result = run("shares", lines=[raw(1, 0), b'{"id": "2", "text": '])
    assert result.exit_code == 1 and "stdin:2" in result.stderr
    assert json.loads(result.stdout)["posts"] == 1


@pytest.mark.parametrize("window", ["0s", "1", "1.5m", "soon"])
def test_a_mistyped_window_gets_examples(window):
    assert "such as 30s" in run("shares", "--window", window).stderr


@pytest.mark.parametrize("bundle", ["election", "topics"])
def test_real_output_fits_the_schemas(bundle):
    schemas = json.loads(run("schema").stdout)
    assert schemas["window"] == json.loads(run("schema", "window").stdout)
    posts = [raw(1, 0), raw(2, 120, "🙂"), raw(3, None), b'{"delete": {"status": {"id_str": "9"}}}']
    records = run("classify", "--bundle", bundle, lines=posts).stdout.splitlines()
    records += run("classify", "--bundle", bundle, "--explain", "--keep", "id", lines=posts).stdout.splitlines()
    outputs = {
        "record": list(map(json.loads, records)),
        "window": shares(posts, "--bundle", bundle) + shares(posts, "--bundle", bundle, "--window", "all"),
    }
    assert list(map(len, outputs.values())) == [8, 4]
    for name, objects in outputs.items():
        for each in objects:
            jsonschema.validate(each, schemas[name])
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(objects[0] | {"model": 7}, schemas[name])


def test_an_empty_input_says_why_nothing_is_printed():
    result = run("shares")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "The input has no posts.\n")
