"""Vocabulary of the synthetic logs. Names are generated on demand, so it grows with the log size."""

# ruff: noqa: SIM905

import random

PRODUCT_HEADS_BY_CATEGORY = {
    "Tools": "drill saw hammer wrench sander grinder chisel clamp router level ladder stapler compressor "
    "welder plane jack blade toolbox workbench screwdriver mallet trowel scraper cutter generator",
    "Kitchen": "kettle toaster blender mixer skillet saucepan oven cooker grill freezer dishwasher juicer "
    "mug bowl plate tray jar bottle ladle spatula strainer grater teapot pitcher apron",
    "Furniture": "desk chair sofa bench stool bed dresser wardrobe cabinet bookcase ottoman recliner crib "
    "table mattress nightstand sideboard hammock cot couch headboard rack cart locker mirror",
    "Garden": "mower trimmer hose sprinkler planter shovel rake wheelbarrow fence gate shed greenhouse pump "
    "fountain umbrella canopy gazebo feeder spreader blower lantern barrel pot arbor pergola",
    "Bathroom": "faucet sink toilet bathtub shower towel mat basin dispenser hamper scale razor toothbrush "
    "robe curtain drain valve heater vanity brush comb sponge bucket mop dryer",
    "Electronics": "laptop monitor keyboard printer scanner camera speaker headset tablet projector charger "
    "cable adapter microphone amplifier radio television phone drone modem turntable tripod battery clock",
    "Clothing": "jacket coat shirt sweater boot sandal glove scarf hat belt sock dress skirt vest hoodie "
    "slipper sneaker blazer cardigan raincoat swimsuit cap wallet backpack handbag",
    "Sport": "bicycle helmet tent kayak paddle racket treadmill dumbbell skateboard scooter snowboard canoe "
    "cooler stove compass harness rope net ball bat trampoline sled surfboard saddle whistle",
    "Lighting": "lamp bulb chandelier sconce flashlight spotlight dimmer pendant candle torch fan thermostat "
    "doorbell alarm sensor timer outlet switch socket fuse",
}
PRODUCT_MODIFIERS = (
    "cordless electric portable compact folding adjustable waterproof wireless digital manual rechargeable "
    "magnetic insulated heated padded reversible stackable automatic hydraulic solar outdoor indoor "
    "commercial industrial professional vintage modern rustic classic lightweight ergonomic foldable "
    "washable disposable reusable decorative floating rolling sliding rotating hanging corner travel camping "
    "marine garage office patio nursery studio winter summer steel aluminum copper brass bamboo oak walnut "
    "pine maple cedar leather canvas cotton wool linen nylon rubber ceramic marble granite plastic titanium "
    "wicker velvet denim fleece silicone acrylic bronze chrome round square oval tall narrow slim deep "
    "curved quiet smart thermal universal modular retractable inflatable telescopic"
).split()
COLORS = "black white gray red blue green brown beige silver gold navy orange yellow purple pink teal".split()
SHOPPING_QUERY_TEMPLATES = (
    "cheap {}",
    "{} sale",
    "best {}",
    "{} deals",
    "buy {}",
    "{} reviews",
    "{} clearance",
    "new {}",
)

