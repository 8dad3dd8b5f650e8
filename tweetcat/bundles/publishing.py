"""A models folder: copies of bundles under bundles/, and published.json, which says which of them to serve."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from tweetcat.bundles.bundle import Bundle
from tweetcat.bundles.storage import MANIFEST, read_bundle, read_manifest, write_bundle, write_durably
from tweetcat.errors import BundleError, TweetcatError

INDEX = "published.json"
BundleId = Annotated[str, msgspec.Meta(pattern=r"\A\w[\w.-]*\Z")]


class Release(msgspec.Struct, frozen=True):
    """The state that one `publish` left. published.json lists them, oldest first."""

    active: BundleId
    shadow: BundleId | None = None

    def __str__(self) -> str:
        return f"{self.active} is active" + (f", with {self.shadow} as its shadow." if self.shadow else ".")


class Published(NamedTuple):
    history: list[Path]
    """The active bundle, then those that were active before it."""
    shadow: Path | None


def read_published(models: Path) -> Published:
    """A plain bundle folder counts as a models folder in which only that bundle was ever published."""
    if (models / MANIFEST).exists():
        return Published([models], None)
    if not (releases := _read_releases(models)):
        raise BundleError(f"Nothing is published in {models}. Run: tweetcat publish BUNDLE {models}")
    history = dict.fromkeys(_folder(models, release.active) for release in reversed(releases))
    return Published(list(history), _folder(models, shadow) if (shadow := releases[-1].shadow) else None)


def publish(source: Path, models: Path, *, shadow: bool = False, new_labels: bool = False) -> Release:
    """Make a bundle the active one, or the shadow. Publishing it again mends a damaged copy."""
    if (models / MANIFEST).exists():
        raise TweetcatError(f"{models} is a bundle, not a models folder. The order is: publish BUNDLE MODELS_DIR.")
    bundle = read_bundle(source)
    models.mkdir(parents=True, exist_ok=True)
    with _editing(models) as releases:
        if shadow and not releases:
            raise TweetcatError(f"{models} has no active bundle to shadow. Publish one without --shadow first.")
        if not new_labels:
            _check_labels(bundle, models, releases)
        try:
            read_bundle(_folder(models, bundle.id))
        except BundleError:
            write_bundle(bundle, _folder(models, bundle.id))
        release = Release(releases[-1].active, bundle.id) if shadow else Release(bundle.id)
        if releases[-1:] != [release]:
            releases.append(release)
    return release


def rollback(models: Path) -> Release:
    """Undo the last publish."""
    if (models / MANIFEST).exists():
        raise TweetcatError(f"{models} is a bundle, not a models folder. Give the folder that it was published to.")
    read_published(models)
    with _editing(models) as releases:
        if len(releases) < 2:
            raise TweetcatError(f"{models} has no earlier bundle to go back to.")
        releases.pop()
        read_bundle(_folder(models, releases[-1].active))
    return releases[-1]


def _check_labels(bundle: Bundle, models: Path, releases: list[Release]) -> None:
    """Compare with what daemons are serving: the newest release that can be read."""
    for release in reversed(releases):
        try:
            active = read_manifest(_folder(models, release.active)).labels
        except BundleError:
            continue
        if set(active) != set(bundle.labels):
            raise TweetcatError(
                f"{bundle.id} has the labels {', '.join(bundle.labels)}, but the active {release.active} has"
                f" {', '.join(active)}. Dashboards may depend on those; pass --new-labels to publish it anyway."
            )
        return


@contextmanager
def _editing(models: Path) -> Iterator[list[Release]]:
    """One writer at a time changes the list, and readers see all of the change or none."""
    with (models / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        releases = _read_releases(models)
        yield releases
        write_durably(draft := models / f".{INDEX}", msgspec.json.format(msgspec.json.encode(releases)) + b"\n")
        draft.replace(models / INDEX)


def _read_releases(models: Path) -> list[Release]:
    try:
        return msgspec.json.decode((models / INDEX).read_bytes(), type=list[Release])
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise BundleError(f"Cannot read {models / INDEX} ({error}). Restore it, or remove it and publish.") from None


def _folder(models: Path, bundle_id: str) -> Path:
    return models / "bundles" / bundle_id
