"""The `Encoder` interface: a pretrained model that embeds texts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from attento.numeric.arrays import Vectors
from attento.registry import Registry


class Encoder(ABC):
    """Instances must be picklable, and return an L2-normalized row for each text, whatever the batch."""

    name: str
    """The name in the registry."""
    revision = ""
    """Identifies the weights. Output is cached by `name` and `revision`."""
    dimensions: int

    @abstractmethod
    def encode_sentences(self, texts: Sequence[str], device: str) -> Vectors: ...

    def embed_words(self, texts: Sequence[str], device: str) -> Vectors:
        """Return fast bag-of-words embeddings. These are computed for every document and never cached."""
        return self.encode_sentences(texts, device)


ENCODERS: Registry[Encoder] = Registry(
    "attento.encoders",
    {
        "all-MiniLM-L6-v2": "attento.nlp.minilm:EnglishMiniLm",
        "paraphrase-multilingual-MiniLM-L12-v2": "attento.nlp.minilm:MultilingualMiniLm",
    },
)
