"""Full-text terms. Neo4j parses even a parameter as Lucene syntax, so user input is escaped."""

import re

_SPECIAL_CHARACTER = re.compile(r"[^a-z0-9\u3400-\u9fff]")


def escape_term(text: str) -> str:
    return _SPECIAL_CHARACTER.sub(r"\\\g<0>", text)


def format_fuzzy_term(text: str, max_edit_distance: int) -> str:
    return f"{escape_term(text)}~{max_edit_distance}"
