"""NLTK's Brill tagger, kept as data: a first guess for each word, then rules that correct it from its neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from nltk.tag.brill import BrillTagger, Pos, Word
from nltk.tag.brill_trainer import BrillTaggerTrainer
from nltk.tbl import Rule, Template

from tweetcat.linguistics.spelling import unaccented
from tweetcat.linguistics.treebank import Tagged

_FEATURES = {"Pos": Pos, "Word": Word}
_MOST_RULES = 300

_Offsets = Annotated[list[Annotated[int, Meta(ge=-3, le=3)]], Meta(min_length=1)]


class Correction(msgspec.Struct, frozen=True, array_like=True):
    """Change one tag to another where, for each condition, a tag or word at one of the offsets has the value."""

    before: str
    after: str
    conditions: list[tuple[Literal["Pos", "Word"], _Offsets, str]]


class FirstGuess(msgspec.Struct, frozen=True):
    """A known word's commonest tag; for any other, the commonest among rare words of its shape and ending."""

    words: dict[str, str]
    endings: dict[str, str]

    def tag(self, words: Sequence[str]) -> Tagged:
        return [(word, self._guess(word, opens=position == 0)) for position, word in enumerate(words)]

    def _guess(self, word: str, opens: bool) -> str:
        known = self.words.get(word) or ((opens or word.isupper()) and self.words.get(word.lower()))
        return known or next((self.endings[ending] for ending in _endings(word) if ending in self.endings), "X")


class Tagger(msgspec.Struct, frozen=True):
    first_guess: FirstGuess
    corrections: list[Correction]

    def brill(self) -> BrillTagger:
        rules = [
            Rule("", rule.before, rule.after, [(_FEATURES[kind](at), value) for kind, at, value in rule.conditions])
            for rule in self.corrections
        ]
        return BrillTagger(self.first_guess, rules)


def without_accents(sentences: Iterable[Tagged]) -> list[Tagged]:
    return [[(unaccented(word), tag) for word, tag in sentence] for sentence in sentences]


def train_tagger(sentences: list[Tagged], doubled: bool = True) -> Tagger:
    """`doubled` adds a copy of each sentence without its accents, as people type on Twitter."""
    copies = 2 if doubled else 1
    seen = Counter(word for sentence in sentences for word, _ in sentence)
    once = {word for word, count in seen.items() if count == 1}
    if doubled:
        once |= {unaccented(word) for word in once} - seen.keys()
        sentences = sentences + without_accents(sentences)
    pairs = [pair for sentence in sentences for pair in sentence]
    words = _commonest(pairs)
    endings = _commonest((ending, tag) for word, tag in pairs if word in once for ending in _endings(word))
    # The rules are learnt as if words seen once were unknown, or they would never meet an unknown word's mistakes.
    forgetful = FirstGuess({word: tag for word, tag in words.items() if word not in once}, endings)
    trainer = BrillTaggerTrainer(forgetful, _templates(), deterministic=True)
    rules = trainer.train(sentences, max_rules=_MOST_RULES, min_score=2 * copies, min_acc=0.6).rules()
    return Tagger(FirstGuess(words, endings), [_correction(rule) for rule in rules])


def _templates() -> list[Template]:
    windows = [[-1], [1], [-2, -1], [1, 2]]
    return [
        *(Template(Pos(window)) for window in windows),
        *(Template(Word([side])) for side in (-1, 1)),
        *(Template(Word([0]), Pos([side])) for side in (-1, 1)),
        Template(Pos([-1]), Pos([1])),
    ]


def _correction(rule: Rule) -> Correction:
    held = rule.encode_json_obj()
    conditions = [(feature.PROPERTY_NAME, list(feature.positions), value) for feature, value in held["conditions"]]
    return Correction(held["original"], held["replacement"], conditions)


def _endings(word: str) -> Iterator[str]:
    """From the most telling to the least, each marked with the word's shape."""
    shape = "A" if word[0].isupper() else "a" if word[0].isalpha() else "9" if word[0].isdigit() else "."
    if shape == "a":
        yield from (shape + word[-length:] for length in (4, 3, 2, 1))
    yield shape


def _commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, tag in pairs:
        tags[key][tag] += 1
    return {key: counts.most_common(1)[0][0] for key, counts in tags.items()}
