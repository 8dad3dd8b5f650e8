"""Numba compilation, cached wherever the install allows."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])
_njit: Any = numba.njit


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own first imports its whole compiler and SciPy, which is nearly half of a warm start."""
        return self._load_overload(sig, target_context)


def inlined(function: Function) -> Function:
    """A step of a kernel. Keep it in the kernel's file: Numba's cache notices edits to that file alone."""
    return cast(Function, _njit(function, forceinline=True, error_model="numpy", _nrt=False, no_cpython_wrapper=True))


def kernel(function: Function) -> Function:
    """Compiled on first use, and then loaded from the cache.

    A kernel fills arrays that its caller made. It can then do without reference counts, which cost half its time.
    """
    dispatcher = _njit(function, error_model="numpy", _nrt=False)
    with suppress(OSError):
        dispatcher._cache = _writable_cache(function)
    return cast(Function, dispatcher)


def _writable_cache(function: Callable[..., Any]) -> _Cache:
    config: Any = numba.config
    with suppress(RuntimeError):  # Neither NUMBA_CACHE_DIR, the install nor the home folder can be written.
        # Numba passes over a read-only NUMBA_CACHE_DIR, and all that was compiled into it.
        if (found := _Cache(function)).cache_path.startswith(config.CACHE_DIR):
            return found
    config.CACHE_DIR = _temporary_cache()
    return _Cache(function)


@cache
def _temporary_cache() -> str:
    """A private folder, seeded from a read-only NUMBA_CACHE_DIR such as the one in the container image."""
    folder = Path(tempfile.gettempdir(), f"tweetcat-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private, and Numba runs what it finds there")
    if seed := os.environ.get("NUMBA_CACHE_DIR"):
        # Not copytree, which would make the copies read-only too.
        for file in Path(seed).glob("*/*.nb?"):
            (folder / file.parent.name).mkdir(exist_ok=True)
            if not (copy := folder / file.parent.name / file.name).exists():
                Path(shutil.copyfile(file, f"{copy}.{os.getpid()}")).replace(copy)
    return str(folder)
