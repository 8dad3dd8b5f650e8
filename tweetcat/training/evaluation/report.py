"""An evaluation as one HTML page that needs no script and no network."""

from itertools import compress
from typing import NamedTuple

import jinja2
import numpy as np
from numpy.typing import NDArray

from tweetcat.training.evaluation.answers import Answers
from tweetcat.training.evaluation.scores import Evaluation
from tweetcat.training.evaluation.summaries import caveats, titles

MISTAKES = 30


class Bin(NamedTuple):
    posts: int
    confidence: float
    right: float


class Mistake(NamedTuple):
    text: str
    truth: list[str]
    given: list[str]
    confidence: float
    words: list[str]


def render_report(answers: Answers, evaluation: Evaluation) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["score"] = "{:.3f}".format
    shown = np.isin(answers.corpus.labels, list(evaluation.labels))
    return templates.get_template("report.html").render(
        evaluation=evaluation,
        sources=answers.corpus.sources,
        titles=titles(evaluation),
        caveats=caveats(evaluation),
        confusion=confusion(answers)[shown][:, shown].tolist(),
        bins=reliability(answers),
        mistakes=worst_mistakes(answers),
    )


def confusion(answers: Answers) -> NDArray[np.intp]:
    """True labels down and given ones across. Off the diagonal, one label was missed and another given in its place."""
    truth, decided = answers.corpus.truth, answers.decided
    missed, wrongly_given = (truth & ~decided).astype(np.intp), (decided & ~truth).astype(np.intp)
    counts: NDArray[np.intp] = np.diag((truth & decided).sum(axis=0)) + missed.T @ wrongly_given
    return counts


def worst_mistakes(answers: Answers) -> list[Mistake]:
    """The posts whose top label is wrong, surest first, and one copy of each."""
    corpus, confidence = answers.corpus, answers.confidence
    wrong = np.flatnonzero(answers.judged & ~answers.top_is_true)
    distinct = wrong[np.unique(answers.fingerprints[wrong], return_index=True)[1]]
    return [
        Mistake(
            text=corpus.texts[row],
            truth=list(compress(corpus.labels, corpus.truth[row])),
            given=list(compress(corpus.labels, answers.decided[row])),
            confidence=confidence[row],
            words=[word for word, _ in answers.bundle.explain(corpus.texts[row])],
        )
        for row in distinct[np.argsort(-confidence[distinct])][:MISTAKES]
    ]


def reliability(answers: Answers) -> list[Bin]:
    """The posts by tenths of confidence."""
    confidence, right = answers.confidence[answers.judged], answers.top_is_true[answers.judged]
    tenths = np.digitize(confidence, np.arange(1, 10) / 10)
    bins = (tenths == tenth for tenth in np.unique(tenths))
    return [Bin(rows.sum(), confidence[rows].mean(), right[rows].mean()) for rows in bins]
