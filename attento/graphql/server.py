"""Runs the HTTP server until it is interrupted."""

import errno
import gc
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from attento.api.client import Attento
from attento.api.queries import NotBuiltError
from attento.errors import AttentoError
from attento.graphql.access_control import is_loopback
from attento.graphql.app import create_app
from attento.graphql.limits import Limits
from attento.runtime.settings import Settings

SWITCH_INTERVAL_SECONDS = 0.00025
"""How long one thread may keep the GIL from another; the default is twenty times this."""
GC_THRESHOLDS = 1_500, 10, 200
"""Each read leaves reference cycles. Collected early they cost a millisecond, and a full pass is rare."""
SHUTDOWN_TIMEOUT_SECONDS = 5

ReadyCallback = Callable[[str, str | None, Attento], None]
"""Called once the indexes are loaded, with its URL and, unless ATTENTO_TOKEN is set, the link token."""


def open_listener(host: str, port: int) -> socket.socket:
    """Bind before any slow work, so that an error is immediate. `port` 0 selects a free port."""
    if not is_loopback(host) and Settings.load().token is None:
        raise AttentoError(
            f"Serving on {host or 'every address'} allows remote access: "
            "set ATTENTO_TOKEN to a long random secret, or omit --host."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is taken: stop what uses it, or choose another with --port."
        else:
            message = f"Cannot listen on {host}, port {port}: use a local --host and a --port above 1023."
        raise AttentoError(message) from None


def run_server(workspace: Path, listener: socket.socket, on_ready: ReadyCallback) -> None:
    limits, token = Limits.from_environment(), Settings.load().token
    # It expires when the server stops, so a copy in a log or a browser is then harmless.
    link_token = None if token else secrets.token_urlsafe(18)
    client = Attento(workspace, timeout=limits.timeout_seconds)

    class NotifyingServer(uvicorn.Server):
        has_notified = False

        async def on_tick(self, counter: int) -> bool:
            if app.has_started and not self.has_notified:
                self.has_notified = True
                on_ready(_format_url(listener), link_token, client)
            return await super().on_tick(counter)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.begin_shutdown()
            await super().shutdown(sockets)

    if threading.current_thread() is threading.main_thread():
        # uvicorn raises the signal again after it stops, which would otherwise leave Neo4j running.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), listener, client:
        with suppress(NotBuiltError):  # The first build may be running; /health reports when it has ended.
            client.get_version()
        app = create_app(client, limits, token.get_secret_value() if token else None, link_token)
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            lifespan="on",
            timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
        )
        sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
        gc.set_threshold(*GC_THRESHOLDS)
        gc.freeze()  # The objects loaded so far are never freed; scanning them would only pause requests.
        NotifyingServer(config).run([listener])


def _format_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
