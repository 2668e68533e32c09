"""Synthetic English clusters in the style of web search, which no real training log covers.

They teach the concept network that a concept may be surrounded by intent words and have web pages as results,
and that questions, names and tasks contain no concept. They are used for training only, never for evaluation.
"""

import random

from attento.nlp.en.inflection import singularize


def split_items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


NOUNS_AND_MODIFIERS = [
    (
        """laptops, tablets, monitors, keyboards, headphones, earbuds, cameras, phones, printers, routers,
        smart watches, speakers, drones""",
        """gaming, budget, wireless, lightweight, waterproof, portable, refurbished, business, compact,
        noise cancelling, 4k, sony, android""",
    ),
    (
        """shoes, boots, jackets, backpacks, tents, socks, gloves, sandals, dresses, jeans, sleeping bags,
        bikes""",
        """trail running, women's, men's, hiking, winter, leather, waterproof, kids, vegan, wool,
        nike, summer,
        ultralight""",
    ),
    (
        """cars, suvs, sedans, trucks, vans, motorcycles, scooters""",
        """electric, hybrid, fuel efficient, family, luxury, japanese, used, small, fuel-efficient,
        seven seat,
        off road, toyota""",
    ),
    (
        """novels, books, films, movies, tv shows, podcasts, games, anime, comics, documentaries""",
        """fantasy, science fiction, true crime, historical, animated, korean, horror, mystery, stephen king,
        co-op, french, agatha christie's, tim burton's animated, children's, award-winning,
        open world""",
    ),
    (
        """recipes, desserts, soups, snacks, cocktails, salads, cakes, cheeses, wines, foods""",
        """vegan, gluten free, italian, low carb, high protein, christmas, slow cooker, thai, healthy,
        chocolate""",
    ),
    (
        """hotels, beaches, museums, restaurants, parks, cities, islands, universities, hikes, resorts""",
        """boutique, family friendly, european, greek, coastal, romantic, tokyo, medieval, ski, public""",
    ),
    (
        """plants, trees, flowers, dog breeds, birds, herbs, fish, cat breeds""",
        """indoor, low light, small, tropical, native, hypoallergenic, fast growing, perennial, rare""",
    ),
    (
        """singers, painters, players, authors, actors, bands, scientists, composers""",
        """jazz, female, british, impressionist, tennis, brazilian, classical, country, renaissance""",
    ),
    (
        """apps, tools, databases, editors, languages, courses, frameworks""",
        """open source, note taking, python, project management, graph, programming, photo, budgeting""",
    ),
    (
        """furniture, software, luggage, cookware, clothing, jewelry, equipment""",
        """outdoor, vintage, office, travel, cast iron, camping, handmade, accounting""",
    ),
]
"""Head nouns, and their modifiers."""
PURPOSES = split_items(
    """for women, for beginners, for students, for kids, for travel, in europe, for seniors,
    for small rooms, for two people, with long battery life, in japan"""
)
CONCEPT_QUERIES = split_items(
    """{}, {}, {}, {}, {}, best {}, best {}, the best {}, top {}, top 10 {}, best {} 2024, {} 2023,
    cheap {}, buy {}, buy {} online, {} for sale, {} near me, list of {}, {} list,
    what are the best {}, what are some good {}, good {}, {} reviews, most popular {}, {} ranked,
    recommended {}, {} deals, top rated {}, famous {}, which {} are best, where to buy {},
    types of {}, {} recommendations, best {} reddit, new {}, what are {}"""
)
CONCEPT_TITLES = split_items(
    """The 10 Best {} of 2024, Best {}: Tested and Reviewed, {} | Shop Online, 15 {} You Need to Know,
    Top {} Ranked, {} - Free Delivery, List of {} - Encyclopedia, Our Favourite {} This Year,
    {}: A Buyer's Guide, {}, What Are the Best {}?, 7 Great {} Worth a Look,
    The Most Famous {} of All Time, Review of {} and More, Our {} for Every Season,
    Find {} at Low Prices, Why We Love These {}, A Guide to Choosing {}, {} for All Budgets,
    12 {} That Experts Recommend, Compare {} Side by Side, Which {} Should You Buy?, {} Explained"""
)
NAMES = split_items(
    """taylor swift, eiffel tower, iphone 15 pro, toyota prius, roger federer, mount fuji, spirited away,
    paypal, galaxy s23, new york times, lake como, marie curie, kindle paperwhite, real madrid,
    the great gatsby, gmail, honda civic, grand canyon, minecraft, nikon z6, albert einstein,
    tesla model 3, the beatles, los angeles, macbook air, premier league, bank of america,
    pride and prejudice, golden state warriors, airpods pro"""
)
ENTITY_QUERIES = split_items(
    """{}, {}, {}, {} review, {} price, {} login, who is {}, what is {}, {} news, {} history, {} wiki,
    buy {}, {} release date, how old is {}, {} phone number, {} specs, {} opening hours, is {} good,
    {} 2024"""
)
ENTITY_TITLES = split_items(
    """{} - Encyclopedia, {} | Official Site, {} Review: Worth It?, {}, All About {}, {}: Latest News"""
)
BRANDS = split_items(
    "Acme, Brio, Northway, Halden, Vexa, Blue Harbor, Orin, Tamsin & Co., KLM-Tech, Sunfield"
)
PRODUCT_MODELS = split_items(
    "Pro, X200, Classic, Series 5, Deluxe, M18, Compact, 2-Pack, Ultra Slim, Everyday, 900"
)
TASK_QUERIES = split_items(
    """how to tie a tie, weather tomorrow, why is the sky blue, how to reset my password, track my order,
    what time is it in london, convert miles to km, how many ounces in a cup, when is easter,
    return policy, how do i boil eggs, cancel subscription, earthquake hits coastal towns,
    senate passes budget bill, how to clean white shoes, can dogs eat grapes,
    translate hello to french, contact us, why do cats purr, laptop will not turn on,
    storm closes schools, how does inflation work, company recalls electric cars"""
)


