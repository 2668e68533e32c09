"""A network's task and hyperparameters, which are stored in its model file."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Task(StrEnum):
    CONCEPTS = "concepts"
    EVENTS = "events"
    ELEMENTS = "elements"


class Script(StrEnum):
    """Selects the model for a cluster. No model ships for `OTHER`, but a user can train one."""

    EN = "en"
    ZH = "zh"
    OTHER = "other"


class Decoder(StrEnum):
    NODES = "nodes"  # The paper's: classify each node, then order the selected nodes by ATSP.
    PHRASES = "phrases"  # Score whole phrases against each other.


@dataclass(frozen=True)
class ModelSettings:
    task: Task
    script: Script

    max_queries: int = 3
    max_titles: int = 4
    max_tokens: int = 36  # Per text; longer texts are truncated.
    min_texts: int = 1  # A network that was never trained on single texts is not applied to one.
    correct_spelling: bool = False  # Correct typos in the queries against the titles first.
    use_parser: bool = False  # Use spaCy's tags, entity types and word vectors as features.
    dependency_edges: bool = False  # Link each word to its syntactic head. Requires `use_parser`.

    hidden_size: int = 64
    layer_count: int = 3
    basis_count: int = 2
    max_vocabulary_size: int = 2**14  # The vocabulary contains only hashes of words.
    min_word_frequency: int = 20  # In clusters. Rarer words are unknown, or they would be memorized.
    embedding_size: int = 16

    decoder: Decoder = Decoder.PHRASES
    max_segment_length: int = 18  # Tokens in a contiguous segment of a phrase.
    max_gap_length: int = 8  # Tokens that a phrase may skip, once.
    query_only: bool = False  # Select words from the seed query only, where titles add brands and sizes.
    reorder: bool = False  # Order the selected words by ATSP rather than as in their text.
    min_confidence: float = 0.0

    epochs: int = 12
    batch_size: int = 32
    learning_rate: float = 0.004
    weight_decay: float = 0.05
    dropout: float = 0.1
    word_dropout: float = 0.2
    seed: int = 0

    @property
    def name(self) -> str:
        return f"{self.task}-{self.script}"

    def set_dependency_edges(self, enabled: bool) -> "ModelSettings":
        """Return a copy with the parser and its edges both enabled or both disabled."""
        return replace(self, use_parser=enabled, dependency_edges=enabled, basis_count=5 if enabled else 2)


def get_default_settings(task: Task, script: Script) -> ModelSettings:
    """Return settings tuned on held-out clusters. Labels are few and noisy, so longer training overfits."""
    settings = ModelSettings(task, script)
    is_english = script is Script.EN
    if task is Task.ELEMENTS:
        settings = replace(settings.set_dependency_edges(is_english), max_tokens=128, min_word_frequency=2)
        settings = replace(settings, epochs=12, batch_size=8, learning_rate=0.003)
        return replace(settings, weight_decay=0.2, dropout=0.15, word_dropout=0.4)
    if task is Task.EVENTS:
        settings = replace(settings, max_tokens=128, use_parser=is_english)
        return replace(settings, epochs=3, dropout=0.2, word_dropout=0.3)
    if script is Script.ZH:
        settings = replace(settings, max_titles=8, max_tokens=44, hidden_size=48, layer_count=5)
        return replace(settings, min_word_frequency=100, epochs=4)
    settings = replace(settings, max_tokens=20, correct_spelling=is_english, hidden_size=48, layer_count=2)
    settings = replace(settings, max_segment_length=8, max_gap_length=5, query_only=True, reorder=True)
    return replace(settings, min_confidence=0.2, epochs=6, dropout=0.3, word_dropout=0.4)
