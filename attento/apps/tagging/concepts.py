"""Concept tags: the parents of a document's key entities, and what its terms imply (GIANT eq. 12 to 14)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from attento.apps.graph_view import Parents
from attento.apps.tagging.concept_index import ConceptIndex
from attento.apps.tagging.preprocessing import SENTENCE_END, Batch, Passage, extract_content_terms
from attento.apps.tagging.records import NodeTag, TagCandidate
from attento.apps.tagging.surface_forms import SurfaceFormMatcher
from attento.config.tagging import TaggingConfig
from attento.nlp.capitalization import has_informative_case
from attento.nlp.languages import LEXICON, detect_language, get_default_language
from attento.nlp.name_matching import NameMatch, select_longest_matches
from attento.nlp.noun_phrases import iterate_product_phrases, segment_product_tokens
from attento.nlp.terms import extract_leading_amounts, to_term, tokenize
from attento.numeric.arrays import Array, select_top_k
from attento.numeric.sparse import gather_rows, get_row
from attento.ontology.records import Kind
from attento.runtime.preemption import iterate_preemptibly

_EMBEDDING_REASON = "meaning: it reads like the concept's documents"
_NEXT_WORD = re.compile(r"[ -](\w+)")
_ACCESSORY_PREPOSITION = re.compile(r" (with|for) ", re.IGNORECASE)
_SENTENCE_CUE_WORDS = get_default_language().lexicon.sentence_cue_words - {"top", "to", "can", "guide"}

_Matches = Iterator[tuple[TagCandidate, float]]  # Each with the context similarity that it needs.


class ConceptTagger:
    def __init__(self, index: ConceptIndex, config: TaggingConfig) -> None:
        self._index, self._config = index, config
        self._ids, self._terms = tuple(index.ids), tuple(index.terms)
        self._broad_ids = frozenset(index.broad_ids)
        self._matcher = SurfaceFormMatcher(index.forms)
        # By head noun, then by one modifier, since a head may have thousands of product types.
        self._products: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, terms in enumerate(index.product_terms):
            *modifiers, head = terms.split("\t")
            self._products[head][modifiers[0] if modifiers else head].append(row)
        self._concept_frequencies = np.maximum(index.required_terms.sum(axis=0), 1)

    def generate_candidates(
        self, batch: Batch, entities: Sequence[list[NodeTag]], parents: Parents
    ) -> list[list[TagCandidate]]:
        index, embeddings = self._index, batch.embeddings
        z_scores = index.term_embeddings.compute_z_scores(embeddings, slice(self._config.max_implied_terms))
        is_media = embeddings @ index.media_centroid >= index.min_media_similarity
        is_product = [bool(self._products) and _is_product_title(passage.title) for passage in batch.passages]
        texts = ["" if is_product[row] else passage.full_text for row, passage in enumerate(batch.passages)]
        matches: list[tuple[int, TagCandidate, float]] = []
        for row, forms in enumerate(iterate_preemptibly(self._matcher.find_all(texts))):
            passage = batch.passages[row]
            lexical = (
                self._match_head(passage.title) if is_product[row] else self._match_forms(passage, forms)
            )
            scored = [*self._match_parents(entities[row], parents), *lexical]
            if len(index.inferable_rows):
                orphans = [tag.node.name for tag in entities[row] if not parents[tag.node.id]]
                scored += self._match_terms(passage, orphans, embeddings[row], z_scores[row], is_media[row])
            matches += ((row, *match) for match in scored)

        pairs = [(row, index.ids[match.node_id]) for row, match, _ in matches if match.node_id in index.ids]
        similarities = iter(batch.compute_similarities(pairs, index.profiles))
        candidates: list[list[TagCandidate]] = [[] for _ in batch.passages]
        for row, match, min_similarity in matches:
            similarity = next(similarities) if match.node_id in index.ids else min_similarity
            if similarity >= min_similarity:
                candidates[row].append(match._replace(score=min(match.score + similarity / 4, 0.99)))
        return candidates

    def _match_parents(self, entities: list[NodeTag], parents: Parents) -> _Matches:
        config = self._config
        members: dict[str, list[NodeTag]] = defaultdict(list)
        for tag in entities:
            for parent in parents[tag.node.id] if tag.node.kind is Kind.ENTITY else ():
                if parent.kind is Kind.CONCEPT and tag.score >= config.min_entity_score:
                    members[parent.id].append(tag)
        for concept_id, tags in members.items():
            score = max(tag.score for tag in tags)
            reason = "parent of: " + " | ".join(tag.node.name for tag in tags[:3])
            support = 1 if concept_id in self._broad_ids else len(tags)
            if any(tag.is_self for tag in tags):
                yield TagCandidate(concept_id, 0.85, reason), 0
            elif score >= config.min_key_entity_score - config.shared_parent_discount * (support > 1):
                min_similarity = config.min_parent_similarity / len(tags) ** 2
                yield TagCandidate(concept_id, score * (1 - 0.3 / support), reason), min_similarity

    def _match_head(self, title: str) -> _Matches:
        """Match product types by the head noun of the first phrase of `title`."""
        phrase = [to_term(word) for word in next(iterate_product_phrases(title))]
        # Text after "with" or "for" describes another product, unless the concept's name continues that way.
        prefix, *tail = _ACCESSORY_PREPOSITION.split(title, maxsplit=1)
        terms = {to_term(word) for word in tokenize(prefix)} | extract_leading_amounts(prefix) | set(phrase)
        if tail:
            terms |= {f"{tail[0].lower()} {to_term(word)}" for word in tokenize(tail[1])}
        heads = phrase[-2:] if phrase and phrase[-1] in LEXICON.collective_nouns else phrase[-1:]
        if (rules := detect_language(title).concept_rules).has_unordered_titles:
            terms = set(words := segment_product_tokens(tokenize(title), self._products))
            heads = list(rules.find_title_heads(words, self._products))
        for head in heads:
            rows_by_modifier = self._products.get(head, {})
            for row in sorted(row for term in terms | {head} for row in rows_by_modifier.get(term, ())):
                modifiers = set(self._index.product_terms[row].split("\t")[:-1])
                if modifiers <= terms and LEXICON.privative_modifiers.intersection(phrase) <= modifiers:
                    quoted = ", ".join(f'"{term}"' for term in (head, *sorted(modifiers)))
                    concept_id = self._ids[self._index.descriptive_count + row]
                    score = 0.7 + 0.04 * min(len(modifiers), 3)
                    reason = f"wording: the title names a {quoted}"
                    yield TagCandidate(concept_id, score, reason), self._config.min_product_similarity

    def _match_forms(self, passage: Passage, matches: list[NameMatch]) -> _Matches:
        text, index = passage.full_text, self._index
        for start, end, forms in select_longest_matches(matches):
            next_word = match[1].lower() if (match := _NEXT_WORD.match(text, end)) else ""
            # A "drill bit" is not a drill, and "ships" is a verb in "ships 80 crates".
            if to_term(next_word) in self._products or next_word.isdigit() or next_word in LEXICON.articles:
                continue
            row, phrase = int(index.forms.node_rows[forms[0]]), text[start:end]
            in_title, is_word = start < len(passage.title), phrase.isascii() and " " not in phrase
            if is_word and start and phrase.istitle() and has_informative_case(text):
                continue  # "County" in "King County" is part of a name.
            is_late = not in_title or start > self._config.early_phrase_offset / (1 + is_word)
            if text[start - 1 : start] == "-" or (is_late and is_word and row < index.descriptive_count):
                continue
            min_similarity = self._config.min_phrase_similarity * (is_word + 1.5 * is_late + 0.2)
            reason = f'wording: "{phrase}" is in the {"title" if in_title else "text"}'
            yield TagCandidate(self._ids[row], 0.75 if in_title else 0.6, reason), min_similarity

    def _match_terms(
        self, passage: Passage, orphans: list[str], embedding: Array, term_z_scores: Array, is_media: bool
    ) -> _Matches:
        """Rank the concepts whose terms are all supported, by P(c|d) and similarity to their members."""
        index, config = self._index, self._config
        context = self._get_columns(passage.terms)
        if not (margins := self._compute_margins(present := set(context), embedding, term_z_scores)):
            return
        rows = gather_rows(index.postings, np.array(list(margins)))[1]
        positions, terms, _ = gather_rows(index.required_terms, rows)
        rows = np.sort(rows[np.bincount(positions, ~np.isin(terms, list(margins)), len(rows)) == 0])
        member_margins = index.member_centroids.compute_z_scores(embedding, rows) - config.min_member_z_score
        is_similar = (member_margins >= 0) & (is_media | ~index.is_media[rows])
        if not is_similar.any():
            return
        rows, member_margins = rows[is_similar], member_margins[is_similar]
        for sentence in SENTENCE_END.split(passage.full_text) if orphans else ():
            if any(name in sentence for name in orphans):
                context += self._get_columns(extract_content_terms(sentence))
        counts = Counter(context)
        weights = {term: counts[term] / len(context) / self._concept_frequencies[term] for term in counts}
        required = [get_row(index.required_terms, row)[0].tolist() for row in rows]
        probabilities = np.array([sum(weights.get(term, 0) for term in columns) for columns in required])
        ranking = select_top_k(probabilities + (member_margins + 1) / 20, config.max_inferred_concepts)
        for position in ranking.tolist():
            columns = required[position]
            quoted = ", ".join(sorted(f'"{self._terms[term]}"' for term in columns if term in present))
            reason = f"context words: {quoted}" if quoted else _EMBEDDING_REASON
            margin = min(margins[term] for term in columns) + member_margins[position]
            score = float(0.5 + 0.05 * min(margin, 4) + probabilities[position] / 10)
            candidate = TagCandidate(self._ids[index.inferable_rows[rows[position]]], score, reason)
            is_explicit = present.issuperset(columns)
            yield candidate, config.min_explicit_similarity if is_explicit else config.min_implied_similarity

    def _get_columns(self, terms: list[str]) -> list[int]:
        return [self._index.terms[term] for term in terms if term in self._index.terms]

    def _compute_margins(self, present: set[int], embedding: Array, term_z_scores: Array) -> dict[int, float]:
        """Return the terms that a document supports, with the excess of each z-score over its threshold."""
        implied = np.flatnonzero(term_z_scores >= self._config.min_absent_term_z_score)
        excess = term_z_scores[implied] - self._config.min_absent_term_z_score
        margins = dict(zip(implied.tolist(), excess.tolist(), strict=True))
        if present:
            z_scores = self._index.term_embeddings.compute_z_scores(embedding, np.array(list(present)))
            pairs = zip(present, (z_scores - self._config.min_present_term_z_score).tolist(), strict=True)
            margins |= {term: margin for term, margin in pairs if margin >= 0}
        return margins


def _is_product_title(title: str) -> bool:
    words = title.lower().split()
    is_sentence = "?" in title or not _SENTENCE_CUE_WORDS.isdisjoint(words)
    return bool(words) and not is_sentence and not (has_informative_case(title) and title.endswith("."))
