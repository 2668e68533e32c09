"""Results as JSON lines on standard output."""

import json
import sys
from collections.abc import Mapping

from attento.ontology.records import Node


def print_line(record: Mapping[str, object]) -> None:
    """Write UTF-8 regardless of the locale."""
    sys.stdout.buffer.write(json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n")


def serialize_node(node: Node) -> dict[str, str]:
    return {"id": node.id, "name": node.name, "kind": node.kind.value}
