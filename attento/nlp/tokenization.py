"""Word splitting, with no model."""

from attento.nlp.languages import detect_language
from attento.nlp.normalization import to_name_key


def split_words(text: str) -> list[str]:
    """Return the words of the name key of `text`."""
    key = to_name_key(text)
    return detect_language(key).split_words(key)
