"""The sample log. It is synthetic: every shop, film, person, location and click in it is fictional."""

from pathlib import Path

FILES = tuple(
    Path(__file__).with_name(name)
    for name in ("shop.csv", "film-searches.csv", "films.jsonl", "news.jsonl", "web.csv")
)


def is_sample_file(path: Path) -> bool:
    """Return True if `path` is a sample file of this or any other installation of Attento."""
    return any(path.parts[-3:] == file.parts[-3:] for file in FILES)
