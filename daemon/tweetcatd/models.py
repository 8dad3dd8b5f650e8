"""Follows a models folder. Bundles are verified and warmed here, and the loop picks them up between batches."""

from contextlib import suppress
from pathlib import Path

import structlog

from tweetcat.bundles.bundle import Bundle
from tweetcat.bundles.publishing import read_published
from tweetcat.bundles.storage import read_bundle
from tweetcat.errors import TweetcatError
from tweetcatd.metrics import Metrics

log = structlog.get_logger()


class Models:
    def __init__(self, folder: Path, metrics: Metrics) -> None:
        self._folder = folder
        self._metrics = metrics
        self._seen: object = None
        self._loaded: dict[object, Bundle] = {}
        self.shadow: Bundle | None = None
        self.active = self._last_good()
        log.info("model loaded", model=self.active.id)
        self.refresh()

    def refresh(self, *, force: bool = False) -> None:
        """Load whatever has changed on disk. A bundle that fails is tried again when its files next change."""
        try:
            published = read_published(self._folder)
        except (TweetcatError, OSError) as error:
            if self._changed(str(error)) or force:
                self._fail(error)
            return
        active, shadow = published.history[0], published.shadow
        states = (_state(active), shadow and _state(shadow))
        if not self._changed(states) and not force:
            return
        self._loaded = {state: bundle for state, bundle in self._loaded.items() if state in states and not force}
        bundles = {path: self._try(path) for path in (active, shadow) if path}
        self._metrics.reload_failing.set(None in bundles.values())
        self._swap(bundles[active] or self.active, bundles[shadow] if shadow else None)

    def _swap(self, active: Bundle, shadow: Bundle | None) -> None:
        if active.id != self.active.id:
            log.info("model swapped", model=active.id, previous=self.active.id)
            self._metrics.reloads.labels("success").inc()
        if (shadow and shadow.id) != (self.shadow and self.shadow.id):
            log.info("shadow model changed", model=shadow and shadow.id)
        self.active, self.shadow = active, shadow
        self._metrics.shadow.show({(shadow.id,): 1} if shadow else {})

    def _last_good(self) -> Bundle:
        errors = []
        for path in read_published(self._folder).history:
            try:
                return self._load(path)
            except TweetcatError as error:
                errors.append(error)
        raise errors[0]

    def _try(self, path: Path) -> Bundle | None:
        try:
            return self._load(path)
        except Exception as error:  # Nothing in a bundle may stop the one that is serving.
            self._fail(error)
            return None

    def _load(self, path: Path) -> Bundle:
        if (state := _state(path)) not in self._loaded:
            self._loaded[state] = read_bundle(path)
        return self._loaded[state]

    def _changed(self, state: object) -> bool:
        before, self._seen = self._seen, state
        return state != before

    def _fail(self, error: Exception) -> None:
        log.error("model reload failed", error=str(error), serving=self.active.id)
        self._metrics.reloads.labels("failure").inc()
        self._metrics.reload_failing.set(1)


def _state(bundle: Path) -> object:
    """Changes when a file of the bundle is written, replaced or has its permissions mended, or a symlink is swapped."""
    with suppress(OSError):
        files = ((file.name, file.stat()) for file in bundle.iterdir())
        return frozenset((name, status.st_ino, status.st_size, status.st_ctime_ns) for name, status in files)
    return bundle
