"""One small table, saved in the ways that people save it."""

import csv
import gzip
import io
import json

import openpyxl

HEADER = ("id", "text", "label")
ROWS = [
    ("677801234567890121", "Bajarán el IVA, según él", "policy"),
    ("677801234567890122", '"Ganaremos" dice; las encuestas no', "political"),
    ("677801234567890123", "@ana Mitin en Málaga\ncon música", "campaign"),
    ("677801234567890124", "La educación del año que viene", "policy"),
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows=(HEADER, *ROWS), **dialect):
    sheet = io.StringIO()
    csv.writer(sheet, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return sheet.getvalue().encode()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def json_lines(objects=OBJECTS):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in objects).encode()


UNTIDY = [("Tweets", "", ""), (), (" ID", "TWEET ", "Etiqueta"), *ROWS[:2], ("", "", ""), *ROWS[2:], ()]

SAVED = {
    "clean.csv": delimited(),
    "excel.csv": b"\xef\xbb\xbf" + delimited(delimiter=";").replace(b"\n", b"\r\n"),
    "hinted.csv": b"sep=;\n" + delimited(delimiter=";"),
    "old-mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "untidy.csv": delimited(UNTIDY),
    "joined.csv": delimited([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]).rstrip(),
    "guarded.csv": delimited([HEADER, *((f'="{key}"', text.replace("@", "'@"), label) for key, text, label in ROWS)]),
    "spanish.tsv": delimited([("id", "Texto", "Categoría"), *ROWS], delimiter="\t"),
    "excel.txt": delimited(UNTIDY, delimiter="\t"),
    "no-suffix": delimited(),
    "table.csv.gz": gzip.compress(delimited()),
    "book.xlsx": workbook(notes=[("Read me",)], posts=[("", *row) for row in UNTIDY]),
    "lines.jsonl": b"\xef\xbb\xbf" + json_lines().replace(b"\n", b"\r\n\r\n"),
    "lines.gz": gzip.compress(json_lines()),
    "array.json": json.dumps(OBJECTS).encode(),
    "printed.json": "\n".join(json.dumps(item, indent=2) for item in OBJECTS).encode(),
    "tweets.js": b"window.YTD.tweets.part0 = " + json.dumps(OBJECTS, indent=2).encode(),
}
