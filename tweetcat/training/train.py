"""A corpus and a recipe to a bundle."""

import re
from collections.abc import Sequence
from importlib import import_module

import numpy as np

from tweetcat.bundles.bundle import Bundle, HeldOut, decide
from tweetcat.bundles.manifest import Manifest, Training
from tweetcat.bundles.storage import seal
from tweetcat.errors import TweetcatError
from tweetcat.text.fingerprints import fingerprints
from tweetcat.text.languages import language
from tweetcat.training.corpus import Corpus
from tweetcat.training.measures import calibration_error, measure
from tweetcat.training.recipe import Fitted, Options
from tweetcat.training.recipes import DEFAULT, RECIPES
from tweetcat.training.reference import reference_of

FEWEST_ROWS = 20
MOST_LABELS = 100
# Platforms use two letters wherever a language has them, so these would leave every tagged post unlabelled.
_NEVER_TAGS = {"spa", "esp", "cat", "glg", "gal", "eus", "eng", "por", "fra", "deu", "ita"}


def train(
    corpus: Corpus,
    recipe: str = DEFAULT,
    options: Options | None = None,
    *,
    name: str = "model",
    languages: Sequence[str] = (),
) -> Bundle:
    options = options or Options()
    codes = _language_codes(languages)
    if options.start and recipe != DEFAULT:
        raise TweetcatError(f"Only the {DEFAULT} recipe can start from a bundle. Leave out --from or --recipe.")
    if options.start:
        corpus = corpus.under(options.start.labels)
    _check(corpus, adapting=options.start is not None)
    fitted = import_module(RECIPES[recipe]).fit(corpus, options)
    return assemble(corpus, recipe, options, fitted, name=name, languages=codes)


def assemble(
    corpus: Corpus, recipe: str, options: Options, fitted: Fitted, *, name: str, languages: tuple[str, ...]
) -> Bundle:
    """Add to a fitted model what its out-of-fold scores say about it."""
    start = options.start
    multi_label = start.multi_label if start else corpus.multi_label
    seen = fingerprints(corpus.texts)
    held_out = HeldOut(
        fitted.held_out.clip(0, 1).astype(np.float32),
        corpus.truth,
        seen if fitted.also_seen is None else np.append(seen, fitted.also_seen),
        (fitted.held_out[:0] if fitted.off_topic is None else fitted.off_topic).astype(np.float32),
    )
    decided = decide(held_out.probabilities, multi_label, fitted.threshold)
    error = calibration_error(corpus.truth, held_out.probabilities, multi_label)
    manifest = Manifest(
        name=re.sub(r"[^\w.-]+", "-", name).strip(".-")[:64] or "model",
        kind=fitted.kind,
        labels=corpus.labels,
        multi_label=multi_label,
        threshold=fitted.threshold,
        languages=languages or (start.manifest.languages if start else ()),
        training=Training(
            recipe=recipe,
            rows=len(corpus),
            sources=corpus.sources,
            seed=options.seed,
            settings=fitted.settings,
            started_from=start.id if start else None,
        ),
        scores=measure(corpus.truth, decided) | {"calibration_error": error},
        reference=reference_of(corpus.labels, held_out.probabilities, decided, fitted.unknown_words),
        checksums={},
    )
    return seal(manifest, {**fitted.parts, **held_out.parts()})


def _language_codes(tags: Sequence[str]) -> tuple[str, ...]:
    codes = tuple(dict.fromkeys(language(tag) for tag in tags if tag.strip()))
    if wrong := [code for code in codes if not re.fullmatch("[a-z]{2,3}", code) or code in _NEVER_TAGS]:
        raise TweetcatError(f"{wrong[0]!r} is not a language code that posts carry. Write --languages like es,ca.")
    return codes


def _check(corpus: Corpus, adapting: bool) -> None:
    """Cross-validation needs each label on both sides of a split. Copies of a post count once."""
    prints = fingerprints(corpus.texts)
    if (distinct := len(np.unique(prints))) < FEWEST_ROWS:
        raise TweetcatError(
            f"Too few rows to train on: {distinct} different texts. Label at least {FEWEST_ROWS}, and better hundreds."
        )
    if adapting:
        return
    if len(corpus.labels) < 2:
        raise TweetcatError(f"Every row has the one label {corpus.labels[0]!r}. Add rows with a second label.")
    if len(corpus.labels) > MOST_LABELS:
        raise TweetcatError(
            f"There are {len(corpus.labels):,} labels, and the limit is {MOST_LABELS}. Is it the right column?"
        )
    rare = [label for label, rows in zip(corpus.labels, corpus.truth.T, strict=True) if len(set(prints[rows])) < 2]
    if rare:
        raise TweetcatError(
            f"Only one row has the label {', '.join(map(repr, rare))}. Check the spelling, add rows, or remove it."
        )
