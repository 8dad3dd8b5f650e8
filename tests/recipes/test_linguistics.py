import unicodedata

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from tests.recipes.spanish import LIWC
from tweetcat.errors import TweetcatError
from tweetcat.linguistics.hashtags import split_hashtag
from tweetcat.linguistics.lemmas import terms
from tweetcat.linguistics.lexicon import Lexicon, read_lexicon
from tweetcat.linguistics.pipelines import read_parser
from tweetcat.linguistics.stems import content_words, stem
from tweetcat.linguistics.tagger import train_tagger
from tweetcat.linguistics.tokens import Token, tokenise
from tweetcat.linguistics.treebank import read_treebank
from tweetcat.linguistics.triplets import features


@pytest.fixture(scope="module")
def parser(resources):
    return read_parser(resources / "pipeline")


@pytest.mark.parametrize(
    ("tag", "parts"),
    [
        ("CarlosBarraGalán", "carlos barra galan"),
        ("voto_útil", "voto util"),
        ("PSOEGana20D", "psoe gana 20 d"),
        ("yovotocambio", "yo voto cambio"),
        ("YOVOTOCAMBIO", "yo voto cambio"),
        ("cambio", ""),
        ("yovotoxyz", ""),
    ],
)
def test_hashtags_split_by_their_spelling_or_else_by_the_dictionary(tag, parts):
    assert split_hashtag(tag, {"yo", "voto", "votoc", "cambio", "cam", "bio"}) == parts.split()


def test_coset_svm_keeps_hashtags_marks_handles_and_links_and_stems_the_rest():
    words = content_words("¡@ana, los CANDIDATOS están en #DebateDecisivo! https://t.co/x#y")
    assert list(map(stem, words)) == ["MENTION", "candidat", "#debatedecisivo", "debat", "decis", "URL"]


def test_coset_ensemble_drops_emoticons_links_handles_and_non_letters_but_no_words():
    text = "@ana El Expresidente :D xDD ;-) pide el voto:PP 2015 en #20D 😀 http://t.co/x"
    assert terms([text], None) == [["expresidente", "pide", "voto", "pp", "#20d"]]


def test_coset_ensemble_lemmatises_all_but_hashtags(parser):
    assert terms(["El #partido gana los votos"], parser) == [["#partido", "ganar", "voto"]]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hola,Juan!", "Hola , Juan !"),
        ("#ya #hoy La #pantalla es buena #móvil", "La pantalla es buena"),
        ("gracias,@ana_b", "gracias , Ana_b"),
        ("sube un 2,5%... http://t.co/x", "sube un 2,5 % ... URL"),
    ],
)
def test_tass_rules_for_punctuation_hashtags_and_handles(text, tokens):
    assert tokenise(text) == tokens.split()


@given(st.text(st.sampled_from("aáÑñ #@_:D.1\n"), max_size=30))
def test_decomposed_accents_read_as_composed_ones(text):
    for read in (tokenise, content_words, lambda text: terms([text], None)):
        assert read(unicodedata.normalize("NFD", text)) == read(text)


def test_the_tagger_learns_rules_that_correct_its_first_guess(resources):
    tagger = train_tagger(read_treebank([resources / "toy.conllu"]))
    words = ["yo", "juego", "el", "juego"]
    assert tagger.first_guess.tag(words)[1][1] == "NOUN|Number=Sing"
    assert [tag for _, tag in tagger.brill().tag(words)][1::2] == ["VERB|Number=Sing", "NOUN|Number=Sing"]


def test_only_the_doubled_tagger_knows_a_word_without_its_accent():
    sentences = [[("él", "PRON"), ("jugó", "VERB")]] * 3
    assert train_tagger(sentences).brill().tag(["el", "jugo"]) == [("el", "PRON"), ("jugo", "VERB")]
    assert train_tagger(sentences, doubled=False).brill().tag(["jugo"]) != [("jugo", "VERB")]


