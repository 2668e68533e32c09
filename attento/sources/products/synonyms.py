"""Query words for which a catalog has a synonym: "fridge", "wooden", "outside"."""

from collections import Counter, defaultdict

from rapidfuzz.distance import OSA

from attento.nlp.languages import detect_language
from attento.nlp.models import TextModels
from attento.nlp.spelling import correct_spelling
from attento.nlp.terms import extract_content_terms
from attento.sources.catalog.index import Catalog

_MIN_FREQUENCY_RATIO = 8
_MIN_QUERY_COUNT = 2
_MIN_SIMILARITY = 0.55
_MIN_STEM_LENGTH = 4


def find_catalog_synonyms(catalog: Catalog, models: TextModels) -> dict[str, str]:
    """Map each query term that titles rarely use to the term that its clicked titles have instead.

    It must be rare in titles, or "black" would map to "white" wherever only white items were clicked.
    """
    query_counts: Counter[str] = Counter()
    substitutes: dict[str, Counter[str]] = defaultdict(Counter)
    is_product = [item.profile.has_descriptive_titles for item in catalog.items]
    for query in catalog.queries_with_clicks:
        if len(clicked := [item for item in catalog.get_clicked_items(query) if is_product[item]]) < 2:
            continue
        vocabulary = catalog.collect_vocabulary(clicked)
        words = correct_spelling(catalog.graph.query_tokens[query], vocabulary)
        terms = extract_content_terms(catalog.normalize_compounds(words))
        if missing := list(filter(str.isalpha, terms - vocabulary)):
            counts = Counter(term for item in clicked for term in catalog.terms[item] - terms)
            frequent = [
                term for term, count in counts.items() if 2 * count >= len(clicked) and term.isalpha()
            ]
            for word in missing:
                query_counts[word] += 1
                substitutes[word].update(frequent)

    pairs = sorted(
        (word, other)
        for word, others in substitutes.items()
        for other, count in others.items()
        if 2 * count >= query_counts[word]
        and len(catalog.postings[other]) >= _MIN_FREQUENCY_RATIO * len(catalog.postings.get(word, ()))
    )
    if not pairs:
        return {}
    words, others = zip(*pairs, strict=True)
    encoder_key = models.select_encoder(words)
    word_vectors, other_vectors = (models.embed_words(texts, encoder_key) for texts in (words, others))
    similarities = (word_vectors * other_vectors).sum(axis=1)
    return {
        word: other
        for similarity, (word, other) in sorted(zip(similarities.round(3).tolist(), pairs, strict=True))
        if _has_same_stem(word, other)
        or (similarity >= _MIN_SIMILARITY and substitutes[word][other] >= _MIN_QUERY_COUNT)
    }


def _has_same_stem(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    is_derived = detect_language(long).concept_rules.is_derived_form(long, short)
    return len(short) >= _MIN_STEM_LENGTH and (is_derived or OSA.distance(word, other) == 1)
