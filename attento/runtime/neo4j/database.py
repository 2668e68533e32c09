"""The database that a workspace uses: the external server at NEO4J_URI, or else the local server."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from attento.errors import AttentoError
from attento.runtime.neo4j.connection import Connection
from attento.runtime.neo4j.local_server import LocalServer
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.settings import Settings
from attento.runtime.workspace import Workspace

_SCHEMES = {f"{base}{security}" for base in ("bolt", "neo4j") for security in ("", "+s", "+ssc")}


@dataclass(frozen=True, slots=True)
class Database:
    settings: Settings
    local_server: LocalServer | None

    def get_connection(self) -> Connection:
        """Wait for a local server, and restart it if it has crashed."""
        return (
            self.local_server.get_connection()
            if self.local_server
            else get_external_connection(self.settings)
        )


@contextmanager
def open_database(
    workspace: Workspace,
    progress: Progress = ignore_progress,
    settings: Settings | None = None,
    pages: Mapping[str, str] | None = None,
) -> Iterator[Database]:
    """Yield without waiting for a local server to start. `pages` are extra files for its Browser to serve."""
    settings = settings or Settings.load()
    if settings.neo4j_uri:
        get_external_connection(settings)
        yield Database(settings, None)
    else:
        server = LocalServer(workspace, settings, progress, pages or {})
        with server.acquire_server():
            yield Database(settings, server)


def get_external_connection(settings: Settings) -> Connection:
    uri = (settings.neo4j_uri or "").strip()
    try:
        parts = urlsplit(uri)
        is_valid = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or "@" in uri:
        # The message omits the value, which may contain a password.
        raise AttentoError(
            "NEO4J_URI is not an address such as bolt://localhost:7687: correct it, "
            "with the user and password in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    host = parts.netloc.removesuffix(f":{parts.port}")
    page = f"https://{host}:7473/browser/" if "+" in parts.scheme else f"http://{host}:7474/browser/"
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else None
    return Connection(
        uri, settings.neo4j_username, password, settings.neo4j_database, settings.browser_url or page
    )