def generate_clusters(real_rows: list[dict], count: int = 1500, seed: int = 4) -> list[dict]:
    """Reuse the concepts and films of `real_rows`, so that no single word predicts the label."""
    rng = random.Random(seed)
    concepts = sorted({row["phrase"] for row in real_rows if row["phrase"].endswith("s")})
    films = sorted({row["titles"][0].lower() for row in real_rows if row["log"] == "movies"})
    generic_modifiers = split_items(
        "red, black, white, green, blue, golden, dark, little, big, wild, american, iron, old"
    )
    rows = []
    for _ in range(count):
        draw = rng.random()
        if draw < 0.45:
            nouns, modifiers = map(split_items, rng.choice(NOUNS_AND_MODIFIERS))
            selected_modifiers = rng.sample(modifiers * 4 + generic_modifiers, rng.choice([0, 1, 1, 1, 1, 2]))
            subject = " ".join([*dict.fromkeys(selected_modifiers), rng.choice(nouns)])
            subject += f" {rng.choice(PURPOSES)}" * (rng.random() < 0.2)
            phrase, query_templates, title_templates = subject, CONCEPT_QUERIES, CONCEPT_TITLES
        elif draw < 0.7:
            phrase = subject = rng.choice(concepts)
            query_templates, title_templates = CONCEPT_QUERIES, CONCEPT_TITLES
        elif draw < 0.92:
            subject = rng.choice(rng.choice([NAMES, films]))
            phrase, query_templates, title_templates = "", ENTITY_QUERIES, ENTITY_TITLES
        else:
            phrase, subject, query_templates, title_templates = (
                "",
                rng.choice(TASK_QUERIES),
                ["{}"],
                ["{}", "{} | Help", "{} - News"],
            )
        queries = [rng.choice(query_templates).format(subject) for _ in range(rng.randint(1, 3))]
        titles = [
            rng.choice(title_templates).format(subject.title()) for _ in range(rng.choice([1, 1, 2, 3, 4]))
        ]
        if phrase and rng.random() < 0.2:
            # A shop or a catalog returns instances, which need not repeat the query.
            members = rng.sample(NAMES, len(titles))
            titles = [f"{name} {rng.choice(subject.split()).removesuffix('s')}".title() for name in members]
        elif phrase and rng.random() < 0.25:
            # A small shop's titles are short, and its queries are singular as often as plural.
            singular = " ".join(map(singularize, subject.split()))
            phrase = rng.choice([singular, singular, subject])
            queries = [rng.choice(["{}", "{}", "{}", "buy {}", "cheap {}"]).format(phrase)]
            titles = [f"{rng.choice(BRANDS)} {rng.choice(PRODUCT_MODELS)} {singular.title()}" for _ in titles]
        change_case = rng.choice([str, str, str.capitalize, str.lower])
        rows.append(
            {
                "queries": list(dict.fromkeys(queries)),
                "titles": list(dict.fromkeys(map(change_case, titles))),
                "phrase": phrase,
            }
        )
    return rows
