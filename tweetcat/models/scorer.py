"""What every kind of model offers, and the check that its stored arrays go through."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tweetcat.errors import BundleError

Parts = Mapping[str, NDArray[Any] | bytes]
"""A model as data. An array is stored as NAME.npy, and bytes under the name itself."""

CHUNK = 250
"""As many texts as stay in the processor's cache while they are worked on."""


class Scores(NamedTuple):
    probabilities: NDArray[np.floating]
    """One row per text and one column per label."""
    has_text: NDArray[np.bool_]
    words: int = 0
    unknown_words: int = 0

    @classmethod
    def join(cls, chunks: Sequence["Scores"]) -> "Scores":
        if len(chunks) == 1:
            return chunks[0]
        probabilities, has_text, words, unknown_words = zip(*chunks, strict=True)
        return cls(np.concatenate(probabilities), np.concatenate(has_text), sum(words), sum(unknown_words))


class Scorer(Protocol):
    def score(self, texts: Sequence[str]) -> Scores: ...

    def weigh(self, text: str) -> list[tuple[str, NDArray[np.floating]]]:
        """Each word, with how far it pushes each label."""


def array(parts: Parts, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
    """The named array, if it is finite and has this type and shape. None stands for any length."""
    found = parts.get(name)
    if not isinstance(found, np.ndarray):
        raise BundleError(f"{name}.npy is missing")
    fits = found.ndim == len(shape) and all(want in (None, have) for want, have in zip(shape, found.shape, strict=True))
    if found.dtype != dtype or not fits:
        raise BundleError(f"{name}.npy holds {found.dtype} {found.shape}, not {np.dtype(dtype)} {shape}")
    if not np.isfinite(found).all():
        raise BundleError(f"{name}.npy holds a number that is not finite")
    return found
