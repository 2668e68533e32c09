"""English words that tell a site's name from an edition's, at the end of a title."""

from attento.nlp.word_lists import parse_word_set

SITE_WORDS = parse_word_set(
    "news times herald tribune gazette guardian telegraph reuters bbc cnn "
    "wikipedia wiki encyclopedia blog forum "
    "forums youtube imdb reddit facebook linkedin github ebay etsy homepage website"
)
EDITION_WORDS = parse_word_set(
    "playstation xbox nintendo wii switch psp windows mac pc android ios "
    "dvd blu ray vinyl cd digital paperback "
    "hardcover kindle ebook audiobook edition pack set refurbished used owned black white small medium large"
)
