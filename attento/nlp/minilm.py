"""The MiniLM sentence encoders, and the static word vectors that are distilled from them."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from attento.config import AUTO
from attento.errors import AttentoError
from attento.nlp.encoder import Encoder
from attento.nlp.normalization import HAN_CHARACTER
from attento.nlp.word_vectors import WordVectors
from attento.numeric.arrays import Vectors, normalize_rows_l2
from attento.runtime.cores import MODEL_LOAD_LOCK, limit_torch_threads
from attento.runtime.downloads import get_cached_directory, open_download
from attento.runtime.settings import Settings

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

_MAX_TOKENS = 128
_BATCH_TOKENS = 2048
_HALF_WEIGHT_RANK = 400
_MAX_MULTILINGUAL_ASCII_ID = 20_000
_ACCELERATOR_THREAD = ThreadPoolExecutor(1, "attento-accelerator")
"""All batches on an accelerator run on this one thread, whichever threads request them."""


class EnglishMiniLm(Encoder):
    name = "all-MiniLM-L6-v2"
    revision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    dimensions = 384

    def encode_sentences(self, texts: Sequence[str], device: str) -> Vectors:
        tokens = self._get_model(device).tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)
        return normalize_rows_l2(self._encode_token_ids(tokens["input_ids"], device))

    def embed_words(self, texts: Sequence[str], device: str) -> Vectors:
        return _load_word_vectors(self, device).embed_texts(texts)

    def has_word_vector(self, token: str, token_id: int) -> bool:
        return token.isascii() and token.isalnum()

    def distill_word_vectors(self, device: str, directory: Path) -> None:
        tokenizer = self._get_model(device).tokenizer
        vocabulary: dict[str, int] = tokenizer.get_vocab()
        token_ids = sorted(
            token_id
            for token, token_id in vocabulary.items()
            if self.has_word_vector(token.removeprefix("##").removeprefix("▁"), token_id)
        )
        sequences = [[tokenizer.cls_token_id, token_id, tokenizer.sep_token_id] for token_id in token_ids]
        vectors = self._encode_token_ids(sequences, device)
        # The vocabulary is sorted by descending frequency, so a token's rank approximates its IDF.
        ranks = np.arange(1, len(token_ids) + 1, dtype=np.float32)[:, None]
        table = (vectors - vectors.mean(axis=0)) * ranks / (ranks + _HALF_WEIGHT_RANK)
        rows = np.zeros(max(vocabulary.values()) + 1, np.int32)
        rows[token_ids] = np.arange(1, len(token_ids) + 1)
        np.save(directory / "rows.npy", rows)
        np.save(directory / "table.npy", np.vstack([np.zeros((1, self.dimensions), np.float32), table]))
        tokenizer.backend_tokenizer.save(str(directory / "tokenizer.json"))

    def _encode_token_ids(self, sequences: list[list[int]], device: str) -> Vectors:
        """Sequences of equal length are batched: without padding, a vector does not depend on its batch."""
        model = self._get_model(device)
        import torch

        rows_by_length: dict[int, list[int]] = defaultdict(list)
        for row, sequence in enumerate(sequences):
            rows_by_length[len(sequence)].append(row)
        vectors = np.zeros((len(sequences), self.dimensions), np.float32)

        def encode_batch(batch: list[int]) -> None:
            with torch.inference_mode():
                input_ids = torch.tensor([sequences[row] for row in batch], device=model.device)
                states = model[0]({"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)})
                vectors[batch] = states["token_embeddings"].float().mean(dim=1).cpu().numpy()

        batches = (
            rows[start : start + _BATCH_TOKENS // length]
            for length, rows in rows_by_length.items()
            for start in range(0, len(rows), _BATCH_TOKENS // length)
        )
        if model.device.type == "cpu":
            with ThreadPoolExecutor(torch.get_num_threads()) as pool, limit_torch_threads():
                list(pool.map(encode_batch, batches))
        else:
            list(_ACCELERATOR_THREAD.map(encode_batch, batches))
        return vectors

    def _get_model(self, device: str) -> "SentenceTransformer":
        with MODEL_LOAD_LOCK:
            return _load_model(self.name, self.revision, device)


class MultilingualMiniLm(EnglishMiniLm):
    name = "paraphrase-multilingual-MiniLM-L12-v2"
    revision = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

    def has_word_vector(self, token: str, token_id: int) -> bool:
        if token.isascii():
            return token_id < _MAX_MULTILINGUAL_ASCII_ID and token.isalnum()
        return bool(HAN_CHARACTER.search(token))


@cache
def _load_word_vectors(encoder: EnglishMiniLm, device: str) -> WordVectors:
    """They are distilled on first use and stored with the downloads, so later uses do not import torch."""
    distill = partial(encoder.distill_word_vectors, device)
    directory = get_cached_directory(f"word-vectors-1-{encoder.name}-{encoder.revision[:12]}", distill)
    tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return WordVectors(tokenizer, np.load(directory / "rows.npy"), np.load(directory / "table.npy", "r"))


def select_device(device: str) -> str:
    """`auto` never selects Apple's MPS, which PyTorch does not support from several threads."""
    import torch

    if device == AUTO:
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError) as error:
        raise AttentoError(
            f"The device {device} is not available: run `attento config unset device`."
        ) from error
    return device


@cache
def _load_model(name: str, revision: str, device: str) -> "SentenceTransformer":
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # The hub's transfer client keeps a cache and logs of its own, by default under the home directory.
    os.environ.setdefault("HF_XET_CACHE", str(Settings.load().downloads.expanduser().resolve() / "xet"))
    import torch
    from huggingface_hub import constants as hub_constants
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()  # type: ignore[no-untyped-call]
    repository, device = f"sentence-transformers/{name}", select_device(device)

    def download_model(directory: Path) -> None:
        # Sockets raise OverflowError for a timeout of more than 24 days.
        hub_constants.HF_HUB_ETAG_TIMEOUT = min(hub_constants.HF_HUB_ETAG_TIMEOUT, 86_400)
        with open_download(repository, directory, "HF_ENDPOINT") as cache:
            model = SentenceTransformer(repository, device="cpu", revision=revision, cache_folder=str(cache))
            model.save(str(directory), create_model_card=False)

    directory = get_cached_directory(f"{name}-{revision[:12]}", download_model)
    model: SentenceTransformer = SentenceTransformer(str(directory), device=device, local_files_only=True)
    # bfloat16 is three times as fast on a processor that has instructions for it.
    return model.to(torch.bfloat16) if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else model
