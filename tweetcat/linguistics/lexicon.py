"""Psychometric categories of words, from a LIWC `.dic` file or a table of lemmas and their WordNet categories."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tweetcat.errors import TweetcatError
from tweetcat.linguistics.resources import read_lines
from tweetcat.linguistics.spelling import folded, plain

_LONGEST_STEM = 30


class Lexicon(msgspec.Struct, frozen=True):
    entries: dict[str, list[str]] = {}
    """By folded word. One that ends in `*` stands for every word that starts so."""

    def categories(self, word: str, lemma: str) -> list[str]:
        """Those of the word, or else of its lemma, or else of its longest stem."""
        word = folded(word)
        stems = (word[:length] + "*" for length in range(min(len(word), _LONGEST_STEM), 0, -1))
        return (
            self.entries.get(word)
            or self.entries.get(folded(lemma))
            or next((self.entries[stem] for stem in stems if stem in self.entries), [])
        )


def read_lexicon(path: Path) -> Lexicon:
    lines = [line for line in map(str.strip, read_lines(path)) if line]
    entries: defaultdict[str, set[str]] = defaultdict(set)
    for word, categories in _liwc(lines) if "%" in lines else _table(lines):
        if categories:
            entries[folded(plain(word))].update(categories)
    if not entries:
        raise TweetcatError(
            f"{path} gives no word a category. Pass a LIWC .dic file, or lines of a lemma, a tab and its categories."
        )
    return Lexicon({word: sorted(categories) for word, categories in entries.items()})


def _liwc(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Between two `%` lines come the categories' numbers and names; after them, words with their numbers."""
    names: dict[int, str] = {}
    marks = 0
    for line in lines:
        first, *rest = line.split()
        if line == "%":
            marks += 1
        elif marks == 1 and first.isdecimal() and rest:
            names[int(first)] = rest[0]
        elif marks > 1:
            word, *fields = re.split(r"\s+(?=[\d<(])", line)
            numbers = [int(field) for field in fields if field.isdecimal()]
            yield word, [names[number] for number in numbers if number in names]


def _table(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    for line in lines:
        lemma, *columns = line.split("\t")
        if lemma != "lemma":
            yield lemma, [name.strip() for column in columns for name in column.split(",") if name.strip()]
