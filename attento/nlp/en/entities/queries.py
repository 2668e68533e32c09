"""The names in the queries of a web log, typed with or without capitalization."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from attento.config.entities import EntityConfig
from attento.nlp.capitalization import has_informative_case
from attento.nlp.en.countries import KNOWN_LOCATIONS
from attento.nlp.en.cue_words import INTENT_WORDS, PAGE_NOUNS, VAGUE_NOUNS
from attento.nlp.en.entities.candidates import NAME_HEADS, generate_candidates
from attento.nlp.en.entities.case_statistics import CaseStatistics
from attento.nlp.en.entities.words import is_demonym, is_dictionary_word
from attento.nlp.en.frequencies import get_zipf_frequency
from attento.nlp.en.function_words import STOP_WORDS
from attento.nlp.en.inflection import is_plural
from attento.nlp.en.name_words import CALENDAR, COMMON_NOUN_ABBREVIATIONS, GENERIC_WORDS
from attento.nlp.name_matching import NameMatcher
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.entities import NO_DOCUMENT, Name, Names, Passage, Query
from attento.nlp.terms import to_term

_TITLE_SEPARATOR = re.compile(r"\s[-–—|]\s|[:,(|]")
_CLAUSE_SEPARATOR = re.compile(r"[:?!|()]|\s[-–—]\s")
_ITEM_SEPARATOR = re.compile(r",? (?:and|or|&) |, | vs\.? ", re.IGNORECASE)
_LIST_CUE = re.compile(r" vs\.? |, .* (?:and|or|&) ", re.IGNORECASE)
_LOCATIONS = {to_name_key(location): location for location in KNOWN_LOCATIONS if not location.isupper()}
_UNAMBIGUOUS_LOCATIONS = _LOCATIONS.keys() - {"turkey", "china", "chad", "jordan", "guinea", "wales"}
_NON_NAME_WORDS = INTENT_WORDS | PAGE_NOUNS | VAGUE_NOUNS | CALENDAR | COMMON_NOUN_ABBREVIATIONS
_MAX_ITEM_LENGTH = 3
_MAX_RARE_ZIPF = 3.5
_MIN_COMMON_ZIPF = 4.4


def extract_query_names(
    queries: Sequence[Query],
    titles: Sequence[str],
    prose_names: Names,
    stats: CaseStatistics,
    config: EntityConfig,
) -> Names:
    """Return names that are not in `prose_names`. Only publishable queries generate candidates."""
    queries = [query for query in queries if not query.has_item_clicks]
    names: Names = defaultdict(Name)
    candidates: Names = defaultdict(Name)
    # In the other titles, capitalization already identifies the names.
    uncased_titles = [title for title in titles if not has_informative_case(title)] if queries else []
    list_items = {to_name_key(item): item for title in uncased_titles for item in extract_list_items(title)}
    for query in (query for query in queries if query.is_publishable):
        key = to_name_key(query.text)
        for text, is_person in _match_gazetteers(key.split(), stats):
            form = _find_capitalized_form(text, query.clicked_titles)
            if form or not is_person or not any(query.clicked_titles):
                name = names[to_name_key(text)]
                name.forms[form or _LOCATIONS.get(text) or text.title()] += 1
                name.is_person, name.is_location = is_person, not is_person
        if key in list_items and _is_valid_list_item(key, list_items[key]):
            names[key].forms[list_items[key]] += 1
            names[key].is_list_item = True
        for text in (*_find_typed_names(query, stats), *_find_title_subjects(key, query.clicked_titles)):
            candidates[to_name_key(text)].forms[text] += 1

    for key in _select_standalone_keys(list(candidates), queries, config):
        if _is_plausible_name(candidates[key].text, stats, config):
            names.setdefault(key, candidates[key])
    typed_names = {key: n.text for key, n in (prose_names | names).items() if n.is_person or n.is_location}
    matcher = NameMatcher(list(typed_names.values()))
    # "paris hotels" only adds a word to a name; "paris museum" is a name itself.
    return {
        key: name
        for key, name in names.items()
        if key not in prose_names
        and (key in typed_names or not matcher.find_longest(key) or key.split()[-1] in NAME_HEADS)
    }


def extract_list_items(title: str) -> list[str]:
    """Return Python and Rust for "Top Languages: Python, Rust and More" or "Python vs. Rust"."""
    clauses = filter(_LIST_CUE.search, _CLAUSE_SEPARATOR.split(title))
    items = (item.strip(" .") for clause in clauses for item in _ITEM_SEPARATOR.split(clause))
    return [item for item in items if item[:1].isupper() and len(item.split()) <= _MAX_ITEM_LENGTH]


def _is_valid_list_item(key: str, form: str) -> bool:
    """A plural is a class, and "Health" in "Health, Safety and More" is a common word."""
    is_common = key in _NON_NAME_WORDS or get_zipf_frequency(key) >= _MIN_COMMON_ZIPF
    return not (is_common or is_demonym(form) or is_plural(key.split()[-1]))


def _find_capitalized_form(name: str, titles: Sequence[str]) -> str:
    forms = (title[start : start + len(name)] for title in titles if (start := title.lower().find(name)) >= 0)
    return next(
        (form for form in forms if form.lower() == name and not (form.islower() or form.isupper())), ""
    )


def _match_gazetteers(words: list[str], stats: CaseStatistics) -> Iterator[tuple[str, bool]]:
    """Yield known locations, and people by their given names, each with whether it is a person."""
    index = 0
    while index < len(words):
        spans = (" ".join(words[index : index + length]) for length in (4, 3, 2, 1))
        pair = words[index : index + 2]
        if location := next((span for span in spans if span in _UNAMBIGUOUS_LOCATIONS), ""):
            yield location, False
        elif stats.is_person(pair) and pair[1] not in _NON_NAME_WORDS and pair[0] != "will":
            yield " ".join(pair), True
            index += 1
        index += location.count(" ") + 1


def _find_typed_names(query: Query, stats: CaseStatistics) -> Iterator[str]:
    """Yield the paper's candidates. Phones capitalize the first letter, so that alone is no evidence."""
    passage = Passage(NO_DOCUMENT, query.raw_text, False)
    for _, start, text, _, _ in () if passage.text.isupper() else generate_candidates(passage, stats):
        if start or text[1:] != text[1:].lower():
            titles = [title for title in query.clicked_titles if text.lower() in title.lower()]
            if not titles or 2 * sum(text in title for title in titles) > len(titles):
                yield text


