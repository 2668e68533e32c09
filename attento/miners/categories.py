"""The category tree, from a given taxonomy and from the category paths of documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from attento.corpus.tables import Corpus
from attento.nlp.normalization import to_name_key
from attento.ontology.ids import compute_node_id
from attento.ontology.records import Edge, EdgeType, Kind, Node
from attento.ontology.tables import OntologyTables

CategoryPath = tuple[str, ...]
"""The name key of each level, root first."""


class CategoryTree:
    def __init__(self, taxonomy: Iterable[list[str]], labels: Iterable[str]) -> None:
        """`labels` have the form "Sport > Tennis". A suffix of exactly one existing path resolves to it."""
        self.names: dict[CategoryPath, str] = {}
        self._paths_by_suffix: dict[CategoryPath, set[CategoryPath]] = defaultdict(set)
        for names in taxonomy:
            self._add_path(names)
        self.has_taxonomy = bool(self.names)
        self._paths_by_label: dict[str, CategoryPath] = {}
        for label in sorted(set(labels), key=lambda label: (-label.count(">"), label)):
            names = [name.strip() for name in label.split(">") if name.strip()]
            path = tuple(map(to_name_key, names))
            matches = {path} if path in self.names else self._paths_by_suffix.get(path, set())
            self._paths_by_label[label] = min(matches) if len(matches) == 1 else self._add_path(names)
        self.paths = sorted(self.names)

    @classmethod
    def from_corpus(cls, corpus: Corpus) -> "CategoryTree":
        columns = (corpus.documents["category"].unique(), corpus.entities["category"])
        labels = [label for column in columns for label in column.drop_nulls()]
        return cls(corpus.categories["path"].to_list(), labels)

    def resolve_path(self, label: str | None) -> CategoryPath:
        return self._paths_by_label.get(label or "", ())

    def format_path(self, path: CategoryPath) -> str:
        return " > ".join(self.names[prefix] for prefix in get_path_prefixes(path))

    def to_tables(self, weights: Counter[CategoryPath]) -> OntologyTables:
        """Return the categories and their isA edges. A category's weight includes its descendants'."""
        totals: Counter[CategoryPath] = Counter()
        for path, weight in weights.items():
            totals.update(dict.fromkeys(get_path_prefixes(path), weight))
        ids = {path: compute_category_id(path) for path in self.paths}
        nodes = [Node(ids[path], Kind.CATEGORY, self.names[path], weight=float(totals[path])) for path in ids]
        edges = [
            Edge(ids[path], EdgeType.IS_A, ids[path[:-1]], 1.0, f"category tree: {self.format_path(path)}")
            for path in ids
            if len(path) > 1
        ]
        return OntologyTables(nodes, edges)

    def _add_path(self, names: list[str]) -> CategoryPath:
        path = tuple(map(to_name_key, names))
        for prefix, name in zip(get_path_prefixes(path), names, strict=True):
            self.names.setdefault(prefix, name)
            for start in range(1, len(prefix)):
                self._paths_by_suffix[prefix[start:]].add(prefix)
        return path


def get_path_prefixes(path: CategoryPath) -> list[CategoryPath]:
    """Return the ancestors of `path` and `path` itself, root first."""
    return [path[:depth] for depth in range(1, len(path) + 1)]


def compute_category_id(path: CategoryPath) -> str:
    return compute_node_id(Kind.CATEGORY, " > ".join(path))
