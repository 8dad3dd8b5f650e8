import html
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tweetcat
from tweetcat.text.fingerprints import fingerprints
from tweetcat.text.scanner import scan, words

PLAIN = "El año que viene subirán las pensiones y la educación & más"
any_text = st.text(st.characters() | st.sampled_from("#@_:./ nhtps\u0303ﬃ\ud83d"), max_size=60)


def in_alphabet(text, lower, upper):
    """The text in an alphabet whose a and A are at these code points."""
    starts = {True: lower - ord("a"), False: upper - ord("A")}
    letters = unicodedata.normalize("NFD", text)
    return "".join(chr(ord(c) + starts[c.islower()]) if c.isascii() and c.isalpha() else c for c in letters)


@pytest.mark.parametrize(
    "variant",
    [
        unicodedata.normalize("NFD", PLAIN),
        PLAIN.replace("á", "a").replace("ó", "o"),
        PLAIN.upper(),
        html.escape(PLAIN).replace("ñ", "&ntilde;").replace("á", "&#225;").replace("ó", "&#xF3;"),
        in_alphabet(PLAIN, 0x1D41A, 0x1D400),
        in_alphabet(PLAIN, 0xFF41, 0xFF21),
        in_alphabet(PLAIN, 0x24D0, 0x24B6),
        in_alphabet(PLAIN, 0x1F150, 0x1F170),
        PLAIN.replace("pensiones", "ᴘᴇɴꜱɪᴏɴᴇꜱ"),
        "\ufeff" + PLAIN.replace("en", "e\u200bn").replace("ci", "c\u00adi") + "\u200e\ud83d",
        *(PLAIN.replace(" ", space) for space in "\u00a0\u2009\u3000\u2800\u3164\n\t"),
    ],
    ids=ascii,
)
def test_a_variant_scores_as_its_plain_form(tiny, variant):
    assert words(variant) == words(PLAIN)
    np.testing.assert_array_equal(*tweetcat.load(tiny).predict_proba([variant, PLAIN]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("año ano AÑO an\u0303o São", "año ano año año sao"),
        ("#VotaPP20D", "#votapp20d vota pp 20 d"),
        ("#PSOEGana_ya", "#psoegana_ya psoe gana ya"),
        ("#EspañaEnSerio#ya", "#españaenserio españa en serio #ya ya"),
        ("expresidente voto:PP xD :Podemos", "expresidente voto pp xd podemos"),
        ("@Mariano_Rajoy: tod@s", "@mariano_rajoy tod s"),
        ("mira HTTPS://t.co/Ab?x=1&para=2 y www.example.org/a😀ya", "mira 🔗 y 🔗 😀 ya"),
        ("foto:pic.twitter.com/x1 wwwhat http", "foto 🔗 wwwhat http"),
        ("¿ﬁn?👍🏽❤️ 5% Marca™", "fin ? 👍 ❤ 5 % marca ™"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", False),
        ("https://t.co/a 😀 🇪🇸 ...", False),
        ("RT @a: http://t.co/b", False),
        ("RT @a: sí", True),
        ("#a", True),
    ],
)
def test_links_and_emoji_alone_are_not_text(text, expected):
    assert scan([text]).has_text.tolist() == [expected]


@given(st.lists(any_text, max_size=5))
def test_a_text_has_the_same_words_in_any_batch(texts):
    assert scan(texts).by_text() == [words(text) for text in texts]


@given(any_text)
def test_decomposing_a_text_changes_no_word(text):
    assert words(unicodedata.normalize("NFD", text)) == words(unicodedata.normalize("NFC", text))


@given(any_text)
def test_words_have_one_hash_exactly_when_they_have_one_spelling(text):
    found = scan([text, text.lower()])
    pairs = set(zip(found.spell(), found.hashes.tolist(), strict=True))
    assert len(pairs) == len(set(found.spell())) == len(set(found.hashes.tolist()))


@pytest.mark.parametrize("unit", [".", "#", "#a1", "@", "www.", "&", "&#1", "a", "\u0303", "ﷺ", "😀"])
def test_a_very_long_run_is_scored(tiny, unit):
    """At this length, anything quadratic would meet the test's time-out."""
    probabilities = tweetcat.load(tiny).predict_proba([f"{start}{unit * 1_000_000}" for start in ("http://a", "a ")])
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_copies_of_a_post_share_a_fingerprint():
    post = "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis"
    original, *copies, other = fingerprints([post, f"RT @a: {post[:-6]}…", f"{post.upper()} http://t.co/x", "uno dos"])
    assert copies == [original, original]
    assert other != original
