"""/metrics, /healthz and /readyz."""

import socket
from collections.abc import Callable, Iterable, Mapping
from threading import Thread
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import WSGIApplication

from prometheus_client import CollectorRegistry, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from tweetcat.errors import TweetcatError

Probe = Callable[[], str | None]
"""Says what is wrong, or None."""


class _Handler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: Any) -> None:
        """Probes come every few seconds, and would drown the log."""


def serve_endpoints(address: tuple[str, int], registry: CollectorRegistry, probes: Mapping[str, Probe]) -> int:
    metrics = make_wsgi_app(registry)

    def respond(request: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        path = request["PATH_INFO"]
        if path == "/metrics":
            return metrics(request, start)  # type: ignore[no-any-return]
        if path not in probes:
            status, text = "404 Not Found", f"Try /metrics, {' or '.join(probes)}."
        elif fault := probes[path]():
            status, text = "503 Service Unavailable", fault
        else:
            status, text = "200 OK", "ok"
        start(status, [("Content-Type", "text/plain; charset=utf-8")])
        return [f"{text}\n".encode()]

    return serve(address, respond)


def serve(address: tuple[str, int], app: WSGIApplication) -> int:
    """Serve in the background for as long as the process lives. Returns the port."""
    host, port = address

    class Server(ThreadingWSGIServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        def handle_error(self, request: Any, client_address: Any) -> None:
            """A scraper that hangs up or falls silent needs no traceback."""

    try:
        server = make_server(host, port, app, Server, _Handler)
    except OSError as error:
        raise TweetcatError(f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --listen.") from None
    Thread(target=server.serve_forever, name="endpoints", daemon=True).start()
    return server.server_port