WEB_HEADS = (
    "hotel hostel resort restaurant cafe bakery museum gallery park beach castle bridge island village lake "
    "university college school hospital airline airport stadium theater library market festival marathon "
    "novel poem podcast documentary cartoon album band singer painter author comedian chef architect "
    "scientist athlete app browser game puzzle startup charity bank magazine newspaper cocktail dessert "
    "salad soup sandwich vineyard brewery trail waterfall campsite cruise railway aquarium zoo temple spa"
).split()
WEB_MODIFIERS = (
    "seaside mountain rural urban historic medieval ancient romantic luxury budget family vegan organic "
    "tropical arctic desert coastal alpine independent private public regional international student "
    "classical jazz folk gothic baroque colonial victorian nordic italian french spanish german greek "
    "japanese korean indian mexican brazilian canadian irish scottish turkish thai polish dutch swiss "
    "african australian portuguese cuban peruvian egyptian moroccan swedish danish hungarian underground "
    "experimental educational political military maritime royal sustainable traditional contemporary"
).split()
LIST_QUERY_TEMPLATES = (
    "best {}",
    "top {}",
    "top 10 {}",
    "list of {}",
    "famous {}",
    "{} ranking",
    "{} near me",
    "good {}",
)
LIST_TITLE_TEMPLATES = (
    "{count} Best {Group}: {names}",
    "The Best {Group} of {year}: {names}",
    "Top {count} {Group}: {names}",
    "A List of {Group} Worth Knowing: {names}",
)
ASPECTS = (
    "address history reviews photos prices tickets hours map contact jobs website wiki facts owner rating "
    "location menu schedule awards directions parking booking discount phone"
).split()
ENTITY_TITLE_TEMPLATES = (
    "{name} - {aspect} and more",
    "{name}: what to know about this {concept}",
    "Is {name} worth it?",
)
TASK_VERBS = "find choose compare visit rate book contact review join fund open start describe judge".split()
EVENT_TEMPLATES = (
    ("closes", "closure", "{name} closes after {cause} in {town}"),
    ("sued", "lawsuit", "{name} sued over {cause} in {town}"),
    ("wins", "award", "{name} wins {town} award despite {cause}"),
    ("fined", "fine", "{name} fined after {cause} in {town}"),
    ("announces", "merger", "{name} announces merger with {town} rival after {cause}"),
    ("cancels", "cancellation", "{name} cancels {town} opening after {cause}"),
)
EVENT_CAUSES = (
    "flood damage,a pay dispute,safety complaints,a data breach,a kitchen fire,falling sales,a tax inquiry,"
    "storm warnings,staff shortages,a licence row,unpaid rent,a power cut"
).split(",")
HEADLINE_SUFFIXES = ("", ", officials say", ", report finds", " on Monday", ", sources confirm")
HUB_QUERIES = "sale,gifts,deals,clearance,new arrivals,news,weather,login,home,help,offers,today".split(",")

_ONSETS = "b br d dr f g gr h j k kl l m n p pr r s st t tr v z".split()
_CODAS = "l n r s th x nd rk m v".split()
_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_ADJACENT_KEYS = {
    key: row[max(index - 1, 0) : index + 2].replace(key, "")
    for row in _KEYBOARD_ROWS
    for index, key in enumerate(row)
}


def generate_names(count: int, rng: random.Random) -> list[str]:
    names: dict[str, None] = {}
    while len(names) < count:
        syllables = (rng.choice(_ONSETS) + rng.choice("aeiou") for _ in range(rng.choice((2, 3, 3))))
        names[("".join(syllables) + rng.choice(_CODAS)).capitalize()] = None
    return list(names)


def pluralize_noun(noun: str) -> str:
    if noun.endswith("y") and noun[-2] not in "aeiou":
        return f"{noun[:-1]}ies"
    if noun.endswith("rf"):
        return f"{noun[:-1]}ves"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


def insert_typo(query: str, rng: random.Random) -> str:
    """Return `query` with one deletion, duplication, transposition or adjacent-key substitution."""
    index = rng.randrange(len(query) - 1)
    key, next_key = query[index : index + 2]
    typos = (
        next_key,
        2 * key + next_key,
        next_key + key,
        rng.choice(_ADJACENT_KEYS.get(key, key)) + next_key,
    )
    return " ".join((query[:index] + rng.choice(typos) + query[index + 2 :]).split())


def sample_skewed(items: list, rng: random.Random, power: float = 2):
    """Return a random item; a higher `power` biases the choice further toward the start of `items`."""
    return items[int(len(items) * rng.random() ** power)]
