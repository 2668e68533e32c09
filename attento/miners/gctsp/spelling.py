"""Corrects typos in a query against its clicked titles, so that both map to the same nodes."""

from attento.miners.gctsp.tokens import ENGLISH, to_node_key
from attento.nlp.spelling import correct_tokens, find_candidates, iterate_splits

# A rare word is corrected within edit distance 1; a long unknown word, within 2.
RARE_ZIPF_FREQUENCY = 3.0
UNKNOWN_ZIPF_FREQUENCY = 1.8
MIN_TYPO_LENGTH = 4
MIN_TWO_EDIT_LENGTH = 7

_get_zipf_frequency = ENGLISH.morphology.get_zipf_frequency


def correct_queries(queries: list[list[str]], titles: list[list[str]]) -> list[list[str]]:
    """Return `queries` in lowercase, with mistyped, split or joined words spelled as in `titles`."""
    keys = {to_node_key(token) for title in titles for token in title}

    def should_join(left_token: str, right_token: str) -> bool:
        left, right = left_token.strip(), right_token.strip()
        both_in_titles = to_node_key(left) in keys and to_node_key(right) in keys
        return not both_in_titles and (left + right).isalpha() and to_node_key(left + right) in keys

    def correct_token(token: str) -> list[str]:
        word = token.strip()
        is_checked = to_node_key(word) not in keys and len(word) >= MIN_TYPO_LENGTH and word.isalpha()
        if not is_checked or _get_zipf_frequency(word) >= RARE_ZIPF_FREQUENCY:
            return [token]
        for left, right in iterate_splits(word, min_left=2, min_right=3):
            if left in keys and to_node_key(right) in keys:
                return [token.replace(word, left), f" {right}"]
        return [token.replace(word, _find_nearest(word, titles))]

    return [correct_tokens(map(str.lower, query), should_join, correct_token) for query in queries]


def is_correctly_spelled(phrase: list[str], titles: list[list[str]]) -> bool:
    """Return whether each word of `phrase` is English or occurs in `titles`."""
    words = filter(str.isalpha, map(str.strip, phrase))
    unknown = {to_node_key(word) for word in words if _get_zipf_frequency(word) < UNKNOWN_ZIPF_FREQUENCY}
    return not unknown or unknown <= {to_node_key(token) for title in titles for token in title}


def _find_nearest(word: str, titles: list[list[str]]) -> str:
    vocabulary = [token.strip().lower() for title in titles for token in title if token.strip().isalpha()]
    if word.endswith("s"):
        plurals = map(ENGLISH.morphology.pluralize, vocabulary)
        vocabulary += [plural for plural in plurals if _get_zipf_frequency(plural) >= UNKNOWN_ZIPF_FREQUENCY]
    allows_two_edits = len(word) >= MIN_TWO_EDIT_LENGTH and _get_zipf_frequency(word) < UNKNOWN_ZIPF_FREQUENCY
    candidates = find_candidates([word], vocabulary, max_distance=2 if allows_two_edits else 1)
    return candidates[0][0] if candidates else word
