"""Checking what a published recipe is given."""

from tweetcat.errors import TweetcatError
from tweetcat.linguistics.parser import Parser
from tweetcat.linguistics.pipelines import read_parser
from tweetcat.training.corpus import Corpus
from tweetcat.training.recipe import Options
from tweetcat.training.vectors import pipeline_folder

MOST_ROWS = 10_000
"""Of the COSET recipes, whose kernels and neighbours compare every row with every other."""


def listed(value: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in value.split(",")))


def check_coset_corpus(corpus: Corpus) -> None:
    if corpus.multi_label:
        raise TweetcatError("This recipe gives one label a post, and some rows have several. Use tass-linguistic.")
    if len(corpus) > MOST_ROWS:
        raise TweetcatError(f"This recipe takes {MOST_ROWS:,} rows at most, not {len(corpus):,}. Use word-table.")


def required_parser(options: Options, without: str) -> Parser:
    """`without` is the setting that does without one."""
    if options.vectors is None or not options.vectors.is_dir():
        raise TweetcatError(
            f"Lemmas and parses need a spaCy pipeline. Pass es_core_news_md's folder to --vectors, or --set {without}."
        )
    return read_parser(pipeline_folder(options.vectors))
