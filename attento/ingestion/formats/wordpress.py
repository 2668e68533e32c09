"""The terms of a WordPress export (WXR), which declares the category tree before the posts."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from attento.ingestion.columns import MAX_TIERS
from attento.ingestion.formats.table import check_tree_size

# The tags of the slug, the name and the parent's slug.
TERM_TAGS = {
    "wp:category": ("wp:category_nicename", "wp:cat_name", "wp:category_parent"),
    "wp:term": ("wp:term_slug", "wp:term_name", "wp:term_parent"),
}
_CATEGORY_TAXONOMIES = ("category", "product_cat")


class TermTree:
    def __init__(self) -> None:
        self._terms: dict[tuple[str, str], tuple[str, str]] = {}  # (taxonomy, slug): (name, parent slug)

    def add_term(self, element: Element) -> None:
        fields = {child.tag: (child.text or "").strip() for child in element}
        slug, name, parent = (fields.get(tag, "") for tag in TERM_TAGS[element.tag])
        taxonomy = fields.get("wp:term_taxonomy", "category")
        if taxonomy in _CATEGORY_TAXONOMIES and slug:
            self._terms[taxonomy, slug] = name, parent
            check_tree_size(len(self._terms))

    def list_paths(self) -> list[list[str]]:
        return [self._resolve_path(*key) for key in self._terms]

    def resolve_terms(self, item: Element) -> dict[str, list[str]]:
        """Return the terms of a post by taxonomy. `category` has paths, the most specific first."""
        paths: dict[str, list[list[str]]] = defaultdict(list, category=[])
        for term in item.findall("category"):
            taxonomy = term.get("domain", "category")
            path = self._resolve_path(taxonomy, term.get("nicename", "")) or [term.text or ""]
            paths["category" if taxonomy in _CATEGORY_TAXONOMIES else taxonomy].append(path)
        return {key: [" > ".join(p) for p in sorted(paths[key], key=len, reverse=True)] for key in paths}

    def _resolve_path(self, taxonomy: str, slug: str) -> list[str]:
        names: dict[str, str] = {}
        while (taxonomy, slug) in self._terms and slug not in names and len(names) < MAX_TIERS:
            names[slug], slug = self._terms[taxonomy, slug]
        return list(reversed(names.values()))
