"""The explorer and GraphiQL. Neither may load from, or send to, any host but this server."""

import re
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse

from attento.errors import AttentoError
from attento.graphql.errors import logger
from attento.runtime.downloads import Jar, fetch_maven_jars

EXPLORER_DIRECTORY = Path(__file__).parent / "explorer"

_MIME_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_SAME_ORIGIN = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# With no trusted types, the browser rejects every attempt to parse a string as HTML.
_EXPLORER_POLICY = (
    f"{_SAME_ORIGIN}; style-src 'self'; img-src 'self'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_GRAPHIQL_POLICY = f"{_SAME_ORIGIN}; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src data:"
_HEADERS = {
    "cache-control": "no-cache",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_GRAPHIQL_JARS = (
    Jar("org.webjars.npm:graphiql:2.4.7", "ac67a4428b8d3ac2a8110246387929179c54d7742de3306f9504db34c641c841"),
    Jar("org.webjars.npm:react:18.3.1", "18590234b5081b389dfceee69ffaa364a796db8e05c371953445171113e1fbc2"),
    Jar(
        "org.webjars.npm:react-dom:18.3.1", "4fb1597d26fe78d91eac19e59b5b57d6b99c4dcd2463db336e0c4e060ec21f69"
    ),
)
_GRAPHIQL_FILE_NAME = re.compile(r"graphiql\.min\.(css|js)|react(-dom)?\.production\.min\.js")

router = APIRouter()


@router.api_route("/", methods=["GET", "HEAD"])
def get_explorer_page() -> Response:
    return get_explorer_file("index.html")


@router.get("/explorer/{name:path}")
def get_explorer_file(name: str) -> Response:
    if name not in _list_explorer_files():
        raise HTTPException(404)
    return _build_response(name, (EXPLORER_DIRECTORY / name).read_bytes(), _EXPLORER_POLICY)


@router.get("/graphql")
def get_graphiql_page() -> Response:
    try:
        _load_graphiql_files()
    except AttentoError as error:
        logger.warning("%s", error)
        message = "GraphiQL is downloaded on first use, and the download failed; see the server log."
        return PlainTextResponse(f"{message} The API and the explorer work without it.", 503)
    page = EXPLORER_DIRECTORY / "graphiql.html"
    return _build_response(page.name, page.read_bytes(), _GRAPHIQL_POLICY)


@router.get("/graphiql/{name}")
def get_graphiql_file(name: str) -> Response:
    try:
        return _build_response(name, _load_graphiql_files()[name], _GRAPHIQL_POLICY)
    except (KeyError, AttentoError):
        raise HTTPException(404) from None


def _build_response(name: str, content: bytes, policy: str) -> Response:
    headers = _HEADERS | {"content-security-policy": policy}
    return Response(content, media_type=_MIME_TYPES[Path(name).suffix], headers=headers)


@cache
def _list_explorer_files() -> frozenset[str]:
    paths = (path for path in EXPLORER_DIRECTORY.rglob("*") if path.suffix in _MIME_TYPES)
    return frozenset(path.relative_to(EXPLORER_DIRECTORY).as_posix() for path in paths)


@cache
def _load_graphiql_files() -> dict[str, bytes]:
    contents = {}
    for path in fetch_maven_jars("graphiql-2.4.7", _GRAPHIQL_JARS).glob("*.jar"):
        with ZipFile(path) as jar:
            for member in jar.namelist():
                if _GRAPHIQL_FILE_NAME.fullmatch(name := member.rpartition("/")[2]) and "/cjs/" not in member:
                    contents[name] = jar.read(member)
    return contents
