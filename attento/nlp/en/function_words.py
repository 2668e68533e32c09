"""English words that carry grammar rather than a subject."""

from attento.nlp.word_lists import parse_word_set

ARTICLES = parse_word_set("a an the")
PREPOSITIONS = parse_word_set(
    "about after against around at before between by during for from in inside into like near of on onto "
    "over per than through to under versus vs with within without"
)
CONJUNCTIONS = parse_word_set("and or but nor")
QUESTION_WORDS = parse_word_set("how what whats when where which who whom whose why")
AUXILIARIES = parse_word_set("am are be been being could did do does had has have is should was were would")
PRONOUNS = parse_word_set(
    "he her him his i it its me my our she that their them these they this those we you your"
)

STOP_WORDS = (
    ARTICLES
    | PREPOSITIONS
    | CONJUNCTIONS
    | QUESTION_WORDS
    | AUXILIARIES
    | PRONOUNS
    | parse_word_set("as if so there")
)
