"""The language detector, encoders and parsers that stages use, as the configuration selects them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from attento.config import AUTO, Config
from attento.nlp import parser
from attento.nlp.annotation import Annotation, deserialize_parse
from attento.nlp.encoder import ENCODERS, Encoder
from attento.nlp.languages import LANGUAGES, detect_language, get_default_language
from attento.numeric.arrays import Vectors
from attento.runtime.executor import LOCAL_EXECUTOR, Executor
from attento.runtime.text_cache import TextCache

if TYPE_CHECKING:
    from attento.nlp.language import Language

_MIN_LANGUAGE_RATIO = 0.05


@dataclass(frozen=True)
class TextModels:
    """Picklable. Results depend on `config` alone: `cache` and `executor` only accelerate.

    An encoder key is the name of an encoder, or the code of a language, for that language's encoder.
    """

    config: Config = field(default_factory=Config)
    cache: TextCache = field(default_factory=TextCache)
    executor: Executor = LOCAL_EXECUTOR

    def detect_language(self, text: str) -> "Language":
        """Return the language whose rules apply to `text`, a whole query, title or document."""
        return detect_language(text) if self.config.language == AUTO else LANGUAGES[self.config.language]

    def select_encoder(self, texts: Sequence[str]) -> str:
        """Return the encoder key for comparing `texts`. Every encoder also reads the default language."""
        if self.config.encoder != AUTO:
            return self.config.encoder
        default_code = get_default_language().code
        counts = Counter(self.detect_language(text).code for text in texts)
        del counts[default_code]
        return (
            max(counts, key=counts.__getitem__)
            if counts.total() > _MIN_LANGUAGE_RATIO * len(texts)
            else default_code
        )

    def get_encoder(self, encoder_key: str) -> Encoder:
        return ENCODERS[LANGUAGES[encoder_key].encoder if encoder_key in LANGUAGES.names else encoder_key]

    def embed_words(self, texts: Sequence[str], encoder_key: str) -> Vectors:
        """Return a unit row for each text from static word vectors, much faster than `encode_sentences`."""
        return self.get_encoder(encoder_key).embed_words(texts, self.config.device)

    def encode_sentences(self, texts: Sequence[str], encoder_key: str | None = None) -> Vectors:
        """Return a unit row for each text."""
        encoder = self.get_encoder(encoder_key or self.select_encoder(texts))
        encode = partial(_encode_to_bytes, encoder, self.config.device)
        rows = b"".join(
            self.cache.map_with_cache(f"{encoder.name} {encoder.revision}", texts, encode, self.executor)
        )
        return np.frombuffer(rows, np.float16).astype(np.float32).reshape(len(texts), encoder.dimensions)

    def parse_texts(self, texts: Sequence[str], language_code: str) -> Iterator[Annotation]:
        pipeline_name = LANGUAGES[language_code].spacy_pipeline
        assert pipeline_name, f"The language {language_code} has no spacy_pipeline"
        parse = partial(parser.parse_to_bytes, pipeline_name)
        parses = self.cache.map_with_cache(f"{pipeline_name} {parser.VERSION}", texts, parse, self.executor)
        return map(deserialize_parse, texts, parses)


def _encode_to_bytes(encoder: Encoder, device: str, texts: list[str]) -> list[bytes]:
    return [row.tobytes() for row in encoder.encode_sentences(texts, device).astype(np.float16)]
