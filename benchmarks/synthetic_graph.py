"""A synthetic ontology of any size, in GIANT's proportions, with documents that mention its nodes."""

import random
from datetime import date, timedelta

from synthetic_words import EVENT_CAUSES, EVENT_TEMPLATES, generate_names, pluralize_noun, sample_skewed
from wordfreq import top_n_list

from attento.ontology.ids import compute_node_id
from attento.ontology.records import Document, Edge, EdgeType, Kind, Node, Role
from attento.ontology.tables import OntologyTables

GIANT_NODES, GIANT_EDGES = 2_500_000, 1_700_000
_NODE_RATIOS = {Kind.CATEGORY: 0.0005, Kind.CONCEPT: 0.18, Kind.EVENT: 0.034, Kind.TOPIC: 0.005}
_DOCUMENT_RATIO = 0.01


class SyntheticGraph:
    """`node_count` includes the documents. A few concepts and entities are hubs."""

    def __init__(self, node_count: int = GIANT_NODES, edge_count: int = GIANT_EDGES) -> None:
        self._rng = rng = random.Random(0)
        self._words = [word for word in top_n_list("en", 20_000) if word.isascii() and word.isalpha()]
        self._nodes: list[Node] = []
        self._edges: list[Edge] = []
        self._documents: list[Document] = []
        self._documents_by_node: dict[str, dict[int, int]] = {}
        self._linked_pairs: set[tuple[str, str]] = set()
        counts = {kind: int(ratio * node_count) + 2 for kind, ratio in _NODE_RATIOS.items()}
        document_count = int(_DOCUMENT_RATIO * node_count) + 1
        names, nouns = (
            generate_names(int(node_count**0.75) + 100, rng),
            [word for word in self._words[300:] if len(word) > 3],
        )

        def add_nodes(kind: Kind, generate_name) -> list[Node]:
            count = counts.get(kind, node_count - document_count - sum(counts.values()))
            return [self._add_node(kind, index, generate_name()) for index in range(count)]

        categories = add_nodes(Kind.CATEGORY, lambda: rng.choice(nouns).title())
        self.concepts = add_nodes(
            Kind.CONCEPT,
            lambda: f"{sample_skewed(nouns, rng)} {pluralize_noun(sample_skewed(nouns, rng, 3))}",
        )
        self.entities = add_nodes(Kind.ENTITY, lambda: f"{sample_skewed(names, rng)} {rng.choice(names)}")
        topics = add_nodes(
            Kind.TOPIC, lambda: f"{rng.choice(EVENT_TEMPLATES)[1].title()} in {rng.choice(names)}"
        )
        self.events = add_nodes(Kind.EVENT, lambda: self._generate_headline(sample_skewed(names, rng)))

        for category in categories[1:]:
            self._add_edge(category, EdgeType.IS_A, categories[categories.index(category) // 12])
        for event in self.events:
            self._add_edge(event, EdgeType.IS_A, sample_skewed(topics, rng))
            self._add_edge(event, EdgeType.INVOLVES, sample_skewed(self.entities, rng, 3), Role.ENTITY)
        for index in range(document_count):
            self._add_document(index)
        for concept in self.concepts[: edge_count // 8]:
            self._add_edge(concept, EdgeType.IS_A, sample_skewed(categories, rng))
        while len(self._edges) < edge_count:
            entity = sample_skewed(self.entities, rng)
            if rng.random() < 0.3:
                source, target = sorted((entity, sample_skewed(self.entities, rng)), key=lambda node: node.id)
                self._add_edge(source, EdgeType.CORRELATES, target)
            else:
                self._add_edge(entity, EdgeType.IS_A, sample_skewed(self.concepts, rng))
        self.tables = OntologyTables(
            nodes=self._nodes,
            edges=self._edges,
            documents=self._documents,
            documents_by_node=self._documents_by_node,
        )

    def generate_article(self) -> tuple[Node, list[Node], dict[str, str]]:
        """Return a concept, three entities and an article of about 60 words that mentions them."""
        rng = self._rng
        concept, entities = (
            sample_skewed(self.concepts, rng),
            [sample_skewed(self.entities, rng) for _ in range(3)],
        )
        sentences = (
            " ".join(["The", *self._sample_words(), entity.name, *self._sample_words()]) + "."
            for entity in entities
        )
        title = f"A guide to {concept.name} from {entities[0].name}"
        return concept, entities, {"title": title, "text": " ".join(sentences)}

    def _sample_words(self) -> list[str]:
        return [self._words[int(len(self._words) ** self._rng.random()) - 1] for _ in range(8)]

    def _generate_headline(self, town: str) -> str:
        name = sample_skewed(self.entities, self._rng).name
        return self._rng.choice(EVENT_TEMPLATES)[2].format(
            name=name, town=town, cause=self._rng.choice(EVENT_CAUSES)
        )

    def _add_node(self, kind: Kind, index: int, name: str) -> Node:
        rng = self._rng
        aliases = (f"the {name}",) if kind in (Kind.CONCEPT, Kind.ENTITY) and index % 4 == 0 else ()
        day = date(2026, 1, 1) + timedelta(rng.randrange(365)) if kind is Kind.EVENT else None
        node = Node(
            compute_node_id(kind, str(index)), kind, name, aliases, round(rng.paretovariate(1), 2), time=day
        )
        self._nodes.append(node)
        return node

    def _add_document(self, index: int) -> None:
        concept, entities, article = self.generate_article()
        self._documents.append(document := Document(f"page-{index}", article["title"], text=article["text"]))
        for node in (concept, *entities):
            self._add_edge(document, EdgeType.TAGGED, node, Role.MENTION)
            self._documents_by_node.setdefault(node.id, {})[index] = 1

    def _add_edge(
        self, source: Node | Document, type_: EdgeType, target: Node, role: Role | None = None
    ) -> None:
        if source is not target and (source.id, target.id) not in self._linked_pairs:
            self._linked_pairs.add((source.id, target.id))
            score = round(self._rng.random(), 3)
            self._edges.append(Edge(source.id, type_, target.id, score, f"clicks: {target.name}", role))
