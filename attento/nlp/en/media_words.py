"""English words that mark an adjacent name as a media title."""

from attento.nlp.word_lists import parse_word_set

MEDIA_CUE_WORDS = parse_word_set(
    "album blockbuster cast cinema dvd film franchise game gameplay movie multiplayer novel prequel premiere "
    "reboot remake review rewatch sequel series soundtrack starring trailer trilogy "
    "played playing watched watching directed"
)

MEDIA_TYPE_SYNONYMS = (("movies", "films"), ("games", "videogames"), ("books", "novels"), ("shows", "series"))
"""Optional head nouns of a media query, grouped as synonyms."""
