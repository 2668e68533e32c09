"""Recognition of franchises among concept nodes."""

from attento.ontology.records import Kind, Node


def is_franchise(node: Node) -> bool:
    """A franchise's name keeps the case of its titles; any other concept's name is in lower case."""
    return node.kind is Kind.CONCEPT and not node.name.islower()