def test_a_treebank_keeps_contractions_whole(tmp_path):
    rows = [("1-2", "del", "_"), ("1", "de", "ADP"), ("2", "el", "DET"), ("2.1", "_", "_"), ("3", "mar", "NOUN")]
    file = tmp_path / "a.conllu"
    file.write_text("# text\r\n" + "".join(f"{at}\t{word}\t_\t{tag}" + "\t_" * 6 + "\r\n" for at, word, tag in rows))
    assert read_treebank([file]) == [[("del", "ADP"), ("mar", "NOUN")]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_liwc_dictionary_matches_words_lemmas_and_stems(tmp_path, encoding):
    (tmp_path / "a.dic").write_text(LIWC + "mamá\t3\n", encoding=encoding, newline="\r\n")
    lexicon = read_lexicon(tmp_path / "a.dic")
    assert lexicon.categories("Impuestos", "impuesto") == ["money", "politics"]
    assert lexicon.categories("pensión", "pensión") == ["money"]
    assert lexicon.categories("MAMA", "mama") == ["family"]
    assert lexicon.categories("mesa", "mesa") == []


def test_the_open_lexicon_gives_the_categories_of_every_column(tmp_path):
    (tmp_path / "a.tsv").write_text("lemma\tlexnames\ttopic_domains\ngol\tnoun.act\tsoccer,sport\n%\tnoun.quantity\t\n")
    assert read_lexicon(tmp_path / "a.tsv").categories("goles", "gol") == ["noun.act", "soccer", "sport"]


@pytest.mark.parametrize("read", [read_lexicon, lambda path: read_treebank([path]), read_parser])
@pytest.mark.parametrize("content", [None, b"", b"hola\n", b"\x81\x8d\xff"])
def test_a_wrong_resource_is_named(tmp_path, read, content):
    if content is not None:
        (tmp_path / "wrong").write_bytes(content)
    with pytest.raises(TweetcatError, match="wrong"):
        read(tmp_path / "wrong")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("word/arc/word", {"equipos amod argentinos"}),
        ("tag//word", {"NOUN _ argentinos"}),
        ("category/arc/lemma", {"leisure amod argentino", "sports amod argentino"}),
        ("category/arc/tag", {"leisure amod ADJ", "sports amod ADJ"}),
        ("/arc/fine-tag", {"_ amod ADJ|Number=Plur"}),
        ("lemma/arc/category", set()),
        ("lemma-bigram", {"equipo argentino"}),
        ("category", {"leisure", "sports"}),
    ],
)
def test_triplets_generalise_as_in_the_papers_example(name, expected):
    tokens = [
        Token("Equipos", "equipo", 0, "ROOT", "NOUN"),
        Token("argentinos", "argentino", 0, "amod", "ADJ|Number=Plur"),
    ]
    lexicon = Lexicon({"equipo": ["leisure", "sports"]})
    assert features(tokens, [name], lexicon) == {f"{name} {values}" for values in expected}


def test_the_parser_finds_lemmas_heads_and_arcs(parser):
    empty, tokens = parser.parse([[], ["el", "partido", "gana", "los", "votos"]])
    assert empty == []
    assert tokens[1::3] == [Token("partido", "partido", 2, "nsubj"), Token("votos", "voto", 2, "obj")]


def test_the_parser_forgets_the_words_of_a_stream(parser):
    parser.parse([["el", "voto"]])
    before = len(parser._nlp.vocab.strings)
    parser.parse([[f"palabra{number}", "nueva"] for number in range(300)])
    assert len(parser._nlp.vocab.strings) < before + 20


def test_the_rebuilt_parser_agrees_with_the_real_pipeline(vectors, data):
    sentences = [[word for word, _ in tagged] for tagged in read_treebank([data / "treebank/es_gsd-ud-test.conllu"])]
    sentences = [words[:-1] for words in sentences if all(map(str.isalpha, words[:-1]))][:40]
    nlp = spacy.load(vectors, exclude=["ner"])
    docs = nlp.pipe(Doc(nlp.vocab, words, [True] * (len(words) - 1) + [False]) for words in sentences)
    theirs = [Token(word.text, word.lemma_, word.head.i, word.dep_) for doc in docs for word in doc]
    ours = [token for tokens in read_parser(vectors).parse(sentences) for token in tokens]
    # The vectors are kept at half precision.
    assert sum(a == b for a, b in zip(ours, theirs, strict=True)) >= 0.99 * len(ours) > 300
