"""Checked reading of a bundle's parts, beyond their types and shapes."""

from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array

from tweetcat.errors import BundleError
from tweetcat.models.scorer import Parts, array

Value = TypeVar("Value")

LARGE = 1e30
"""Above any fitted weight, and so far below the largest double that no sum of products overflows."""


def bounded(parts: Parts, name: str, dtype: DTypeLike, low: float, high: float, *shape: int | None) -> NDArray[Any]:
    found = array(parts, name, dtype, *shape)
    if found.size and not low <= found.min().item() <= found.max().item() <= high:
        raise BundleError(f"{name}.npy holds a number outside {low:g} to {high:g}")
    return found


def to_json(value: object) -> bytes:
    """Sets and mappings are sorted, so that the same model always has the same checksum."""
    return msgspec.json.encode(msgspec.to_builtins(value, str_keys=True, order="deterministic"))


def from_json(parts: Parts, name: str, expected: type[Value]) -> Value:
    content = parts.get(name)
    if not isinstance(content, bytes):
        raise BundleError(f"{name} is missing")
    try:
        return msgspec.json.decode(content, type=expected)
    except (ValueError, RecursionError) as error:
        raise BundleError(f"{name} is damaged ({error})") from None


def row_parts(name: str, rows: csr_array) -> Parts:
    return {
        f"{name}_values": rows.data.astype(np.float32),
        f"{name}_columns": rows.indices.astype(np.int32),
        f"{name}_lengths": np.diff(rows.indptr).astype(np.int32),
    }


def load_rows(parts: Parts, name: str, count: int, width: int) -> csr_array:
    """Rows of features. SciPy's products check no bounds."""
    lengths = bounded(parts, f"{name}_lengths", np.int32, 0, width, count)
    if not count:
        raise BundleError(f"{name}_lengths.npy is empty")
    values = bounded(parts, f"{name}_values", np.float32, -2, 2, int(lengths.sum()))
    columns = bounded(parts, f"{name}_columns", np.int32, 0, width - 1, len(values))
    return csr_array((values, columns, np.append(0, lengths.cumsum())), shape=(count, width))
