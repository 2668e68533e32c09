"""Entity linking in documents and queries. A surname resolves to a full name in the same document."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from attento.miners.entities.records import Mention
from attento.nlp.capitalization import has_informative_case
from attento.nlp.languages import LEXICON
from attento.nlp.name_matching import NameMatch, NameMatcher, select_longest_matches
from attento.nlp.rules.entities import Name, NameRecognizer, Passage


class _Form(NamedTuple):
    text: str
    entity: str
    is_surname: bool = False


class MentionFinder:
    def __init__(self, entities: Mapping[str, Name], recognizer: NameRecognizer) -> None:
        self._entities, self._recognizer = entities, recognizer
        names = dict(sorted(entities.items(), key=lambda entry: (-len(entry[1].documents), entry[0])))
        ids = {name.text: id_ for id_, name in names.items() if name.text in LEXICON.country_by_name}
        self._forms = [
            *(
                _Form(text, id_)
                for id_, name in names.items()
                for text in dict.fromkeys([name.text, *name.variants])
            ),
            *(
                _Form(text, ids[country])
                for text, country in LEXICON.country_by_demonym.items()
                if country in ids
            ),
            *(
                _Form(text, id_, True)
                for id_, name in names.items()
                if (text := recognizer.get_surname(name))
            ),
        ]
        self._matcher = NameMatcher([form.text for form in self._forms])

    def find_document_mentions(self, passages: Iterable[Passage]) -> dict[int, list[Mention]]:
        groups = groupby(passages, key=lambda passage: passage.document)
        linked = ((document, list(self._link_mentions(group))) for document, group in groups)
        return {document: mentions for document, mentions in linked if mentions}

    def find_query_entities(self, query: str) -> list[str]:
        """Queries have no capitalization, so skip a name that is also a common word."""
        ids = []
        for start, end, indexes in self._matcher.find_longest(query):
            text, id_, is_surname = self._forms[indexes[0]]
            is_indirect = is_surname or text in LEXICON.country_by_demonym
            is_ambiguous = is_indirect or self._recognizer.is_common_word(query[start:end])
            if not is_ambiguous or (self._entities[id_].is_list_item and end - start == len(query)):
                ids.append(id_)
        return list(dict.fromkeys(ids))

    def _link_mentions(self, passages: Iterable[Passage]) -> Iterator[Mention]:
        matches = [(p, match) for p in passages for match in select_longest_matches(self._find_forms(p.text))]
        first_forms = (self._forms[match.names[0]] for _, match in matches)
        fully_named = {id_ for text, id_, _ in first_forms if text == self._entities[id_].text}
        for (_, _, in_title), (start, end, indexes) in matches:
            forms = [self._forms[index] for index in indexes]
            surnames = [form for form in forms if form.is_surname and form.entity in fully_named]
            if forms := surnames or [form for form in forms if not form.is_surname]:
                text, id_, _ = forms[0]
                yield Mention(id_, start, end, in_title, text in LEXICON.country_by_demonym)

    def _find_forms(self, text: str) -> Iterator[NameMatch]:
        is_prose = has_informative_case(text)
        for start, end, indexes in self._matcher.find_all(text):
            accepted = []
            for index in indexes:
                form, id_, _ = self._forms[index]
                if self._recognizer.is_mention(form, self._entities[id_], text, start, end, is_prose):
                    accepted.append(index)
            if accepted:
                yield NameMatch(start, end, tuple(accepted))
