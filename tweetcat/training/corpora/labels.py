"""Labels as people type them, to one name each."""

import re
import unicodedata
from collections import Counter, defaultdict
from typing import NamedTuple

from tweetcat.errors import TweetcatError

_LIST = re.compile(r"\[(.*)\]")  # As pandas saves a column of lists.
_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)[.,]0+")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")


class Example(NamedTuple):
    source: str
    text: str
    cells: list[str | list[str]]
    """A string may hold several labels. A list has been split already."""


def label_lists(examples: list[Example], separator: str | None) -> list[list[str]]:
    """Spellings that differ only as typing does are one label: in lower case if any is, and then the commonest."""
    lists = [[label for cell in example.cells for label in _split(cell, separator)] for example in examples]
    if separator is None:
        _refuse_doubtful_commas(examples, lists)
    counts = Counter(label for labels in lists for label in labels)
    preferred = sorted(counts, key=lambda label: (label.islower(), not label.endswith("."), counts[label], label))
    spelling = {_plain(label): label for label in preferred}
    names = {label: spelling[_plain(label)] for label in counts}
    return [[names[label] for label in labels] for labels in lists]


def _plain(label: str) -> str:
    """Without case, acute accents or a closing full stop. Other signs count: TASS has both P and P+."""
    return unicodedata.normalize("NFD", label.casefold()).replace("\u0301", "").rstrip(".")


def _split(cell: str | list[str], separator: str | None) -> list[str]:
    if isinstance(cell, list):
        parts = cell
    elif number := _WHOLE_NUMBER.fullmatch(cell):
        parts = [number[1]]
    elif listed := _LIST.fullmatch(cell):
        parts = [part.strip(" '\"") for part in listed[1].split(",")]
    elif separator is None:
        parts = re.split(r"[|;,\n]", cell)
    else:
        parts = [cell] if separator == "none" else cell.split(separator)
    tidied = (" ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", part)).split()) for part in parts)
    return list(filter(None, tidied))


def _refuse_doubtful_commas(examples: list[Example], lists: list[list[str]]) -> None:
    """Names that never occur apart may be one label with a comma in it, such as "arts, culture"."""
    company = defaultdict(set)
    groups = [frozenset(map(str.casefold, labels)) for labels in lists]
    for group in set(groups):
        for label in group:
            company[label].add(group)
    for example, group in zip(examples, groups, strict=True):
        if len(group) > 1 and all(len(company[label]) == 1 for label in group):
            for cell in example.cells:
                if isinstance(cell, str) and "," in cell and not _LIST.fullmatch(cell):
                    raise TweetcatError(
                        f"{example.source}: {cell[:60]!r} could be one label or several. "
                        "Pass --label-separator , for several, or --label-separator none for one. "
                        "If it is no label at all, check --label-field."
                    )
