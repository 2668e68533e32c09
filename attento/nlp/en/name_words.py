"""English words in or next to names that indicate the entity type."""

from attento.nlp.word_lists import parse_word_set

ROLES = parse_word_set(
    "activist actor actress admiral adviser ambassador archbishop architect artist astronaut athlete "
    "attorney author ayatollah billionaire bishop blogger boxer businessman businesswoman candidate "
    "captain cardinal ceo chairman chairwoman chancellor chef cleric coach colonel comedian commander "
    "commissioner composer congressman congresswoman cricketer cyclist dictator diplomat director "
    "dissident economist emperor entrepreneur envoy filmmaker financier footballer founder golfer "
    "governor guitarist historian journalist judge king lawmaker lawyer legislator lieutenant manager "
    "mayor minister mp musician novelist painter physicist pitcher poet politician pope premier president "
    "prince princess producer professor prosecutor quarterback queen rapper reporter scientist secretary "
    "senator sergeant sheriff singer songwriter spokesman spokesperson spokeswoman sultan tycoon wrestler "
    "writer"
)
"""What a person is, as said before or after the name."""

SHORT_ROLES = {"sen": "senator", "gov": "governor", "prof": "professor", "qb": "quarterback"}

HONORIFICS = parse_word_set(
    "counsellor counselor patriarch regent emir cmdr reps administrator chair chief co-founder col "
    "counsel dame deputy dr gen general head host justice lady leader lord lt member miss mr mrs ms "
    "nominee officer president-elect rep representative rev secretary-general director-general "
    "governor-general sgt sheikh sir speaker star wr rb lb cb gm"
)
"""Words that announce a person and make no useful group."""

ROLE_QUALIFIERS = parse_word_set(
    "prime vice foreign finance health defense defence interior justice education chief first crown deputy"
)
"""They make another role of the one that follows: a vice president is no president."""

LOCATION_HYPERNYMS = parse_word_set(
    "borough canton city county district governorate island municipality neighborhood neighbourhood "
    "oblast prefecture province region state suburb territory town township village"
)

LANDFORMS = parse_word_set(
    "airport avenue base basin bay beach bridge canal canyon cape coast creek dam desert falls forest "
    "glacier gulf harbor harbour heights highway hills islands isle lake mount mountain mountains ocean "
    "park peninsula port river road sea square stadium station strait street strip valley volcano"
)

ORGANIZATION_HYPERNYMS = parse_word_set(
    "airline app automaker bank broadcaster carmaker charity company conglomerate firm magazine "
    "manufacturer newspaper retailer satellite ship spacecraft startup tanker warship website"
)

ORGANIZATION_WORDS = parse_word_set(
    "academy administration agency air airlines airways alliance army assembly association authority bank "
    "board bureau center centre centers church club coalition college command commission committee "
    "company congress corporation corps council court department federation force forces foundation front "
    "fund government group guard hospital house inc institute league ltd military ministry movement navy "
    "network news office organisation organization parliament party police post school senate service "
    "society times union university"
)

NAMING_HEADS = {
    "Airlines": "airline", "Airport": "airport", "Airways": "airline", "Cathedral": "cathedral",
    "County": "county", "District": "district", "Governorate": "governorate", "Hospital": "hospital",
    "Island": "island", "Museum": "museum", "Oblast": "oblast", "Party": "political party",
    "Peninsula": "peninsula", "Prefecture": "prefecture", "Province": "province", "Region": "region",
    "River": "river", "Sea": "sea", "Stadium": "stadium", "University": "university",
}  # fmt: skip
"""A name that ends in one of these says what it names."""

NAMING_OPENERS = {
    "Cyclone": "cyclone", "Hurricane": "hurricane", "Lake": "lake", "Mount": "mountain",
    "Tropical Storm": "tropical storm", "Typhoon": "typhoon", "University of": "university",
}  # fmt: skip

GENERIC_WORDS = ORGANIZATION_WORDS | parse_word_set(
    "i ii iii iv acting affairs and appeal appeals armed border cabinet capital central city civil coast "
    "constitutional county day defence defense deputies district east eastern economy education election "
    "electoral emergency energy environment executive federal finance fire for foreign former general "
    "health high home intelligence interior internal international island justice labor labour "
    "legislative level local lower ministers national new north northern of people's phase presidential "
    "prime province public region regional representatives republic security services south southern "
    "special staff state states supreme the trade transport upper vice west western"
)
"""Every country has a "Supreme Court" and a "Ministry of Health", so such words alone name nothing."""

NAME_PARTICLES = parse_word_set("al bin da das de del della der di do dos du el ibn la le van von")

CALENDAR = parse_word_set(
    "january february march april may june july august september october november december jan feb aug "
    "sept oct nov dec monday tuesday wednesday thursday friday saturday sunday utc gmt est edt pm am"
)

COMMON_NOUN_ABBREVIATIONS = parse_word_set(
    "qr ai atm ceo cgi dna diy dvd er ev faq fx gdp gif gps hd icu id ied ii iii iv ipo lgbt lgbtq mp mps "
    "mvp ngo ok pc pcr pdf ppe rv suv td tv uav ufo usb usd vip vr"
)
"""Common nouns that are written in capitals."""

SHORT_NAMES = {"UN": "United Nations", "EU": "European Union", "NYC": "New York City", "LA": "Los Angeles"}
