from dataclasses import replace
from pathlib import Path

import click
import msgspec

from shipping import data, election
from shipping.spaces import spaces
from tweetcat.bundles.bundle import Bundle
from tweetcat.bundles.storage import SHIPPED, SHIPPED_NAMES, seal, write_bundle
from tweetcat.cli.train import show_progress
from tweetcat.training.corpora import read_corpus
from tweetcat.training.corpus import Corpus
from tweetcat.training.measures import measure
from tweetcat.training.recipe import Options
from tweetcat.training.recipes import DEFAULT
from tweetcat.training.recipes.word_table import fit_in
from tweetcat.training.train import assemble

LANGUAGES = ("es",)
OPTIONS = Options(progress=show_progress)


def build_election() -> Bundle:
    corpus, fitted, scores = election.fit(OPTIONS)
    options = replace(OPTIONS, seed=election.REPEATS[0])
    bundle = assemble(corpus, DEFAULT, options, fitted, name="election", languages=LANGUAGES)
    recent = measured(bundle, data.recent())
    scores |= {f"recent_{name}": recent[name] for name in ("macro_f1", "accuracy")}
    for language in ("es", "ca", "gl"):
        posts, _ = read_corpus([data.CORPORA / "election-languages.tsv"], text_field=language)
        scores[f"written_{language}_accuracy"] = measured(bundle, posts)["accuracy"]
    return described(bundle, scores)


def build_topics() -> Bundle:
    corpus = replace(data.tass(), sources=("the TASS General Corpus",))
    fitted = fit_in(spaces(corpus.texts), corpus, OPTIONS)
    return described(assemble(corpus, DEFAULT, OPTIONS, fitted, name="topics", languages=LANGUAGES), {})


def measured(bundle: Bundle, corpus: Corpus) -> dict[str, float]:
    return measure(corpus.under(bundle.labels).truth, bundle.decide(bundle.predict_proba(corpus.texts)))


def described(bundle: Bundle, scores: dict[str, float]) -> Bundle:
    manifest = bundle.manifest
    notes = Path(__file__).with_name(f"{manifest.name}.md").read_text(encoding="utf-8")
    training = msgspec.structs.replace(manifest.training, notes=notes)
    return seal(msgspec.structs.replace(manifest, training=training, scores=manifest.scores | scores), bundle.parts)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SHIPPED_NAMES))
def main(names: tuple[str, ...]) -> None:
    """Rebuild the shipped bundles from TWEETCAT_DATA and TWEETCAT_VECTORS. Commit one only if it is better."""
    for name in names or SHIPPED_NAMES:
        bundle = {"election": build_election, "topics": build_topics}[name]()
        write_bundle(bundle, SHIPPED / name)
        click.echo(f"{bundle.id}: " + ", ".join(f"{key} {score:.4f}" for key, score in bundle.manifest.scores.items()))


if __name__ == "__main__":
    main()
