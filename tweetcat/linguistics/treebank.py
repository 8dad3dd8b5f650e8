"""Reading a Universal Dependencies treebank, such as AnCora, from CoNLL-U files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tweetcat.errors import TweetcatError
from tweetcat.linguistics.resources import read_lines

Tagged = list[tuple[str, str]]


def read_treebank(paths: Sequence[Path]) -> list[Tagged]:
    """Each sentence's words with their fine-grained tags."""
    sentences = [sentence for path in paths for sentence in _sentences(path) if sentence]
    if not sentences:
        raise TweetcatError(f"There is no sentence in {', '.join(map(str, paths))}. Pass a CoNLL-U file.")
    return sentences


def _sentences(path: Path) -> Iterator[Tagged]:
    sentence: Tagged = []
    contraction, last_part = "", 0
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            yield sentence
            sentence, last_part = [], 0
            continue
        fields = line.split("\t")
        if line.startswith("#") or (len(fields) == 10 and "." in fields[0]):
            continue
        first, _, last = fields[0].partition("-")
        if len(fields) != 10 or not fields[1] or not (first + last).isdecimal():
            raise TweetcatError(f"{path}:{number} is not CoNLL-U, which has a number and nine more columns a word.")
        word, tag = fields[1], f"{fields[3]}|{fields[5]}".removesuffix("|_")
        # A treebank splits `del` into `de el`, but a tweet does not: the whole takes the tag of its first part.
        if last:
            contraction, last_part = word, int(last)
        elif contraction or int(first) > last_part:
            sentence.append((contraction or word, tag))
            contraction = ""
    yield sentence
