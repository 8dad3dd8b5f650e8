"""The live page's files and data over HTTP. Nothing here changes anything."""

import ipaddress
from collections.abc import Callable, Iterable, Iterator, Mapping
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import msgspec

from tweetcat.posts.spreadsheet import BOM, csv_bytes
from tweetcat.shares.window import ShareWindow
from tweetcatd.endpoints import serve
from tweetcatd.shares.page.board import Board

LONGEST_TRIAL = 1000

_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
]


class _Answer(NamedTuple):
    body: bytes
    kind: str = "text/plain"
    status: HTTPStatus = HTTPStatus.OK


def serve_page(address: tuple[str, int], board: Board) -> int:
    """Serve in the background for as long as the process lives. Returns the port."""
    files = {
        f"/{file.relative_to(_STATIC).as_posix()}": _Answer(file.read_bytes(), _TYPES[file.suffix])
        for file in _STATIC.rglob("*")
        if file.suffix in _TYPES
    }
    files |= {"/": files["/index.html"], "/healthz": _Answer(b"ok\n")}
    data = {"/state.json": _state, "/try.json": _trial, "/windows.csv": _sheet}

    def answer(request: dict[str, Any]) -> _Answer:
        if request["REQUEST_METHOD"] not in ("GET", "HEAD"):
            return _refusal(HTTPStatus.METHOD_NOT_ALLOWED, "This page is read-only.")
        # Another site can point its own name at 127.0.0.1, and so read the page through a visitor's browser.
        if _is_loopback(address[0]) and not _is_loopback(request.get("HTTP_HOST", "localhost")):
            return _refusal(HTTPStatus.FORBIDDEN, "Open this page as localhost, or choose another --listen.")
        if respond := data.get(path := request["PATH_INFO"]):
            return respond(board, dict(parse_qsl(request["QUERY_STRING"])))
        return files.get(path) or _refusal(HTTPStatus.NOT_FOUND, "No such page.")

    def app(request: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        body, kind, status = answer(request)
        start(f"{status.value} {status.phrase}", [("Content-Type", f"{kind}; charset=utf-8"), *_HEADERS])
        return [] if request["REQUEST_METHOD"] == "HEAD" else [body]

    return serve(address, app)


def _state(board: Board, query: Mapping[str, str]) -> _Answer:
    return _json({"model": board.model, "ready": board.ready, "windows": board.windows(), "posts": board.posts()})


def _trial(board: Board, query: Mapping[str, str]) -> _Answer:
    if len(text := query.get("text", "")) > LONGEST_TRIAL:
        return _refusal(HTTPStatus.BAD_REQUEST, f"Try at most {LONGEST_TRIAL:,} characters.")
    if not (bundle := board.shelf.bundle(board.model or "")):
        return _refusal(HTTPStatus.SERVICE_UNAVAILABLE, "No record has come yet from a model that is at hand.")
    (labels,), (scores,) = bundle.predict_labels([text]), bundle.predict_proba([text]).tolist()
    words = [word for word, _ in bundle.explain(text, 3)]
    return _json({"labels": labels, "scores": dict(zip(bundle.labels, scores, strict=True)), "words": words})


def _sheet(board: Board, query: Mapping[str, str]) -> _Answer:
    """The window that begins at `start`, or all of them."""
    windows = [window for window in board.windows() if query.get("start") in (None, window.window_start)]
    if "start" in query and not windows:
        return _refusal(HTTPStatus.NOT_FOUND, "The page has no window with that start.")
    return _Answer(BOM + csv_bytes(_rows(windows)), "text/csv")


def _rows(windows: list[ShareWindow]) -> Iterator[list[object]]:
    facts, figures = ["window_start", "window_end", "final", "model", "posts"], ["share", "low", "high"]
    yield [*facts, "label", "count", *figures, *(f"{figure}_without_other" for figure in figures)]
    for window in windows:
        views = (window.shares, window.intervals), (window.shares_without_other, window.intervals_without_other)
        for label, count in window.counts.items():
            row = [*(getattr(window, fact) for fact in facts), label, count]
            for shares, intervals in views:
                row += [shares[label], intervals[label].low, intervals[label].high] if label in shares else [None] * 3
            yield row


def _json(content: object) -> _Answer:
    return _Answer(msgspec.json.encode(content), "application/json")


def _refusal(status: HTTPStatus, reason: str) -> _Answer:
    return _Answer(f"{reason}\n".encode(), status=status)


def _is_loopback(host: str) -> bool:
    try:
        name = host if host == "::1" else urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