def _find_title_subjects(key: str, titles: Sequence[str]) -> Iterator[str]:
    """A page about one entity has its name as the title's prefix: "Eiffel Tower - tickets and hours"."""
    for prefix in dict.fromkeys(_TITLE_SEPARATOR.split(title)[0].strip() for title in titles):
        if to_name_key(prefix) == key and all(w[0].isupper() or w in STOP_WORDS for w in prefix.split()):
            yield prefix
    # A rare word that is a whole query may be anywhere in the titles.
    if key.isalpha() and get_zipf_frequency(key) < _MAX_RARE_ZIPF and not is_plural(key):
        yield from (word for word in re.findall(r"\w+", " ".join(titles)) if word.lower() == key != word)


def _select_standalone_keys(keys: list[str], queries: Sequence[Query], config: EntityConfig) -> Iterator[str]:
    """Apply the paper's standalone score, with a threshold that falls as more queries contain the name."""
    matcher = NameMatcher(keys)
    exact_user_counts, user_counts, query_counts = [0] * len(keys), [0] * len(keys), [0] * len(keys)
    for query in queries if keys else ():
        for start, end, (index, *_) in matcher.find_all(query.raw_text):
            query_counts[index] += 1
            user_counts[index] += query.user_count
            exact_user_counts[index] += query.user_count * (end - start >= len(query.raw_text.strip(" .?!")))
    for index, key in enumerate(keys):
        score = exact_user_counts[index] / max(user_counts[index], 1)
        if score >= config.min_standalone_score / max(query_counts[index], 1) ** 0.5:
            yield key


def _is_plausible_name(text: str, stats: CaseStatistics, config: EntityConfig) -> bool:
    """Replace the representation score: require an uncommon word, and a head that is no intent word."""
    words = to_name_key(text).split()
    if len(words) > config.max_name_length or is_demonym(text) or to_term(words[-1]) in _NON_NAME_WORDS:
        return False
    has_name_form = len(words) == 1 or words[-1] in NAME_HEADS
    return not GENERIC_WORDS.issuperset(words) and any(
        not (stats.is_common(word) or is_dictionary_word(word) or word in _NON_NAME_WORDS or word.isdigit())
        and (has_name_form or get_zipf_frequency(word) < _MAX_RARE_ZIPF or stats.capitalized_counts[word] > 0)
        for word in words
    )
