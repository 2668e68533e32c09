"""An encoder that hashes words into a fixed number of dimensions."""

from zlib import crc32

import numpy as np

from attento.nlp.encoder import Encoder
from attento.numeric.arrays import normalize_rows_l2


class HashEncoder(Encoder):
    name = "toy-hash"
    dimensions = 64

    def encode_sentences(self, texts, device):
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for row, text in enumerate(texts):
            vectors[row, [crc32(word.encode()) % self.dimensions for word in text.lower().split()]] = 1
        return normalize_rows_l2(vectors)
