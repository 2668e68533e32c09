"""Event and topic tags, which need a long common subsequence and a high probability from the matcher."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from attento.apps.tagging import matching
from attento.apps.tagging.matching import FeatureExtractor, Lead
from attento.apps.tagging.preprocessing import Passage
from attento.apps.tagging.records import TagCandidate
from attento.nlp.languages import lemmatize_verb
from attento.runtime.preemption import iterate_preemptibly

_MIN_LEAD_TERMS = 3


class EventTopicTagger(FeatureExtractor):
    def generate_candidates(
        self, passages: Sequence[Passage], entity_ids: Sequence[Collection[str]]
    ) -> list[list[TagCandidate]]:
        index, config = self.index, self.config
        candidates: list[list[TagCandidate]] = [[] for _ in passages]
        if not index.articles or not passages:
            return candidates
        days = [day.toordinal() if (day := passage.document.published) else 0 for passage in passages]
        leads = self.find_articles([passage.lead_text for passage in passages], days)
        matches = [
            (row, rank, ratio)
            for row, lead in enumerate(iterate_preemptibly(leads))
            for rank in range(len(lead.articles))
            if (ratio := self._compute_phrase_ratio(lead, rank)) >= config.min_subsequence_ratio
        ]
        features = self.compute_event_features([(leads[row], rank) for row, rank, _ in matches])
        probabilities = (index.event_matcher or matching.score_events_untrained)(features).round(4)
        for position in iterate_preemptibly(np.argsort(-probabilities, kind="stable")):
            (row, rank, ratio), probability = matches[position], probabilities[position]
            if probability < config.min_event_probability or candidates[row]:
                continue
            text, article = leads[row].text, leads[row].articles[rank]
            event = index.article_events[article]
            reason = f"same happening: the opening matches a report, and {ratio:.0%} of the phrase in order"
            has_conflict = matching.has_conflict(text, index.articles[article], index.phrases[event])
            if not has_conflict and self._has_trigger(text, index.triggers[event].split()):
                candidates[row].append(TagCandidate(index.event_ids[event], float(probability), reason, True))
        for row, lead in enumerate(iterate_preemptibly(leads)) if index.topic_ids else ():
            candidates[row] += self._match_topics(lead, entity_ids[row])
        return candidates

    def _match_topics(self, lead: Lead, entity_ids: Collection[str]) -> Iterator[TagCandidate]:
        index, config = self.index, self.config
        topics, features = self.compute_topic_features(lead, entity_ids)
        probabilities = (index.topic_matcher or matching.score_topics_untrained)(features)
        coverage, similarity, votes, has_all_entities, has_entities, *_ = features.T
        # "Opened fire" covers the name "Fires", so a topic with no entity also needs similar articles.
        is_supported = (has_all_entities > 0) & ((has_entities > 0) | (votes >= config.min_exact_topic_votes))
        is_exact = (coverage > 0.99) & is_supported & (similarity >= config.min_exact_topic_similarity)
        probabilities = np.maximum(probabilities, is_exact * config.min_topic_probability)
        for row in np.flatnonzero(probabilities >= config.min_topic_probability):
            ratio = matching.compute_subsequence_ratio(index.topic_names[topics[row]], lead.text)
            reason = f"same story: the opening is like its reports, with {ratio:.0%} of the phrase in order"
            yield TagCandidate(index.topic_ids[topics[row]], float(probabilities[row]), reason)

    def _compute_phrase_ratio(self, lead: Lead, rank: int) -> float:
        """Return 0 if `lead` is too short, or the article is too dissimilar or too distant in time."""
        event = self.index.article_events[lead.articles[rank]]
        day = int(self.index.days[event])
        is_distant = lead.day and day and abs(lead.day - day) > self.config.max_event_gap_days
        is_dissimilar = lead.similarities[rank] < self.config.min_article_similarity
        if is_distant or is_dissimilar or len(matching.stem_text(lead.text).terms) < _MIN_LEAD_TERMS:
            return 0.0
        return matching.compute_subsequence_ratio(self.index.phrases[event], lead.text)

    def _has_trigger(self, text: str, triggers: list[str]) -> bool:
        """The events of one story share their names; the trigger verb distinguishes them."""
        words = list(matching.stem_text(text).terms.values())
        words += filter(None, map(lemmatize_verb, words[:]))
        prefixes = tuple(trigger[:-1] if len(trigger) > 3 else trigger for trigger in triggers)
        if not triggers or any(word.startswith(prefixes) for word in words):
            return True
        embeddings = self.vectorizer.embed_texts([*triggers, *words])
        similarities = embeddings[: len(triggers)] @ embeddings[len(triggers) :].T
        return bool(similarities.max() >= self.config.min_trigger_similarity)
