"""English cue words for classifying queries and titles."""

from attento.nlp.word_lists import parse_word_set

CONCEPT_PATTERNS = (
    "best *", "the best *", "top *", "top 10 *", "top ten *", "top rated *", "good *", "great *",
    "popular *", "most popular *", "famous *", "recommended *", "list of *", "* list", "types of *",
    "kinds of *", "examples of *", "what are the best *", "what are some *", "* ranked", "* of all time",
)  # fmt: skip
"""Patterns of queries for a class."""

INTENT_WORDS = parse_word_set(
    "all beautiful best buy cheap cheapest cute deals discount download famous free full good great "
    "greatest latest list new newest nice online popular price prices recommended reviews sale shop top "
    "watch"
)
"""What the searcher wants done, which is no part of what the thing is."""

AMBIGUOUS_INTENT = parse_word_set("all free full great new online shop top watch")
"""Intent words that also open names: "new york hotels", "watch straps"."""

VAGUE_NOUNS = parse_word_set(
    "accessory assembly assortment attachment collection combo component control cover detail edition "
    "example fact feature holder idea item kind kit model number only option pack package pair part piece "
    "price product question reason replacement result review series set size style supply system thing time "
    "tip type unit use version way year"
)
"""Nouns that name no group on their own."""

COLLECTIVE_NOUNS = parse_word_set(
    "assembly assortment combo kit only pack package pair replacement set system unit"
)
"""A "screwdriver set" is still screwdrivers."""

DEPENDENT_NOUNS = parse_word_set(
    "count duty fit grade leg neck pack piece ply rise size sleeve speed tier waist way"
)
"""They describe a product only with the word before them: "long sleeve tops", but no "sleeve tops"."""

PAGE_NOUNS = parse_word_set(
    "benefit cause character code ticket trailer"
    " comment cost coupon date direction effect hour image instruction lyric photo pic picture "
    "quote rating rule score spec spoiler stat step symptom update"
)
"""Plurals that ask for facts about one thing, not for several things."""

HEAD_LINKS = ("about", "based on", "set in", "with", "without", "starring", "for", "by", "from", "in", "of")
"""What follows a head noun that comes first: "movies about time travel"."""

TITLE_TAILS = parse_word_set("by featuring fits for from in includes including with without")
"""What ends the noun phrase that opens a product's title."""

SENTENCE_CUE_WORDS = parse_word_set(
    "after against amid are as best could did does guide has have her his how is its may over review "
    "said say says should than that their this tips to was were what when where which who why will "
    "would you your"
)
"""Words that headlines and page titles use and that names of things seldom do."""

EDITION_NOUNS = parse_word_set("edition version")
EDITION_QUALIFIERS = (
    "game of the year", "hall of fame", "anniversary", "collectors", "complete", "definitive", "deluxe",
    "exclusive", "extended", "limited", "premium", "special", "standard", "ultimate",
)  # fmt: skip
INSTALLMENT_WORDS = parse_word_set("book chapter episode part season vol volume")
FRANCHISE_WORDS = parse_word_set("collection franchise saga series trilogy")

NEGATING_WORDS = parse_word_set("fake faux imitation non")
"""A "faux leather belt" is a belt, and not of leather."""

PRIVATIVE_MODIFIERS = parse_word_set("artificial dummy fake faux imitation non toy")
"""A "toy car" is no car."""
