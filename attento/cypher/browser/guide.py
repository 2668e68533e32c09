"""Attento's style and saved queries for Neo4j Browser."""

import json
import re
from html import escape
from importlib.resources import files
from typing import NamedTuple

from attento.runtime.neo4j.server_config import STYLE_PAGE

_DIRECTORY = files(__package__)
_SLIDE = '<slide class="row-fluid"><div class="col-sm-12">{}</div></slide>'
_INTRODUCTIONS = {
    "Explore": "Click a query to put it in the editor, then run it. The next slide has the corrections.",
    "Correct": (
        "Replace the uppercase placeholders with a node's name or id, then run the query. It records a "
        "correction, which <code>attento serve</code> applies within seconds, or else the next build does. "
        "The last query shows its status."
    ),
}


class SavedQuery(NamedTuple):
    title: str
    description: str
    cypher: str


def load_saved_queries() -> list[SavedQuery]:
    """Parse blocks of a title comment, a description comment and a statement, separated by blank lines."""
    blocks = (_DIRECTORY / "queries.cypher").read_text("utf-8").strip().split("\n\n")
    return [
        SavedQuery(title.removeprefix("// "), description.removeprefix("// "), cypher.removesuffix(";"))
        for title, description, cypher in (block.split("\n", 2) for block in blocks)
    ]


def render_browser_pages() -> dict[str, str]:
    """Return the files that the Neo4j Browser of the local server loads when it connects."""
    slides = {heading: f"<h3>{heading}</h3><p>{text}</p>" for heading, text in _INTRODUCTIONS.items()}
    for query in load_saved_queries():
        slides["Correct" if re.search(":Correction|DELETE", query.cypher) else "Explore"] += (
            f"<h4>{escape(query.title)}</h4><p>{escape(query.description)}</p>"
            f'<pre class="pre-scrollable code runnable">{escape(query.cypher)}</pre>\n'
        )
    body = "".join(map(_SLIDE.format, slides.values()))
    guide = f'<article class="guide"><carousel class="deck">{body}</carousel></article>\n'
    return {"attento.html": guide, STYLE_PAGE: _render_style()}


def _render_style() -> str:
    """Render as JSON, which has no semicolon and so is valid in Neo4j Browser's post-connect command."""
    rules = re.findall(r"(?m)^(\S+) \{(.*)\}$", (_DIRECTORY / "style.grass").read_text("utf-8"))
    return json.dumps({name: dict(re.findall(r"([\w-]+): '?([^;']+)'?;", body)) for name, body in rules})
