"""`/graphql` as plain ASGI, in front of FastAPI, whose overhead exceeds the cost of a cached response."""

import asyncio
from collections.abc import Awaitable
from functools import partial
from urllib.parse import parse_qsl

import orjson
from starlette.types import ASGIApp, Receive, Scope, Send

from attento.graphql.access_control import AccessControl, Headers
from attento.graphql.errors import Response, build_error_response
from attento.graphql.limits import MEGABYTE
from attento.graphql.service import Service

MAX_BUFFERED_BODIES = 16
"""How many request bodies of the maximum size may be in memory at once."""

_BUSY_RESPONSE = build_error_response(429, "The server has too many concurrent requests; try again shortly.")
_COMMON_HEADERS = [
    (b"content-type", b"application/json"),
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
]
_HEADERS_BY_STATUS = {
    401: [(b"www-authenticate", b"Bearer")],
    405: [(b"allow", b"GET, POST")],
    429: [(b"retry-after", b"1")],
    503: [(b"retry-after", b"1")],
}


class Endpoint:
    """Checks access for every request, handles GraphQL, and forwards other requests to `pages`."""

    def __init__(self, service: Service, access_control: AccessControl, pages: ASGIApp) -> None:
        self._service, self._access, self._pages = service, access_control, pages
        self._max_body_bytes = service.limits.max_body_megabytes * MEGABYTE
        self._too_large_response = build_error_response(
            413, f"The request body exceeds {service.limits.max_body_megabytes} MB; send it in parts."
        )
        self._request_count = self._buffered_bytes = 0

    @property
    def has_started(self) -> bool:
        return self._service.preloader.has_tried_all

    def begin_shutdown(self) -> None:
        self._service.scheduler.begin_shutdown()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._pages(scope, receive, send)
        headers: Headers = dict(scope["headers"])
        response: Response | None
        if scope["path"] in ("/graphql", "/graphql/") and not _is_graphiql_request(scope, headers):
            response = self._access.check_api(headers) or await self._handle_api(scope, headers, receive)
        elif not (response := self._access.check_host(headers)):
            return await self._pages(scope, receive, send)
        status, body = response
        extra = [(b"content-length", b"%d" % len(body)), *_HEADERS_BY_STATUS.get(status, ())]
        await send({"type": "http.response.start", "status": status, "headers": _COMMON_HEADERS + extra})
        return await send({"type": "http.response.body", "body": body})

    async def _handle_api(self, scope: Scope, headers: Headers, receive: Receive) -> Response:
        if scope["method"] not in ("GET", "POST"):
            return build_error_response(405, "Send operations by POST or GET.")
        if self._request_count >= self._service.limits.max_concurrent_requests:
            return _BUSY_RESPONSE
        self._request_count += 1
        try:
            if scope["method"] == "GET":
                return await self._handle_get(scope["query_string"], receive)
            return await self._handle_post(headers, receive)
        finally:
            self._request_count -= 1

    async def _handle_get(self, query_string: bytes, receive: Receive) -> Response:
        try:
            fields = dict(parse_qsl(query_string.decode(), errors="strict"))
            body = orjson.dumps({**fields, "variables": orjson.loads(fields.get("variables", "null"))})
        except (ValueError, orjson.JSONEncodeError):
            return build_error_response(400, "The URL must be UTF-8, with `variables` as a JSON object.")
        return await self._handle_body(body, False, receive)

    async def _handle_post(self, headers: Headers, receive: Receive) -> Response:
        # Another origin can post a form without a CORS preflight, but not JSON.
        if headers.get(b"content-type", b"").partition(b";")[0].strip().lower() != b"application/json":
            return build_error_response(415, "Send the header `Content-Type: application/json`.")
        if int(headers.get(b"content-length", 0)) > self._max_body_bytes:
            return self._too_large_response
        body = bytearray()
        try:
            if error_response := await self._read_body(receive, body):
                return error_response
            return await self._handle_body(body, self._access.has_token(headers), receive)
        finally:
            self._buffered_bytes -= len(body)

    def _handle_body(self, body: bytes | bytearray, can_write: bool, receive: Receive) -> Awaitable[Response]:
        wait_for_disconnect = partial(_wait_for_disconnect, receive)
        return self._service.handle_request(
            body, can_write=can_write, wait_for_disconnect=wait_for_disconnect
        )

    async def _read_body(self, receive: Receive, body: bytearray) -> Response | None:
        timeout = self._service.limits.timeout_seconds
        try:
            async with asyncio.timeout(timeout):
                while True:
                    if (message := await receive())["type"] == "http.disconnect":
                        return build_error_response(400, "The client disconnected before the body ended.")
                    body += (chunk := message.get("body", b""))
                    self._buffered_bytes += len(chunk)
                    if len(body) > self._max_body_bytes:
                        return self._too_large_response
                    if not message.get("more_body"):
                        return None
                    if self._buffered_bytes > MAX_BUFFERED_BODIES * self._max_body_bytes:
                        return _BUSY_RESPONSE
        except TimeoutError:
            return build_error_response(408, f"The body took over {timeout:g} seconds to arrive.", "TIMEOUT")


async def _wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _is_graphiql_request(scope: Scope, headers: Headers) -> bool:
    return scope["method"] == "GET" and (
        b"query=" not in scope["query_string"] or b"text/html" in headers.get(b"accept", b"")
    )
