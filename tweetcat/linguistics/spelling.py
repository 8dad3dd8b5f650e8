"""Undoing the ways in which one text can be typed."""

import re
import unicodedata

from tweetcat.text.entities import unescape

LINK = re.compile(r"https?://\S*|\bwww\.\S+", re.IGNORECASE)

_INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\ud800-\udfff]")
# Normalising takes quadratic time over a run of combining marks, so a blank breaks any run that could be one.
_LONG_RUN = re.compile(r"[^\x00-\x7f]{100}")
# Not ñ, which is a letter of its own: `año` and `ano` are different words.
_ACCENTS = str.maketrans("áéíóúüàèìòùïÁÉÍÓÚÜÀÈÌÒÙÏ", "aeiouuaeiouiAEIOUUAEIOUI")


def plain(text: str) -> str:
    """The text without entities, invisible characters, decorative alphabets or decomposed accents."""
    visible = _INVISIBLE.sub("", unescape(text))
    return unicodedata.normalize("NFKC", _LONG_RUN.sub(r"\g<0> ", visible))


def unaccented(text: str) -> str:
    return text.translate(_ACCENTS)


def folded(text: str) -> str:
    return unaccented(text.lower())
