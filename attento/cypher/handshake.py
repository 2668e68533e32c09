"""Raw Bolt handshakes, to diagnose a failed or stalled connection; no credentials are sent."""

import socket
import ssl
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

from attento.errors import AttentoError

TIMEOUT_SECONDS = 4.0
_DEFAULT_PORT = 7687
# The preamble, then four version slots: only the first is used, for Bolt 5.8 down to 5.0.
_REQUEST = bytes.fromhex("6060b017 00080805").ljust(20, b"\0")
_RESPONSE_LENGTH = 4


def is_unresponsive(uri: str) -> bool:
    """Return True if a handshake times out, as with a suspended process; a refusal is a response."""
    try:
        _send_handshake(uri, use_tls=_has_tls_scheme(uri))
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False


def check_transport(uri: str) -> None:
    """Raise if the port of `uri` is open, but its protocol or its TLS setting differs from the scheme."""
    has_tls, server = _has_tls_scheme(uri), f"Neo4j at {uri}"
    try:
        response = _send_handshake(uri, use_tls=has_tls)
    except (ConnectionRefusedError, socket.gaierror):
        return
    except OSError:
        response = b""
    if response == b"HTTP":
        raise AttentoError(
            f"{uri} is an HTTP port: put the Bolt port, usually {_DEFAULT_PORT}, in NEO4J_URI."
        )
    if _is_bolt_response(response):
        return
    base, _, security = urlsplit(uri).scheme.partition("+")
    with suppress(OSError):
        response = _send_handshake(uri, use_tls=not has_tls)
        if not has_tls:
            raise AttentoError(
                f"{server} requires TLS: use the scheme {base}+s:// in NEO4J_URI, "
                f"or {base}+ssc:// if its certificate is self-signed."
            )
        if _is_bolt_response(response):
            raise AttentoError(
                f"{server} does not accept TLS: enable TLS on the server, "
                f"or remove `+{security}` from NEO4J_URI to connect without encryption."
            )


def _has_tls_scheme(uri: str) -> bool:
    return "+" in urlsplit(uri).scheme


def _is_bolt_response(response: bytes) -> bool:
    """A Bolt version starts with a zero byte, unlike a TLS alert or an HTTP status line."""
    return len(response) == _RESPONSE_LENGTH and response[0] == 0


def _send_handshake(uri: str, *, use_tls: bool) -> bytes:
    """Return the start of the response; it is empty if the peer closes an established connection."""
    parts = urlsplit(uri)
    with ExitStack() as stack:
        address = parts.hostname, parts.port or _DEFAULT_PORT
        stream = stack.enter_context(socket.create_connection(address, TIMEOUT_SECONDS))
        if use_tls:
            # The driver verifies the certificate; nothing that is sent or received here is trusted.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            stream = stack.enter_context(context.wrap_socket(stream, server_hostname=parts.hostname))
        with suppress(ConnectionError):
            stream.sendall(_REQUEST)
            return stream.recv(_RESPONSE_LENGTH)
    return b""
