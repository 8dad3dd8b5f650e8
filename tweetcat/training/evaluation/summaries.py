"""Evaluations and comparisons, in words and tables for the terminal or as JSON."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec
import orjson
from rich.cells import cell_len

from tweetcat.training.evaluation.comparison import Comparison
from tweetcat.training.evaluation.scores import Evaluation

_TITLES = {"macro_f1": "macro-F1", "accuracy": "accuracy"}
_MULTI_LABEL_TITLES = {
    "macro_f1": "macro-F1",
    "label_based_accuracy": "label-based accuracy",
    "exact_match": "exact match",
    "hamming_loss": "Hamming loss",
    "at_least_one": "at least one",
    "match_all": "match all",
}


def titles(result: Evaluation | Comparison) -> dict[str, str]:
    """The measures worth showing to people. With one label a post, the rest only repeat accuracy."""
    return _MULTI_LABEL_TITLES if result.multi_label else _TITLES


def as_json(result: Evaluation | Comparison) -> str:
    """The measures are top-level keys."""
    fields = msgspec.to_builtins(result)
    return orjson.dumps({**fields.pop("measures"), **fields}).decode()


def describe_evaluation(result: Evaluation) -> str:
    measures = [
        (title, f"{result.measures[name]:.3f}", f"{result.intervals[name]:.3f}")
        for name, title in titles(result).items()
    ]
    if result.calibration_error is not None:
        measures.append(("calibration error", f"{result.calibration_error:.3f}", ""))
    labels = (
        (label, f"{of.rows:,}", *(f"{score:.3f}" for score in (of.precision, of.recall, of.f1, of.f1_interval)))
        for label, of in result.labels.items()
    )
    parts = [
        f"{result.model} on {result.rows:,} rows",
        _table(("measure", "score", "95% interval"), measures),
        _table(("label", "rows", "precision", "recall", "F1", "95% interval"), labels),
    ]
    return "\n\n".join(parts)


def describe_comparison(result: Comparison) -> str:
    shown = {title: result.measures[name] for name, title in titles(result).items()}
    measures = (
        (
            title,
            f"{of.first:.3f}",
            f"{of.second:.3f}",
            f"{of.difference:+.3f}",
            f"{of.interval:+.3f}",
            f"{of.p_value:.4f}",
        )
        for title, of in shown.items()
    )
    parts = [
        f"first   {result.first}\nsecond  {result.second}",
        _table(("measure", "first", "second", "difference", "95% interval", "p"), measures),
        f"Of {result.rows:,} rows, only the first got {result.only_first_right:,} right, "
        f"and only the second {result.only_second_right:,}.\n{_verdict(result)}",
    ]
    return "\n\n".join(parts)


def caveats(result: Evaluation) -> Iterator[str]:
    """What a reader must know before trusting the scores."""
    if seen := result.seen_in_training:
        advice = "Score posts that it has not seen." if seen == result.rows else "Pass --unseen to leave them out."
        yield (
            f"{seen:,} of {result.rows:,} rows overlap the training data of {result.model}, "
            f"so its scores are too high. {advice}"
        )
    if result.unknown_labels:
        yield _lacks(result.model, result.unknown_labels)
    if result.unlabelled:
        yield f"{result.unlabelled:,} of {result.rows:,} rows hold no words, get no label, and count as mistakes."


def comparison_caveats(result: Comparison) -> Iterator[str]:
    if not result.fair:
        yield "Every row overlaps the training data of one bundle or both, so the scores are too high."
    elif seen := result.seen_in_training:
        yield f"Left out {seen:,} of {seen + result.rows:,} rows, which overlap the training data of either bundle."
    for model, labels in result.unknown_labels.items():
        yield _lacks(model, labels)


def _verdict(result: Comparison) -> str:
    if not result.fair:
        return "No verdict. Compare on posts that neither bundle trained on."
    if result.better:
        return f"{result.better} is better: chance does not explain the gap in macro-F1."
    return "Neither is shown to be better: chance could explain the gap in macro-F1."


def _lacks(model: str, labels: list[str]) -> str:
    listed = ", ".join(map(repr, labels[:5])) + (" and more" if labels[5:] else "")
    return f"{model} has no label {listed}, so those rows count as its mistakes. Check the spelling."


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Names to the left and figures to the right. A name is the user's text, and may hold escape sequences."""
    lines = [heading, *((name if name.isprintable() else repr(name), *figures) for name, *figures in rows)]
    first, *widths = (max(map(cell_len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name + " " * (first - cell_len(name)), *map(str.rjust, figures, widths)]).rstrip()
        for name, *figures in lines
    )
