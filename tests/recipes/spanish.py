"""A model-written toy Spanish: a treebank, a lexicon, and a spaCy pipeline built like es_core_news_md but tiny."""

from collections import Counter
from itertools import product

import numpy as np
import spacy
from spacy.strings import get_string_id
from spacy.tokens import Doc

from tests.tiny import written
from tweetcat.linguistics.parser import Grammar, ParserData, blank_pipeline
from tweetcat.text.scanner import words

SINGULAR, PLURAL = "Number=Sing", "Number=Plur"
NOUNS = ["partido", "candidato", "gobierno", "debate", "pacto", "voto", "cálculo", "juego"]
VERBS = ["gana", "busca", "critica", "apoya"]
LIWC = "%\n1\tpolitics\n2\tmoney\n3\tfamily\n%\npartido\t1\nvot*\t1\nimpuesto\t1\t2\npension*\t2\nhijo\t3\nmadre\t3\n"


def sentences():
    """Subject, verb and object. Each word is its form, tag, features, head's position and arc."""
    for subject, verb, thing in product(NOUNS, VERBS, NOUNS[::3]):
        yield [
            ("el", "DET", SINGULAR, 1, "det"),
            (subject, "NOUN", SINGULAR, 2, "nsubj"),
            (verb, "VERB", SINGULAR, 2, "ROOT"),
            ("los", "DET", PLURAL, 4, "det"),
            (thing + "s", "NOUN", PLURAL, 2, "obj"),
        ]
    # Only the word before tells this verb from the noun.
    for thing in NOUNS:
        yield [
            ("yo", "PRON", SINGULAR, 1, "nsubj"),
            ("juego", "VERB", SINGULAR, 1, "ROOT"),
            ("el", "DET", SINGULAR, 3, "det"),
            (thing, "NOUN", SINGULAR, 1, "obj"),
        ]


def conllu():
    def line(position, word, tag, features, head, arc):
        return f"{position + 1}\t{word}\t_\t{tag}\t_\t{features}\t{0 if head == position else head + 1}\t{arc}\t_\t_\n"

    return "\n".join("".join(line(at, *word) for at, word in enumerate(sentence)) for sentence in sentences())


def write_resources(folder):
    (folder / "toy.conllu").write_text(conllu(), encoding="utf-8")
    (folder / "toy.dic").write_text(LIWC, encoding="utf-8")
    _trained_pipeline().to_disk(folder / "pipeline")
    return folder


def _trained_pipeline():
    spacy.util.fix_random_seed(0)
    known = [word for word, _ in Counter(words(" ".join(written().texts))).most_common(200)]
    arcs = {"det": 1, "nsubj": 1, "obj": 1, "dep": 1}
    grammar = Grammar(
        width=16,
        hidden_width=8,
        depth=1,
        rows=[64, 16, 32, 8, 4, 4],
        tags=sorted({f"{features}|POS={tag}" for sentence in sentences() for _, tag, features, *_ in sentence}),
        moves={0: {"": 1}, 1: {"": 1}, 2: arcs, 3: arcs, 4: {"ROOT": 1}},
        lemma_rules={get_string_id("noun_plural"): [("s", "")]},
        lemma_rules_groups={get_string_id("noun"): [("noun_plural", [PLURAL])]},
        lemma_index={get_string_id("noun"): NOUNS},
        lemma_exc={get_string_id("verb"): {verb: [verb + "r"] for verb in VERBS}},
    )
    vectors = np.random.default_rng(0).normal(size=(len(known), 8)).astype(np.float16)
    keys = np.array([get_string_id(word) for word in known], np.uint64)
    nlp = blank_pipeline(ParserData(grammar, np.zeros(0), vectors, keys, np.arange(len(known))))
    for word in known:
        nlp.vocab.strings.add(word)
    examples = []
    for sentence in sentences():
        forms, tags, features, heads, deps = map(list, zip(*sentence, strict=True))
        tree = {"pos": tags, "morphs": features, "heads": heads, "deps": deps}
        examples.append(spacy.training.Example.from_dict(Doc(nlp.vocab, forms), tree))
    optimiser = nlp.create_optimizer()
    optimiser.learn_rate = 0.02
    for _ in range(25):
        nlp.update(examples, sgd=optimiser)
    return nlp
