"""Two synthetic sites with a ground-truth ontology: a shop, and list, entity, guide and news pages."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import synthetic_words as words
from synthetic_words import generate_names, pluralize_noun, sample_skewed

DAY_COUNT = 30
DOCUMENTS_PER_CONCEPT = 12


class Search(NamedTuple):
    query: str
    documents: list[int]
    """Relevant documents by descending click probability. Empty for a hub query, whose clicks are noise."""
    popularity: float = 1.0
    burst_day: int = -1
    """First day of the query's traffic burst, or -1 for uniform traffic."""


@dataclass
class Site:
    rng: random.Random
    documents: list[dict[str, str]] = field(default_factory=list)
    concepts: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Member names of each ground-truth concept."""
    events: list[list[int]] = field(default_factory=list)
    """Document indexes of each ground-truth event's news articles."""

    def add_document(self, **document: str) -> int:
        self.documents.append(document)
        return len(self.documents) - 1

    def generate_concepts(self, count: int, heads: list[str], modifiers: list[str]) -> list[tuple[str, ...]]:
        """Return `count` distinct (*modifiers, head) tuples; a collision prepends another modifier."""
        heads = self.rng.sample(heads, min(len(heads), count // 6 + 1))
        concepts: dict[tuple[str, ...], None] = {}
        while len(concepts) < count:
            concept = (sample_skewed(modifiers, self.rng, 1.5), sample_skewed(heads, self.rng, 1.5))
            while concept in concepts:
                concept = (self.rng.choice([word for word in modifiers if word not in concept]), *concept)
            concepts[concept] = None
        return list(concepts)


def format_concept_name(concept: tuple[str, ...]) -> str:
    return " ".join((*concept[:-1], pluralize_noun(concept[-1])))


class ShopSite(Site):
    def __init__(self, document_count: int, rng: random.Random) -> None:
        super().__init__(rng)
        categories = {
            head: category
            for category, heads in words.PRODUCT_HEADS_BY_CATEGORY.items()
            for head in heads.split()
        }
        self._concept_tokens = self.generate_concepts(
            document_count // DOCUMENTS_PER_CONCEPT + 1, list(categories), words.PRODUCT_MODIFIERS
        )
        brands, lines = (
            generate_names(int(document_count**0.65), rng),
            generate_names(document_count // 8 + 1, rng),
        )
        self._rows_by_concept: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._products = []
        for index in range(document_count):
            # Every concept has at least three products; the most frequent have thousands.
            is_initial_product = index < 3 * len(self._concept_tokens)
            concept = (
                self._concept_tokens[index // 3]
                if is_initial_product
                else sample_skewed(self._concept_tokens, rng)
            )
            brand, line, color = (
                sample_skewed(brands, rng),
                rng.choice(lines),
                sample_skewed(words.COLORS, rng),
            )
            size, model = rng.randrange(4, 73), f"{brand[:2].upper()}{rng.randrange(100, 10_000)}"
            title = f"{brand} {line} {size} in. {' '.join(concept).title()} in {color.title()} ({model})"
            row = self.add_document(
                doc_id=f"p{index}",
                title=title,
                category=f"{categories[concept[-1]]} > {pluralize_noun(concept[-1])}",
            )
            self._rows_by_concept[concept].append(row)
            self._products.append((concept, brand, line, color, size, model))
            self.concepts[format_concept_name(concept)].append(title)

    def generate_searches(self) -> Iterator[Search]:
        """Yield an infinite sequence of searches, the most popular ones first."""
        rng = self.rng
        for concept in self._concept_tokens:
            yield Search(
                rng.choice((format_concept_name(concept), " ".join(concept))),
                self._rows_by_concept[concept],
                60,
            )
        for row, (concept, brand, line, *_) in enumerate(self._products):
            yield Search(f"{brand} {line} {concept[-1]}", [row], 2)
        while True:
            row = int(len(self._products) * rng.random() ** 1.5)
            concept, brand, line, color, size, model = self._products[row]
            phrase, product_rows = (
                rng.choice((format_concept_name(concept), " ".join(concept))),
                self._rows_by_concept[concept],
            )
            query, attribute_index = rng.choice(
                (
                    (rng.choice(words.SHOPPING_QUERY_TEMPLATES).format(phrase), None),
                    (f"{phrase} for {rng.choice(words.WEB_HEADS)}", None),
                    (f"{color} {phrase}", 3),
                    (f"{brand} {phrase}", 1),
                    (f"{brand} {concept[-1]}", 1),
                    (f"{size} inch {phrase}", 4),
                    (f"{line} {phrase}", 2),
                    (f"{brand} {model}", 5),
                    (model, 5),
                )
            )
            similar_rows = [
                other
                for other in product_rows[:40]
                if other != row
                and (
                    not attribute_index
                    or self._products[other][attribute_index] == self._products[row][attribute_index]
                )
            ]
            yield Search(query, [row, *similar_rows] if attribute_index else product_rows)


class WebSite(Site):
    def __init__(self, document_count: int, rng: random.Random) -> None:
        super().__init__(rng)
        self._hosts = [
            f"{name.lower()}.example" for name in generate_names(int(document_count**0.6) + 5, rng)
        ]
        self._concept_tokens = self.generate_concepts(
            document_count // DOCUMENTS_PER_CONCEPT + 1, words.WEB_HEADS, words.WEB_MODIFIERS
        )
        names = generate_names(5 * len(self._concept_tokens), rng)
        self._towns = generate_names(int(document_count**0.5), rng)
        self._list_pages: dict[tuple[str, ...], list[int]] = {}
        self._entities: list[tuple[str, tuple[str, ...], list[int]]] = []
        self._other_searches: list[Search] = []
        for index, concept in enumerate(self._concept_tokens):
            members = self.concepts[format_concept_name(concept)] = names[5 * index : 5 * index + 5]
            self._list_pages[concept] = [self._add_list_page(concept, members) for _ in range(3)]
            self._entities += [(name, concept, [self._add_entity_page(name, concept)]) for name in members]
        while len(self.documents) < document_count:
            name, concept, pages = sample_skewed(self._entities, rng)
            random_value = rng.random()
            if random_value < 0.13:
                self._add_event(name)
            elif random_value < 0.55:
                pages.append(self._add_entity_page(name, concept))
            else:
                guide = f"how to {rng.choice(words.TASK_VERBS)} a {concept[-1]} in {rng.choice(self._towns)}"
                self._other_searches.append(Search(guide, [self._add_page(guide[0].upper() + guide[1:])], 2))

    def generate_searches(self) -> Iterator[Search]:
        """Yield an infinite sequence of searches, the most popular ones first."""
        rng = self.rng
        for concept in self._concept_tokens:
            yield Search(
                rng.choice(("{}", *words.LIST_QUERY_TEMPLATES[:3])).format(format_concept_name(concept)),
                self._list_pages[concept],
                60,
            )
        yield from (Search(name, pages, 8) for name, _, pages in self._entities)
        yield from self._other_searches
        while True:
            name, concept, pages = sample_skewed(self._entities, rng, 1.5)
            aspect, town = sample_skewed(words.ASPECTS, rng), sample_skewed(self._towns, rng)
            other = rng.choice(self._other_searches)
            yield rng.choice(
                (
                    Search(
                        rng.choice(words.LIST_QUERY_TEMPLATES).format(format_concept_name(concept)),
                        self._list_pages[concept],
                    ),
                    Search(
                        f"{format_concept_name(concept)} {rng.randrange(2018, 2027)}",
                        self._list_pages[concept],
                    ),
                    Search(f"{name} {aspect}", pages),
                    Search(f"{name} {concept[-1]} {aspect}", pages),
                    Search(f"{name} {town}", pages),
                    other._replace(query=f"{other.query} {aspect}", popularity=1),
                )
            )

    def _add_page(self, title: str) -> int:
        return self.add_document(
            url=f"https://{sample_skewed(self._hosts, self.rng, 3)}/{len(self.documents)}", title=title
        )

    def _add_list_page(self, concept: tuple[str, ...], members: list[str]) -> int:
        rng = self.rng
        names = "{}, {} and {}".format(*rng.sample(members, 3))
        count, year = rng.randrange(5, 30), rng.randrange(2020, 2027)
        template = rng.choice(words.LIST_TITLE_TEMPLATES)
        return self._add_page(
            template.format(count=count, year=year, Group=format_concept_name(concept).title(), names=names)
        )

    def _add_entity_page(self, name: str, concept: tuple[str, ...]) -> int:
        template, aspect = self.rng.choice(words.ENTITY_TITLE_TEMPLATES), self.rng.choice(words.ASPECTS)
        return self._add_page(template.format(name=name, aspect=aspect, concept=" ".join(concept)))

    def _add_event(self, name: str) -> None:
        rng = self.rng
        verb, noun, template = rng.choice(words.EVENT_TEMPLATES)
        town, day = rng.choice(self._towns), rng.randrange(DAY_COUNT - 1)
        headline = template.format(name=name, town=town, cause=rng.choice(words.EVENT_CAUSES))
        self.events.append(
            [self._add_page(headline + suffix) for suffix in rng.sample(words.HEADLINE_SUFFIXES, 3)]
        )
        for query in (f"{name} {verb} {town}", f"{name} {town} {noun}"):
            self._other_searches.append(Search(query, self.events[-1], 20, day))
