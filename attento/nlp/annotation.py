"""The output of a part-of-speech tagger or a dependency parser."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import orjson
from numpy.typing import NDArray

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Annotation:
    """A parsed text, with one entry for each word in every field. White space is not a word."""

    words: tuple[str, ...]
    starts: tuple[int, ...]
    """Offsets into the text."""
    tags: tuple[str, ...]
    parts_of_speech: tuple[str, ...]
    entity_types: tuple[str, ...]
    """Empty outside a name."""
    heads: tuple[int, ...]
    """A sentence's root is its own head."""
    dependencies: tuple[str, ...]
    dependency_ids: tuple[int, ...]
    """Each dependency's index among the parser's labels."""
    vectors: NDArray[np.float16]
    """The tagger's contextual embedding of each word."""


def serialize_parse(doc: "Doc", dependency_ids: dict[str, int]) -> bytes:
    """Return the cached form of `doc`, which omits the text."""
    tokens = [token for token in doc if not token.is_space]
    indices = {token.i: index for index, token in enumerate(tokens)}
    columns = [
        [len(token) for token in tokens],
        [token.idx for token in tokens],
        [token.tag_ for token in tokens],
        [token.pos_ for token in tokens],
        [token.ent_type_ for token in tokens],
        [indices.get(token.head.i, index) for index, token in enumerate(tokens)],
        [token.dep_ for token in tokens],
        [dependency_ids.get(token.dep_, 0) for token in tokens],
    ]
    vectors = np.asarray(doc.tensor, dtype=np.float16)[list(indices)]
    return orjson.dumps([vectors.shape, columns]) + b"\n" + vectors.tobytes()


def deserialize_parse(text: str, parse: bytes) -> Annotation:
    header, _, vectors = parse.partition(b"\n")
    shape, (lengths, starts, tags, parts_of_speech, entity_types, heads, dependencies, ids) = orjson.loads(
        header
    )
    return Annotation(
        words=tuple(text[start : start + length] for start, length in zip(starts, lengths, strict=True)),
        starts=tuple(starts),
        tags=tuple(map(sys.intern, tags)),
        parts_of_speech=tuple(map(sys.intern, parts_of_speech)),
        entity_types=tuple(map(sys.intern, entity_types)),
        heads=tuple(heads),
        dependencies=tuple(map(sys.intern, dependencies)),
        dependency_ids=tuple(ids),
        vectors=np.frombuffer(vectors, np.float16).reshape(shape),
    )
