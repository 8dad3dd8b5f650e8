"""manifest.json: what a bundle is, how it was trained, and the checksum of each of its files."""

from hashlib import sha256
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from tweetcat.errors import BundleError

FORMAT = 1
NAME_PATTERN = r"\w[\w.-]{0,63}"

Name = Annotated[str, Meta(pattern=rf"\A{NAME_PATTERN}\Z")]
Fraction = Annotated[float, Meta(ge=0, le=1)]


class Training(Struct, frozen=True, kw_only=True):
    recipe: str
    rows: int
    sources: tuple[str, ...]
    seed: int
    settings: dict[str, Any]
    started_from: str | None = None
    reference: str | None = None
    """The posts behind the drift reference and the held-out scores, if those are not the training rows."""
    notes: str = ""
    """Markdown for the model card: purpose, credit and limits."""


class Reference(Struct, frozen=True):
    """How ordinary posts look to the model. Drift is measured against this."""

    unknown_words: Fraction
    confidence: Fraction
    labels: dict[str, Fraction]


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: Name
    digest: str = ""
    kind: str
    labels: Annotated[tuple[str, ...], Meta(min_length=2)]
    multi_label: bool
    threshold: Fraction
    """In a multi-label bundle, the score from which a label applies."""
    languages: tuple[str, ...]
    training: Training
    scores: dict[str, float]
    reference: Reference
    checksums: dict[Name, str]

    def content_digest(self) -> str:
        """Covers all that decides a record's label, so two bundles with one digest give the same answers."""
        content = [self.kind, self.labels, self.multi_label, self.threshold, self.languages, self.checksums]
        return sha256(msgspec.json.encode(content, order="sorted")).hexdigest()


class _Version(Struct):
    format: int


def decode_manifest(content: bytes) -> Manifest:
    try:
        if (version := msgspec.json.decode(content, type=_Version).format) != FORMAT:
            raise BundleError(f"it has format {version}, and this release reads format {FORMAT}: upgrade tweetcat")
        manifest = msgspec.json.decode(content, type=Manifest)
    except (ValueError, RecursionError) as error:
        raise BundleError(f"manifest.json is damaged ({error})") from None
    if manifest.digest != manifest.content_digest():
        raise BundleError("manifest.json was changed after training")
    if len(set(manifest.labels)) < len(manifest.labels):
        raise BundleError("manifest.json names a label twice")
    return manifest
