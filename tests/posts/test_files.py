import gzip
import io
import json
import tracemalloc
from datetime import datetime

import openpyxl
import pytest

from tests.posts.messages import WHEN
from tests.posts.saving import HEADER, ROWS, SAVED, delimited, workbook
from tweetcat.errors import TweetcatError
from tweetcat.posts.decoding import Decoder
from tweetcat.posts.files import read_messages, read_posts
from tweetcat.posts.limits import MAX_MESSAGE_BYTES, MAX_TEXT_CHARACTERS
from tweetcat.posts.reading import Reading


def posts(paths, **options):
    return [post for batch in read_posts(paths, Reading(**options)) for post in batch.posts]


def texts(paths, **options):
    return [post.text for post in posts(paths, **options)]


def sources(paths):
    """Of the posts, and of the problems."""
    batches = list(read_posts(paths))
    return [s for batch in batches for s in batch.sources], [p.source for batch in batches for p in batch.problems]


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_the_same_posts_however_it_was_saved(save, name):
    paths = save(name, SAVED[name])
    assert [(post.id, post.text) for post in posts(paths)] == [row[:2] for row in ROWS]
    assert sources(paths)[1] == []


@pytest.mark.parametrize("name", SAVED)
def test_what_is_replayed_decodes_to_the_same_posts(save, name):
    paths = save(name, SAVED[name])
    payloads = [payload for batch in read_messages(paths) for payload in batch.payloads]
    assert Decoder().decode(payloads).posts == posts(paths)


@pytest.mark.parametrize(
    "first", ["[VÍDEO] El debate", "Mensaje, por favor", "texto", '"Sin cerrar', "{risas} ya", "20, 30, 1", "a\u2028b"]
)
def test_plain_lines_are_not_taken_for_anything_else(save, first):
    assert texts(save("posts", f"{first}\n")) == [first]


def test_a_source_is_the_line_on_which_the_row_starts(save):
    assert sources(save("a.csv", SAVED["untidy.csv"]))[0] == ["a.csv:4", "a.csv:5", "a.csv:7", "a.csv:9"]
    assert sources(save("a.xlsx", workbook(posts=[(), (), HEADER, ROWS[0]])))[0] == ["a.xlsx:4"]
    assert sources(save("a.txt", "uno\r\n\r\ndos"))[0] == ["a.txt:1", "a.txt:3"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", b'\n{"text": "uno"}\n{"text": "cut\n{"text": "dos"}'),
        ("a.jsonl", b'\n{"text": "uno"}\n{"text": "a\xf1o"}\n{"text": "dos"}'),
        ("a.csv", 'id,text\n1,uno\n2,"sin cerrar\n3,"dos"\n'),
        ("a.csv", "id,text\n1,uno\n2,con coma, sin comillas\n3,dos\n"),
        ("a.csv", f"id,text\n1,uno\n2,{'a' * (MAX_TEXT_CHARACTERS + 1)}\n3,dos\n"),
        ("a.txt", f"\nuno\n{'ñ' * MAX_MESSAGE_BYTES}\ndos\n"),
    ],
    ids=["cut", "bad byte", "open quote", "extra cell", "long cell", "long line"],
)
def test_a_bad_row_is_reported_and_takes_no_other_with_it(save, name, content):
    assert sources(save(name, content)) == ([f"{name}:2", f"{name}:4"], [f"{name}:3"])


def test_quotation_marks_that_never_close_are_not_searched_again_from_each_line(save):
    assert len(sources(save("a.csv", "id,text\n" + '1,a","b\n' * 50_000))[1]) == 50_000


def test_tsv_without_quoting_keeps_its_quotation_marks(save):
    written = ['"Sin cerrar', '"Hola" dijo', "tres"]
    assert texts(save("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in written))) == written


def test_one_column_keeps_its_commas(save):
    assert texts(save("a.csv", 'text\nuno, dos\n"tres, cuatro"\n')) == ["uno, dos", "tres, cuatro"]
    assert texts(save("b.csv", "uno, dos\ntres\n"), text_field="1") == ["uno, dos", "tres"]


def test_columns_can_be_chosen_by_name_or_number_and_kept(save):
    paths = save("a.csv", "clave;Cuerpo;autor\n7;Hola;ana\n")
    [post] = posts(paths, text_field="cuerpo", id_field="1", keep=("autor",))
    assert (post.id, post.text, post.extra) == ("7", "Hola", {"autor": "ana"})


def test_a_workbook_gives_dates_and_small_ids_but_no_rounded_ones(save):
    rows = [("id", "text", "fecha"), (7, 2015, datetime(2015, 12, 18, 10, 39)), (677801234567890123, "Hola", None)]
    found = [(post.id, post.text, post.created_at) for post in posts(save("a.xlsx", workbook(posts=rows)))]
    assert found == [("7", "2015", WHEN), (None, "Hola", None)]


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD9000"] = "text"
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message", "cure"),
    [
        ("a.csv", delimited().decode().encode("cp1252"), "a.csv:2 is not UTF-8.*--encoding", {"encoding": "cp1252"}),
        ("a.txt", delimited().decode().encode("utf-16"), "not UTF-8.*--encoding", {"encoding": "utf-16"}),
        ("a.csv", delimited([("id", "text", "tweet"), *ROWS]), "both 'text'.*--text-field", {"text_field": "text"}),
        ("a", delimited([("id", "cuerpo", "x"), *ROWS]), "'cuerpo'.*--text-field", {"text_field": "cuerpo"}),
        ("a.csv", delimited(ROWS), "number if there is no header", {"text_field": "2"}),
        ("a.xlsx", workbook(a=[HEADER], b=[HEADER, *ROWS]), "'a', 'b'.*--sheet", {"sheet": "b"}),
        ("a.xlsx", SAVED["book.xlsx"][:500], "not an xlsx workbook", None),
        ("a.xlsx", far_corner(), "reaches XFD9000", None),
        ("a.gz", gzip.compress(delimited())[:-12], "gzip data is cut short", None),
        ("a.json", '[{"text": "uno"}, {"text": "d', "item 2: not JSON", None),
        ("a.json", '[{"text": "uno"},', "no closing bracket", None),
        ("a.json", '[{"a":' + "[" * 50_000, "nested past the limit", None),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause_and_the_option_cures_it(save, name, content, message, cure):
    paths = save(name, content)
    with pytest.raises(TweetcatError, match=message):
        posts(paths)
    if cure:
        assert texts(paths, **cure) == [row[1] for row in ROWS]


@pytest.mark.parametrize("form", ["jsonl", "json", "csv", "txt"])
def test_ten_times_the_input_takes_the_same_memory(save, form):
    text = "palabra " * 250
    item = json.dumps({"text": text})
    peaks = []
    for count in (500, 5000):
        content = {
            "jsonl": f"{item}\n" * count,
            "json": f"[{','.join([item] * count)}]",
            "csv": "id,text\n" + f"1,{text}\n" * count,
            "txt": f"{text}\n" * count,
        }[form]
        paths = save(f"a.{form}", content)
        tracemalloc.start()
        assert sum(len(batch.posts) for batch in read_posts(paths)) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
