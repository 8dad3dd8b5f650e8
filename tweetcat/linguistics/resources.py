"""Reaching what the analysis depends on, and naming it when it is missing."""

import importlib
from pathlib import Path
from types import ModuleType

from tweetcat.errors import TweetcatError


def read_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise TweetcatError(f"{path} is not UTF-8. Save it again as UTF-8.") from None
    except OSError as error:
        raise TweetcatError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def import_spacy() -> ModuleType:
    try:
        return importlib.import_module("spacy")
    except ImportError:
        raise TweetcatError("Lemmas and parses need spaCy. Install it with: pip install 'tweetcat[recipes]'") from None
