"""The keyword index. A target is a result of a keyword: a catalog item or a page. Items come first."""

from attento.apps.index_file import IndexFile
from attento.nlp.terms import Tokens, extract_content_terms


class KeywordIndex:
    def __init__(self, file: IndexFile) -> None:
        self.texts = file.get_strings("texts")
        self.node_ids = file.get_strings("nodes")  # Empty for a query that names no node.
        self.item_ids = file.get_strings("items")  # Empty for a keyword with no dominant item.
        self.head_terms = file.get_array("heads")  # -1 unless the keyword names a product type.
        self.priors = file.get_array("worth")  # Relevance factors; 0 for a keyword that is only a seed.
        self.is_product = file.get_array("products")  # By item.
        self.keyword_targets = file.get_matrix("targets")  # Each row sums to 1.
        self.target_keywords = file.get_matrix("keywords")
        self.keyword_norms = file.get_array("lengths")
        self.related_targets = file.get_matrix("neighbours")
        self.related_keywords = file.get_matrix("related")
        self.postings = file.get_matrix("holders")  # A row per term; a column per keyword, then per target.
        self.terms = file.get_strings("terms").build_row_index()
        self.seed_rows: dict[str, int] = dict(  # By keyword key and by node id.
            zip(file.get_strings("seeds").to_list(), file.get_array("seed_rows").tolist(), strict=True)
        )


def compute_keyword_key(phrase: Tokens) -> str:
    """Keywords that differ only in plurals, word order and stop words are one bid."""
    return " ".join(sorted(extract_content_terms(phrase) or phrase))
