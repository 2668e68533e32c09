"""Node ids, which are stable across builds."""

from hashlib import blake2b

from attento.ontology.records import Kind


def compute_node_id(kind: Kind, key: str) -> str:
    """Hash `kind` and `key`: a normalized phrase, or `format_document_key` of the node's first document."""
    digest = blake2b(f"{kind.value}\0{key}".encode(), digest_size=8).hexdigest()
    return f"{kind.value.lower()}-{digest}"


def format_document_key(document_id: str) -> str:
    """Prefix `document_id`, so that it cannot collide with an identical phrase."""
    return f"\0{document_id}"
