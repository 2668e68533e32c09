"""English cue words for events."""

from attento.nlp.word_lists import parse_word_set

NEWS_VERBS = parse_word_set(
    "abduct abolish accept accuse acquire acquit add admit adopt agree allege announce apologize appoint "
    "approve arrest arrive attack award ban beat begin blame block boost break buy cancel capsize capture "
    "charge claim clash clinch close collapse collide condemn confess confirm congratulate convict crash "
    "criticise criticize cut debut declare defeat defend delay demand denounce deny deploy derail destroy "
    "detain die disappear discover dismiss divorce drop drown elect end endorse erupt escape evacuate expel "
    "explode extend face fall file find fine fire flee force free halt hire hit honor hospitalize impeach "
    "impose indict injure introduce invade issue jail join kidnap kill land launch leak leave lift lose "
    "marry meet merge mock name nominate offer open order oust overturn pardon pass plead pledge plunge "
    "postpone pull push raid raise reach react rebuke recall refuse reject release remove reopen replace "
    "report require rescue resign respond resume retaliate retire return reveal rise rule sack say seek "
    "seize sell send sentence settle shoot shut sign sink slam slash soar spark stab strike sue surge "
    "surrender suspend testify threaten unveil uphold urge veto visit vote vow warn wed win withdraw wound"
)
"""Verbs of headlines. Taggers are trained on prose, and often tag them as nouns."""

STATE_VERBS = parse_word_set(
    "be belong consist contain cost deserve exist feel have help include know like look love matter mean "
    "need own remain seem sound taste think want"
)
"""They say how things are, not what happened."""

SPEECH_VERBS = parse_word_set(
    "acknowledge add admit announce claim confirm declare indicate report reveal say show state suggest "
    "tell warn"
)
"""What happened is in the clause that follows them."""

LIGHT_VERBS = parse_word_set(
    "appear be become begin come continue do expect get give go happen have include make occur plan put see "
    "set start take use"
)
"""Another word names the event."""

EVENT_NOUNS = parse_word_set(
    "accident acquisition airstrike ambush arrest assassination attack avalanche bankruptcy blackout blast "
    "blizzard bombing ceasefire clash collapse collision concert coup crash curfew cyberattack cyclone "
    "derailment divorce drought earthquake election eruption evacuation execution explosion fire flood "
    "funeral heatwave hurricane impeachment inauguration invasion kidnapping landslide lawsuit layoff "
    "lockdown massacre merger murder outage outbreak protest raid recall referendum resignation riot "
    "sanction scandal shipwreck shooting stabbing stampede storm strike summit tornado trial tsunami "
    "typhoon verdict wedding wildfire"
)

EVENT_NOUN_SYNONYMS = {
    "blast": "explosion", "demonstration": "protest", "demonstrator": "protest", "flooding": "flood",
    "mudslide": "landslide", "protester": "protest", "protestor": "protest", "quake": "earthquake",
    "bushfire": "wildfire", "blaze": "fire",
}  # fmt: skip

STORY_NOUNS = parse_word_set(
    "affair championship conflict coup crisis cup dispute election epidemic festival games insurgency "
    "intervention massacre offensive olympics outbreak pandemic paralympics protest recession referendum "
    "revolution riot scandal summit talks uprising war"
)
"""With a name before them they name a running story: "the Suez crisis"."""

STORM_NOUNS = parse_word_set("cyclone hurricane storm typhoon")
"""With a name after them they do too."""

ADVICE_WORDS = parse_word_set(
    "explained explainer faq guide hacks horoscope ideas quiz ranked recipe recipes tips tricks tutorial "
    "walkthrough"
)
ADVICE_OPENINGS = parse_word_set(
    "analysis are best can column commentary could do does editorial every everything here heres how i is "
    "meet my opinion our review see should these this top try watch what whats when where which who why "
    "your"
)
READER_WORDS = parse_word_set("you your youll youre youve yourself")

LOCATION_PREPOSITIONS = parse_word_set("across at in inside near off outside throughout")
PARENTHETICAL_PREPOSITIONS = parse_word_set(
    "according ahead behind besides despite except including like since than unlike"
)
"""What follows them is a source or a comparison, not a participant."""

COUNTING_WORDS = parse_word_set(
    "billion day dead decade hour hundred million minute month people percent second thousand time week year"
)
"""After a title's opening number they show a count, not a list."""

COMPLETE_VERBS = parse_word_set("apologize die divorce marry merge reopen resign retire surrender") | {
    "step down"
}
"""They need no object."""

EMPTY_OBJECTS = parse_word_set(
    "amount decision end high increase individual jump level man member milestone other people percent "
    "person plan record rise start total usage use woman"
)
EMPTY_MODIFIERS = parse_word_set(
    "additional few former further least many more multiple other own previous record second several such "
    "third"
)

AMBIGUOUS_EVENT_NOUNS = parse_word_set(
    "accident collapse crash lockdown recall sanction strike trial arrest curfew outbreak"
)
"""Event nouns that are polysemous or uninformative alone."""

MEASURE_VERBS = parse_word_set("accuse enter exceed hit place require surpass top")
"""Their object says little without its number or the rest of the clause."""

OTHER_SENSES = frozenset({"heart attack", "panic attack", "friendly fire", "rocket fire", "artillery fire"})
STORY_ADJECTIVES = parse_word_set("civil general legislative military parliamentary peace presidential")
LONG_STORY_NOUNS = parse_word_set("conflict coup crisis insurgency uprising war")
"""There is one at a time in a location."""
RECURRING_NOUNS = LONG_STORY_NOUNS | parse_word_set(
    "airstrike bombing earthquake election flood protest wildfire"
)
SILENT_MODIFIERS = parse_word_set("confirmed daily total")

NEGATION_WORDS = parse_word_set(
    "cannot cant didnt doesnt dont hasnt havent isnt never no not wasnt werent wont"
)
CANCELLATION_VERBS = parse_word_set(
    "abandon block cancel delay deny fail halt lift postpone refuse reject repeal revoke scrap suspend veto"
)
