"""The story index: the features of each event, and the context features aggregated from its neighbors."""

from attento.apps.index_file import IndexFile


class StoryIndex:
    """One row per event, in id order. An index with no events has only `ids` and `rows`."""

    def __init__(self, file: IndexFile) -> None:
        self.ids = file.get_strings("ids")
        self.rows = self.ids.build_row_index()
        if not self.rows:
            return
        self.days = file.get_array("days")
        self.median_gap_days = file.get_array("paces")
        self.categories = file.get_array("categories")
        self.embeddings = file.get_array("phrases")
        self.trigger_embeddings = file.get_array("triggers")
        self.entities = file.get_matrix("entities")
        self.names = file.get_matrix("names")
        self.context_embeddings = file.get_array("context phrases")  # A mean: its norm measures agreement.
        self.context_words = file.get_matrix("context words")
        self.context_names = file.get_matrix("context names")
        self.context_categories = file.get_matrix("context categories")
        self.context_word_postings = file.get_matrix("by word")
        self.entity_postings = file.get_matrix("by entity")
