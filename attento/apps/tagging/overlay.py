"""The names that corrections have added or removed since the index was built."""

from collections.abc import Iterable, Iterator

from attento.apps.tagging.concept_index import list_concept_forms
from attento.apps.tagging.name_index import AmbiguityLevel, classify_ambiguity
from attento.apps.tagging.preprocessing import Passage
from attento.apps.tagging.records import TagCandidate
from attento.apps.tagging.surface_forms import SurfaceForms
from attento.nlp.languages import LEXICON
from attento.nlp.name_matching import NameMatcher, matches_capitalization
from attento.nlp.normalization import to_name_key
from attento.nlp.terms import tokenize
from attento.ontology.records import Kind, Node


class CorrectionOverlay:
    """A new name has no term profile, so only an unambiguous one is matched."""

    def __init__(self, nodes: tuple[Node, ...], indexes: Iterable[SurfaceForms]) -> None:
        self.nodes = nodes
        names = [form for node in nodes for form in (*node.aliases, *list_concept_forms(node))]
        indexed = {forms.texts[row] for forms in indexes for row in forms.find_candidate_rows(names)}
        self._keys = {node.id: set(map(to_name_key, (node.name, *node.aliases))) for node in nodes}
        self._forms = [(form, node.id) for node in nodes for form in _list_new_forms(node, indexed)]
        self._matcher = NameMatcher([form for form, _ in self._forms])

    def is_removed(self, node_id: str, form: str) -> bool:
        keys = self._keys.get(node_id)
        return keys is not None and to_name_key(form) not in keys and form not in LEXICON.country_by_demonym

    def generate_candidates(self, passage: Passage) -> Iterator[TagCandidate]:
        text = passage.full_text
        for start, end, rows in self._matcher.find_longest(text) if self._forms else ():
            form, node_id = self._forms[rows[0]]
            if matches_capitalization(form, text[start:end]):
                in_title = start < len(passage.title)
                reason = f'name: "{text[start:end]}" is in the {"title" if in_title else "text"}'
                yield TagCandidate(node_id, 0.9 if in_title else 0.65, reason)


def _list_new_forms(node: Node, indexed: set[str]) -> list[str]:
    if node.kind is Kind.CONCEPT and node.name not in indexed:
        return [form for form in list_concept_forms(node) if form not in indexed and len(tokenize(form)) > 1]
    if node.kind is Kind.ENTITY:
        forms = [node.name, *(alias for alias in node.aliases if not alias.islower())]
        new_forms = (form for form in forms if form not in indexed)
        return [form for form in new_forms if classify_ambiguity(form) is AmbiguityLevel.NONE]
    return []
