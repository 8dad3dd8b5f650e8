"""Tiny bundles of the published recipes, with every part in use.

`python -m tests.recipes.freeze` adds to tests/frozen those that it lacks. One that is there must never change.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.recipes.spanish import write_resources
from tests.tiny import written, written_multi
from tweetcat.bundles.storage import write_bundle
from tweetcat.training.published import searches
from tweetcat.training.recipe import Options
from tweetcat.training.train import train

FROZEN = Path(__file__).parent.parent / "frozen"
RECIPES = ("coset-svm", "coset-ensemble", "tass-linguistic")
TEXTS = [
    "El gobierno promete subir las pensiones y bajar los impuestos",
    "RT @ana: Esta noche, #DebateDecisivo entre los candidatos https://example.org/d",
    "Las encuestas dan la victoria al partido, pero sin mayoría :D ¿qué opináis?",
    "#yovotocambio La candidata celebra su cumpleaños con su madre",
    "zzz",
]


def tiny_bundle(recipe, resources, step=5, seed=0, **settings):
    corpus = written(step=step)
    if recipe == "tass-linguistic":
        corpus = written_multi(step=step)
        paths = {"treebank": str(resources / "toy.conllu"), "lexicon": str(resources / "toy.dic")}
        settings = {"features": "lemma,fine-tag,category,tag-bigram,/arc/lemma,category/arc/tag", **paths, **settings}
    return train(corpus, recipe, Options(resources / "pipeline", seed, settings), name=recipe)


def main():
    searches.TREES = 10
    with TemporaryDirectory() as folder:
        resources = write_resources(Path(folder))
        wanted = {recipe: (recipe, {}) for recipe in RECIPES}
        wanted["coset-svm-forest"] = ("coset-svm", {"classifier": "extra-trees"})
        for name, (recipe, settings) in wanted.items():
            if not (FROZEN / name).exists():
                bundle = tiny_bundle(recipe, resources, step=10, **settings)
                write_bundle(bundle, FROZEN / name / "bundle")
                expected = dict(zip(TEXTS, bundle.predict_proba(TEXTS).round(6).tolist(), strict=True))
                (FROZEN / name / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main()
