from itertools import compress

import pytest

from tests.posts.messages import LONG, QUOTE, WHOLE, status
from tests.posts.saving import ROWS, SAVED, delimited, json_lines, workbook
from tweetcat.errors import TweetcatError
from tweetcat.training.corpora import read_corpus

TASS = """<?xml version="1.0" encoding="UTF-8"?>
<tweets>
 <tweet><content><![CDATA[Goles &amp; votos]]></content>
  <sentiments><polarity><value>P+</value></polarity><polarity><entity>x</entity><value>N</value></polarity></sentiments>
  <topics><topic>fútbol</topic><topic>política</topic></topics></tweet>
 <tweet><content>Hola</content><sentiments><polarity><value>P</value></polarity></sentiments><topics/></tweet>
</tweets>"""


def examples(paths, **options):
    corpus, _ = read_corpus(paths, **options)
    return [(text, *compress(corpus.labels, row)) for text, row in zip(corpus.texts, corpus.truth, strict=True)]


def labelled(*cells):
    return delimited([("text", "label"), *(("Hola", cell) for cell in cells)])


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_the_same_corpus_however_it_was_saved(save, name):
    assert examples(save(name, SAVED[name])) == [row[1:] for row in ROWS]


def test_labels_typed_in_several_ways_are_one(save):
    paths = save("a.csv", labelled("Política ", "Política", "política", "POLITICA", "política.", "P", "P+", "1", "1.0"))
    assert read_corpus(paths)[0].labels == ("1", "P", "P+", "política")


@pytest.mark.parametrize("cell", ["a|b", "a; b", "b, a", "['a', 'b']", '["a","b"]'])
def test_a_cell_may_hold_several_labels(save, cell):
    assert examples(save("a.csv", labelled("a", cell))) == [("Hola", "a"), ("Hola", "a", "b")]


def test_labels_may_stand_in_several_columns(save):
    paths = save("a.xlsx", workbook(posts=[("text", "uno", "dos"), ("Hola", 1, 2), ("Adiós", 2, None)]))
    assert examples(paths, label_fields=("uno", "dos")) == [("Hola", "1", "2"), ("Adiós", "2")]


def test_a_comma_that_may_be_part_of_a_name_is_not_guessed(save):
    paths = save("a.csv", labelled("sport", "arts, culture"))
    with pytest.raises(TweetcatError, match=r"a\.csv:3.*--label-separator"):
        read_corpus(paths)
    assert read_corpus(paths, label_separator="none")[0].labels == ("arts, culture", "sport")
    assert read_corpus(paths, label_separator=",")[0].labels == ("arts", "culture", "sport")


def test_a_labelled_post_is_read_as_the_model_will_see_it(save):
    paths = save("a.jsonl", json_lines([status(**LONG, **QUOTE, labels=["a, b", 2])]))
    assert examples(paths) == [(f"{WHOLE}\n{WHOLE}", "2", "a, b")]


def test_coset_codes_become_names_and_quote_markers_go(save):
    rows = [
        ("", "Mira TWEET CITADO: esto", "11"),
        ("677801234567890121", "RT @ana: Sí\nTWEET CITADO POR EL RETWEETEADO: No", "9"),
        ("6,77801E+17", "Pactos", "1"),
        ("677801234567890123", "IVA", "2"),
        ("677801234567890124", "Errata", "3"),
    ]
    paths = save("coset.csv", delimited(rows))
    assert examples(paths) == [
        ("Mira\nesto", "other"),
        ("RT @ana: Sí\nNo", "campaign"),
        ("Pactos", "political"),
        ("IVA", "policy"),
    ]
    assert list(map(str, read_corpus(paths)[1])) == ["coset.csv:6: '3' is not one of COSET's codes, 1, 2, 9, 10, 11"]


def test_tass_gives_its_topics_in_english_or_its_polarity(save):
    paths = save("tass.xml", TASS)
    assert examples(paths) == [("Goles & votos", "politics", "soccer")]
    assert read_corpus(paths)[1] == [("tass.xml:6", "no label", False)]
    assert examples(paths, label_fields=("polarity",)) == [("Goles & votos", "P+"), ("Hola", "P")]


def test_a_partly_filled_sheet_gives_only_the_filled_rows(save):
    sheet = "label,suggested,confidence,text,id\npolicy,other,0.4,'@ana IVA,1\n,other,0.3,Hola,2\n"
    assert examples(save("a.csv", sheet)) == [("@ana IVA", "policy")]
    assert read_corpus(["a.csv"])[1] == [("a.csv:3", "no label", False)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE t [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><tweets>&b;</tweets>', "declares XML entities"),
        (TASS[:-5], "a:7: not valid XML"),
        ("label,suggested,text\n,other,Hola\n", "Fill in the labels"),
        ("id,text,juicio\n1,Hola,a\n", "--label-field one of: 'id', 'text', 'juicio'"),
        ("text,label,labels\nHola,a,b\n", "both 'label'.*--label-field"),
        ('{"text": "Hola", "label": "a", "labels": ["b"]}', "a:1.*--label-field"),
        ("Hola a todos\n", "no header"),
    ],
)
def test_a_file_that_gives_no_corpus_says_why(save, content, message):
    with pytest.raises(TweetcatError, match=message):
        read_corpus(save("a", content))


def test_the_public_corpora_are_read_whole(data):
    coset, left_out = read_corpus(sorted((data / "coset").iterdir()))
    assert (len(coset), left_out, coset.multi_label) == (2492, [], False)
    assert not any("TWEET CITADO" in text for text in coset.texts)
    tass, left_out = read_corpus(list((data / "tass").glob("*.xml")))
    assert (len(tass), len(tass.labels), [problem.detail for problem in left_out]) == (7218, 10, ["no text"])
