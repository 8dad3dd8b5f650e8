"""Labelled files to a corpus."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from tweetcat.errors import TweetcatError
from tweetcat.labelling import model_text
from tweetcat.posts import coset, names
from tweetcat.posts.files import Opened, Paths, Payloads, Piece, open_files, pieces, problems
from tweetcat.posts.formats.other import named
from tweetcat.posts.formats.shape import Mismatch
from tweetcat.posts.paths import value_at
from tweetcat.posts.reading import Problem, Reading
from tweetcat.posts.recognising import parse
from tweetcat.posts.spreadsheet import unguarded
from tweetcat.posts.tables import Rows
from tweetcat.training.corpora.labels import Example, label_lists
from tweetcat.training.corpora.tass import read_tass
from tweetcat.training.corpus import Corpus


def read_corpus(paths: Paths, **options: Any) -> tuple[Corpus, list[Problem]]:
    """The rows that have a text and a label, and the rows left out. `options` are the fields of `Reading`."""
    reading = Reading(**options)
    examples, left_out, files = [], [], []
    for file in open_files(paths, reading):
        files.append(file.name)
        for row in read_tass(file, reading) if file.form == "xml" else _examples(file, reading):
            if isinstance(row, Problem):
                left_out.append(row)
            else:
                examples.append(row)
    texts, labels = [], []
    for example, own in zip(examples, label_lists(examples, reading.label_separator), strict=True):
        if own and (text := example.text.strip()):
            texts.append(text)
            labels.append(own)
        else:
            left_out.append(Problem(example.source, "no text" if own else "no label", unreadable=False))
    if not texts:
        cause = f" ({left_out[0]})" if left_out else ""
        raise TweetcatError(
            f"No row of {', '.join(files)} has both a text and a label{cause}. "
            "Fill in the labels, or name the columns with --text-field and --label-field."
        )
    return Corpus.of(texts, labels, [PurePath(file).name for file in files]), left_out


def _examples(file: Opened, reading: Reading) -> Iterator[Example | Problem]:
    for piece in pieces(file, reading):
        decoded = piece.decode()
        yield from problems(file, piece, decoded)
        for post, row in zip(decoded.posts, decoded.rows, strict=True):
            source = f"{file.name}:{piece.numbers[row]}"
            try:
                text = "\n".join(filter(None, coset.split_quote(model_text(post))))
                yield Example(source, text, _cells(piece, row, source, reading.label_fields))
            except (ValueError, RecursionError) as error:
                yield Problem(source, str(error) or "the label is nested too deeply")


def _cells(piece: Piece, row: int, source: str, chosen: tuple[str, ...]) -> list[str | list[str]]:
    """A row's labels as they were written."""
    if isinstance(piece, Rows):
        return _table_cells(piece, row, chosen)
    if not isinstance(piece, Payloads):
        raise TweetcatError(
            f"{source}: no header names the text and the label. Add one, or pass --text-field and --label-field."
        )
    message = parse(piece.payloads[row])[1] or {}
    try:
        values = [value_at(message, path) for path in chosen] or [named(message, names.LABEL)]
    except Mismatch as error:
        raise TweetcatError(f"{source}: {error}.") from None
    return [list(map(_name, value)) if isinstance(value, list) else _name(value) for value in values]


def _name(value: object) -> str:
    if isinstance(value, dict | list):
        raise ValueError("the label is neither a name nor a list of names")
    return "" if value is None else str(value)


def _table_cells(table: Rows, row: int, chosen: tuple[str, ...]) -> list[str | list[str]]:
    header, cells = table.header, table.rows[row]
    columns = [header.column(names.LABEL, name) for name in chosen or (None,)]
    if columns == [None]:
        raise TweetcatError(f"{header.file} has no label column. Give --label-field one of: {header}.")
    written = [unguarded(cells[column]).strip() for column in columns if column is not None and column < len(cells)]
    if not header.is_coset:
        return list(written)
    if unknown := [code for code in written if code and not coset.label(code)]:
        raise ValueError(f"{unknown[0][:30]!r} is not one of COSET's codes, {', '.join(coset.LABELS)}")
    return list(filter(None, map(coset.label, written)))
