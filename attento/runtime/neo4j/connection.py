"""The address and credentials of a Neo4j server."""

from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, urlencode, urlsplit


@dataclass(frozen=True, slots=True)
class Connection:
    uri: str
    username: str
    password: str | None = field(repr=False)
    database: str | None
    """None selects the server's default database."""
    browser_page: str
    is_local: bool = False
    """Whether Attento runs the server."""

    @property
    def auth(self) -> tuple[str, str] | None:
        return None if self.password is None else (self.username, self.password)

    def build_browser_link(self, cypher: str | None = None) -> str:
        """Return a Neo4j Browser URL with all but the password prefilled, and `cypher` in its editor."""
        server = urlsplit(self.uri)
        arguments = {"dbms": f"{server.scheme}://{self.username}@{server.netloc}"}
        if self.database and not self.is_local:
            arguments["db"] = self.database
        if cypher:
            arguments |= {"cmd": "edit", "arg": cypher}
        # Behind a proxy or in a container, a `dbms` parameter in `browser_page` takes precedence.
        page, _, query = self.browser_page.partition("?")
        arguments |= parse_qsl(query)
        return f"{page}?{urlencode(arguments, safe=':/@', quote_via=quote)}"
