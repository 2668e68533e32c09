"""Base titles: the variants (editions, bundles) of an item are one entity."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from attento.nlp.languages import LEXICON
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.concepts import compile_patterns, get_concept_lexicon
from attento.nlp.tokenization import split_words

# A year in parentheses distinguishes homonyms, and a number after a dash marks a sequel.
_VARIANT_SUFFIX = re.compile(r" \((?!\d{4}\))[^()]*\)$| [-–] (?!\d+$)[^-–]+$")
_ONE_WORD_SUBTITLE = re.compile(r": [^\W\d]\S*$")
_LABEL_LENGTH = 2
_MIN_LABEL_SUPPORT = 2


def compute_base_titles(
    titles: Iterable[str], query_keys: Collection[str], has_name_titles: bool
) -> dict[str, str]:
    """Return each title without its variant suffixes. `query_keys` are the name keys of the queries."""
    distinct, lexicon = set(titles), get_concept_lexicon()
    bases = {title: _strip_edition(title) for title in sorted(distinct)}
    suffixes = [_VARIANT_SUFFIX]
    if has_name_titles:
        labels = _find_store_labels(set(bases.values()), query_keys)
        bases = {title: _strip_store_label(base, labels) for title, base in bases.items()}
        suffixes.append(compile_patterns(lexicon.bundle_patterns))
    base_keys = set(map(to_name_key, bases.values()))
    for title, base in bases.items():
        for suffix in suffixes:
            prefix = suffix.sub("", base)
            is_variant = prefix != base and to_name_key(prefix) in base_keys
            if is_variant and lexicon.installment_words.isdisjoint(split_words(base[len(prefix) :])):
                bases[title] = base = prefix
        # An edition's name may have one more word than was stripped: "Game 3: N7 Collector's Edition".
        prefix = _ONE_WORD_SUBTITLE.sub("", base)
        is_unattested = base not in distinct and to_name_key(base) not in query_keys
        if is_unattested and prefix in distinct:
            bases[title] = prefix
    return bases


def _strip_edition(title: str) -> str:
    return compile_patterns(get_concept_lexicon().edition_patterns).sub("", title) or title


def _split_label(title: str) -> tuple[str, str]:
    words = title.split()
    return " ".join(words[:-_LABEL_LENGTH]), " ".join(words[-_LABEL_LENGTH:])


def _find_store_labels(bases: set[str], query_keys: Collection[str]) -> set[str]:
    """Return the suffixes of unrelated titles that users omit, such as the name of a store's budget line."""
    base_keys = set(map(to_name_key, bases))
    label_counts: Counter[str] = Counter()
    first_words_if_omitted: dict[str, list[str]] = defaultdict(list)
    for base in bases:
        prefix, label = _split_label(base)
        has_stop_word = not LEXICON.stop_words.isdisjoint(label.lower().split())
        if prefix and label.replace(" ", "").isalpha() and not has_stop_word:
            label_counts[label] += 1
            key = to_name_key(prefix)
            if (key in query_keys or key in base_keys) and to_name_key(base) not in query_keys:
                first_words_if_omitted[label].append(prefix.split()[0])
    return {
        label
        for label, words in first_words_if_omitted.items()
        if len(set(words)) >= _MIN_LABEL_SUPPORT and 3 * len(words) >= label_counts[label]
    }


def _strip_store_label(base: str, labels: set[str]) -> str:
    for prefix, label in map(_split_label, (base, _VARIANT_SUFFIX.sub("", base))):
        if prefix and label in labels:
            return _strip_edition(prefix.rstrip(" :,-–"))
    return base
