"""The model card: a bundle's manifest, written for people."""

import re

from tweetcat.bundles.bundle import Bundle


def model_card(bundle: Bundle) -> str:
    manifest, training = bundle.manifest, bundle.manifest.training
    facts = {
        "kind": manifest.kind + (", several labels a post" if manifest.multi_label else ", one label a post"),
        "languages": ", ".join(manifest.languages) or "any",
        "recipe": training.recipe,
        "trained on": f"{training.rows:,} rows of {', '.join(training.sources) or 'unnamed data'}",
        **({"started from": training.started_from} if training.started_from else {}),
        **({"reference": training.reference} if training.reference else {}),
        "seed": training.seed,
        **training.settings,
    }
    rows = dict(zip(manifest.labels, bundle.held_out.truth.sum(axis=0).tolist(), strict=True))
    sections = [
        f"# {bundle.id}",
        training.notes.strip(),
        _table(("", "model"), facts),
        "## Labels",
        _table(("label", "reference rows" if training.reference else "rows"), rows),
        "## Scores",
        "From cross-validation: each row was scored by a model that had not seen it or a copy of it.",
        _table(("measure", "value"), {name: f"{value:.4f}" for name, value in manifest.scores.items()}),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _table(heading: tuple[str, str], rows: dict[str, object] | dict[str, str]) -> str:
    lines = [heading, ("---", "---"), *((_plain(name), _plain(value)) for name, value in rows.items())]
    return "\n".join(f"| {left} | {right} |" for left, right in lines)


def _plain(value: object) -> str:
    """Labels and file names are the user's text, and must not become markup."""
    return re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(value)))
