"""A bundle as a folder of data: manifest.json, arrays and a model card. Nothing in it is ever run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
import numpy as np
from numpy.typing import NDArray

from tweetcat.bundles.bundle import Bundle
from tweetcat.bundles.card import model_card
from tweetcat.bundles.manifest import Manifest, decode_manifest
from tweetcat.errors import BundleError, TweetcatError
from tweetcat.models.scorer import Parts

MANIFEST = "manifest.json"
CARD = "README.md"
SHIPPED = Path(__file__).parent.parent / "shipped"
SHIPPED_NAMES = ("election", "topics")

_FINDER = ".DS_Store"  # macOS leaves one in a folder that someone has looked at.


def locate(bundle: str | PathLike[str]) -> Path:
    """A shipped bundle's bare name always means that bundle; write ./election for a folder of that name."""
    if bundle in SHIPPED_NAMES:
        return SHIPPED / bundle
    if not Path(bundle).is_dir():
        raise BundleError(f"No bundle at {bundle}. Give a bundle's folder, or one of: {', '.join(SHIPPED_NAMES)}.")
    return Path(bundle)


def read_manifest(folder: Path) -> Manifest:
    with _opening(folder):
        if folder.is_dir() and not (folder / MANIFEST).exists():
            raise BundleError(
                f"it has no {MANIFEST}. Give a folder that `tweetcat train` wrote, or one in a models folder's bundles/"
            )
        return decode_manifest((folder / MANIFEST).read_bytes())


def read_bundle(folder: Path) -> Bundle:
    """Verify every file, and score a text so that the first real batch does not wait for compiled code."""
    source = folder.resolve()  # So that a symlink swapped meanwhile cannot mix two bundles.
    manifest = read_manifest(source)
    with _opening(folder):
        bundle = Bundle(
            manifest, dict(_read_part(source / name, digest) for name, digest in manifest.checksums.items())
        )
        bundle.score(["Hola, #BuenosDías"])
    return bundle


def seal(manifest: Manifest, parts: Parts) -> Bundle:
    """Complete a new manifest with the checksums of these parts."""
    checksums = {name: sha256(content).hexdigest() for name, content in _files(parts)}
    manifest = msgspec.structs.replace(manifest, checksums=checksums)
    return Bundle(msgspec.structs.replace(manifest, digest=manifest.content_digest()), parts)


def write_bundle(bundle: Bundle, folder: Path) -> None:
    """The folder appears whole or not at all, in place of any bundle that was there."""
    folder = folder.resolve()
    new, old = (folder.with_name(f".{folder.name}.{uuid4().hex}") for _ in range(2))
    new.mkdir(parents=True)
    try:
        for name, content in _files(bundle.parts):
            write_durably(new / name, content)
        write_durably(new / CARD, model_card(bundle).encode())
        write_durably(new / MANIFEST, msgspec.json.format(msgspec.json.encode(bundle.manifest)) + b"\n")
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        shutil.rmtree(new, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)


def check_replaceable(folder: Path) -> None:
    """Refuse a folder where `write_bundle` would remove anything but a bundle."""
    if not folder.exists():
        return
    own = {MANIFEST, CARD, *read_manifest(folder).checksums} if (folder / MANIFEST).exists() else set()
    if others := sorted({file.name for file in folder.iterdir()} - own - {_FINDER}):
        raise TweetcatError(f"{folder} holds {others[0]}, which is no part of a bundle. Give a new or empty folder.")


def write_durably(file: Path, content: bytes) -> None:
    with file.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _opening(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        name = Path(error.filename or "a file").name
        raise BundleError(f"Cannot open the bundle {folder}: {name}: {error.strerror}.") from None
    except TweetcatError as error:
        raise BundleError(f"Cannot open the bundle {folder}: {str(error).rstrip('.')}.") from None


def _files(parts: Parts) -> Iterator[tuple[str, bytes]]:
    for name, part in parts.items():
        if isinstance(part, bytes):
            yield name, part
        else:
            np.save(stream := BytesIO(), part, allow_pickle=False)
            yield f"{name}.npy", stream.getvalue()


def _read_part(file: Path, checksum: str) -> tuple[str, NDArray[Any] | bytes]:
    content = file.read_bytes()
    if sha256(content).hexdigest() != checksum:
        raise BundleError(f"{file.name} is damaged or half copied: copy the bundle again")
    if file.suffix != ".npy":
        return file.name, content
    try:
        return file.stem, np.lib.format.read_array(BytesIO(content), allow_pickle=False)
    except (ValueError, MemoryError) as error:
        raise BundleError(f"{file.name} is not a plain array ({error})") from None
