"""The notation of word lists."""


def parse_word_set(listing: str) -> frozenset[str]:
    return frozenset(listing.split())
