"""The bundles that records name, each with its correction."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from tweetcat.bundles.bundle import Bundle
from tweetcat.bundles.storage import SHIPPED_NAMES, locate, read_bundle, read_manifest
from tweetcat.errors import BundleError
from tweetcat.shares.correction import Correction

Key = TypeVar("Key")
Value = TypeVar("Value")


def correction_of(bundle: Bundle) -> Correction:
    held_out = bundle.held_out
    return Correction.fit(bundle.labels, held_out.probabilities, held_out.truth, held_out.off_topic, bundle.multi_label)


class Shelf:
    """Finds a model by its id, in the given bundle or models folders and among the shipped bundles."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._folders = [*folders, *map(locate, SHIPPED_NAMES)]
        # A miss raises, so it is not cached: the bundle may reach this machine after its first records.
        self._bundle = lru_cache(maxsize=3)(self._read)
        self._correction = lru_cache(maxsize=16)(lambda model: correction_of(self._bundle(model)))

    def bundle(self, model: str) -> Bundle | None:
        return _found(self._bundle, model)

    def correction(self, model: str) -> Correction | None:
        return _found(self._correction, model)

    def _read(self, model: str) -> Bundle:
        for folder in self._folders:
            for candidate in [folder, *(path for path in folder.glob("bundles/*") if path.name == model)]:
                if (manifest := _found(read_manifest, candidate)) and model.endswith(manifest.digest[:12]):
                    return read_bundle(candidate)
        raise BundleError(f"No bundle has the id {model}.")


def _found(find: Callable[[Key], Value], key: Key) -> Value | None:
    try:
        return find(key)
    except BundleError:
        return None
