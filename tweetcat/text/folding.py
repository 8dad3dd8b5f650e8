"""What each character reads as, once case, accents and decoration are gone."""

import re
import unicodedata

# A folded character holds its code point in the low bits and one of these classes above them.
POINT = (1 << 21) - 1
SPACE, PUNCTUATION, SYMBOL, DIGIT, LOWER, UPPER = (number << 21 for number in range(6))
TILDE = 0x303
"""The one accent that is kept, after an n: año and ano are different words."""

_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # Letters and symbols by category, but they print as spaces.
_UNSEEN = re.compile("[\ufffc\ufffd\U0001f3fb-\U0001f3ff]")  # Replacement characters and skin tones.
_TELLING = "?%"  # Punctuation that says something of the topic.
# Alphabets that Unicode does not decompose, such as small capitals and white-on-black circles.
_DECORATED = re.compile(r"(?:.* )?LATIN (?:(?:SMALL|CAPITAL) LETTER|LETTER SMALL CAPITAL) ([A-Z])")


def fold(character: str) -> list[int]:
    """None for an invisible character or an accent, several for a ligature."""
    category = unicodedata.category(character)
    if character.isspace() or character in _BLANKS:
        return [SPACE | ord(" ")]
    if category in ("Cc", "Cf", "Cs") or _UNSEEN.match(character):
        return []
    if decorated := _DECORATED.fullmatch(name := unicodedata.name(character, "")):
        return [(UPPER if "CAPITAL LETTER" in name else LOWER) | ord(decorated[1].lower())]
    plain = unicodedata.normalize("NFKD", character)
    if category == "So" and len(plain) > 1:  # Spelt out, ™ would become part of the word before it.
        plain = character
    return [folded for part in plain for folded in _classify(part)]


def _classify(character: str) -> list[int]:
    category = unicodedata.category(character)
    if category[0] == "M":
        return [TILDE] if ord(character) == TILDE else []
    if category[0] == "L":
        case = UPPER if character.isupper() else LOWER
        return [case | ord(letter) for letter in character.upper().casefold() if letter.isalpha()]
    if category == "Nd":
        return [DIGIT | ord(str(unicodedata.decimal(character)))]
    if category in ("So", "Sc", "Cn", "Co") or character in _TELLING:  # Cn: an emoji newer than this Python.
        return [SYMBOL | ord(character)]
    return [(SPACE if character == " " else PUNCTUATION) | ord(character)]
