"""Bearer token, host and origin checks. A `check_` method returns an error response, or None to allow.

With `token`, any client that presents it has access. Without one the server listens on loopback, where the
threats are cross-site requests and DNS rebinding from a page in the same browser. There, local clients may
read, and writing requires `link_token`, which is in the link that the server prints.
"""

import ipaddress
from dataclasses import dataclass
from functools import lru_cache
from hmac import compare_digest
from urllib.parse import urlsplit

from attento.graphql.errors import Response, build_error_response

Headers = dict[bytes, bytes]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@lru_cache(maxsize=64)
def _is_loopback_header(host_header: bytes) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host_header.decode('latin-1')}").hostname or "")
    except ValueError:
        return False


@dataclass(frozen=True)
class AccessControl:
    token: str | None
    link_token: str | None = None

    def has_token(self, headers: Headers) -> bool:
        if (token := self.token or self.link_token) is None:
            return False
        scheme, _, credentials = headers.get(b"authorization", b"").partition(b" ")
        return scheme.lower() == b"bearer" and compare_digest(credentials.strip(), token.encode())

    def check_host(self, headers: Headers) -> Response | None:
        """The only check for routes that return no graph data: the pages and the health check."""
        if self.token is None and not _is_loopback_header(headers.get(b"host", b"")):
            message = "Address this server as localhost or 127.0.0.1, or start it with ATTENTO_TOKEN."
            return build_error_response(403, message)
        return None

    def check_api(self, headers: Headers) -> Response | None:
        if self.token is not None:
            message = "Send the server's token in the header `Authorization: Bearer TOKEN`."
            return None if self.has_token(headers) else build_error_response(401, message)
        origin = headers.get(b"origin")
        is_same_origin = origin is None or origin.partition(b"://")[2] == headers.get(b"host")
        if not is_same_origin or headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site"):
            return build_error_response(403, "Cross-origin requests are not allowed.")
        return self.check_host(headers)
