import csv
import io
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from tests.posts.messages import POSTS, status
from tests.posts.saving import json_lines
from tweetcat.cli import main

EVERY_FORMAT = json_lines(message for message, *_ in POSTS.values())
FROM_INPUT = ("id", "platform", "kind", "ref_id", "lang", "created_at", "label")


@pytest.fixture
def classify(tiny):
    return lambda *args, input=None: CliRunner().invoke(main, ["classify", "--bundle", str(tiny), *args], input=input)


@pytest.fixture
def start(tiny):
    command = [sys.executable, "-c", "from tweetcat.cli import main; main()", "classify", "--bundle", tiny]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return lambda *args, **options: subprocess.Popen([*command, *args], **pipes | options)


def records(result):
    return [json.loads(line) for line in result.stdout_bytes.splitlines()]


def test_posts_without_an_exact_id_take_their_source(classify):
    found = records(classify(input="id,text\n1.68E+18,Hola\n1.68E+18,Adiós\n"))
    assert [record["id"] for record in found] == ["stdin:2", "stdin:3"]


def test_unreadable_rows_are_named_and_fail_the_run_once_the_rest_are_labelled(classify):
    result = classify(input='{"text": "Hola"}\n{"text\n{"limit": {}}\n{"text": "Adiós"}\n')
    assert (result.exit_code, len(records(result))) == (1, 2)
    assert result.stderr.startswith("stdin:2: not JSON")
    assert "Passed over 1 row" in result.stderr


def test_keep_adds_fields_and_no_text_removes_the_texts(classify):
    message = json_lines([status(user={"screen_name": "ana"}, quoted_status=status())])
    [record] = records(classify("--keep", "user.screen_name", "--no-text", input=message))
    assert (record["extra"], record["text"], record["quoted_text"]) == ({"user.screen_name": "ana"}, None, None)
    assert record["label"]


@pytest.mark.parametrize("output", ["json", "csv"])
def test_history_can_be_labelled_again(classify, output):
    first = records(classify(input=EVERY_FORMAT))
    again = records(classify(input=classify("--format", output, input=EVERY_FORMAT).stdout_bytes))
    assert len(first) > len(POSTS)
    for before, after in zip(first, again, strict=True):
        assert [before[key] for key in FROM_INPUT] == [after[key] for key in FROM_INPUT]
        assert (before["text"] or "", before["quoted_text"]) == (after["text"] or "", after["quoted_text"])


def test_no_cell_of_the_csv_is_a_formula(classify):
    message = json_lines([{"id": "+1", "text": "=SUM(A1) impuestos", "quoted_text": "-2", "by": "@ana", "lang": "=1"}])
    sheet = classify("--format", "csv", "--keep", "by", "--explain", input=message).stdout_bytes.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(sheet))
    cells = [row[name] for name in ("id", "text", "quoted_text", "extra.by", "lang")]
    assert cells == ["'+1", "'=SUM(A1) impuestos", "'-2", "'@ana", "'=1"]


def test_the_table_has_a_line_for_each_post_and_no_escape_sequences(classify):
    message = json_lines([{"id": "1", "text": "=Bajar\n\x1b[2J impuestos"}, {"id": "2", "text": "😀"}])
    heading, first, second = classify("--format", "table", "--explain", input=message).stdout.splitlines()
    assert heading.split() == ["id", "label", "confidence", "explanation", "text"]
    assert first[heading.index("text") :] == "'=Bajar [2J impuestos"
    assert second.split() == ["2", "(no_text)", "😀"]


def test_training_reports_skipped_rows_and_fails_only_for_unreadable_ones(save, tiny):
    rows = "text,label\nIVA,policy\nHola,\nAdiós,\nPactos,political\n"
    evaluate = ["evaluate", "--bundle", str(tiny), "--json"]
    blank = CliRunner().invoke(main, evaluate + save("a.csv", rows))
    assert blank.exit_code == 0
    assert "a.csv: left out 2 rows with no label, at lines 3-4." in blank.stderr
    broken = CliRunner().invoke(main, evaluate + save("a.csv", rows + "uno, dos,policy\n"))
    assert (broken.exit_code, json.loads(broken.stdout)["accuracy"]) == (1, json.loads(blank.stdout)["accuracy"])
    assert "a.csv:6" in broken.stderr


@pytest.mark.parametrize(("header", "line"), [("", "%s"), ("", '{"text": "%s"}'), ("id,text\n", '1,"%s"')])
def test_a_live_pipe_is_answered_at_once_and_a_closed_one_ends_quietly(start, header, line):
    with start(bufsize=0, env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}) as process:
        process.stdin.write(header.encode())
        for text in ("Más becas", "Menos impuestos"):
            process.stdin.write(f"{line % text}\n".encode())
            assert json.loads(process.stdout.readline())["text"] == text
        process.stdout.close()
        process.stdin.write(f"{line % 'Nadie lee'}\n".encode())
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_progress_is_shown_on_a_terminal(start, save):
    screen, terminal = pty.openpty()
    with start(*save("a.txt", "Hola\n" * 3), stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        assert len(process.stdout.readlines()) == 3
        shown = b""
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert b"3 posts" in shown
