import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from attento.errors import AttentoError
from attento.nlp.encoder import ENCODERS
from attento.nlp.minilm import EnglishMiniLm, select_device


def test_every_built_in_encoder_is_pinned_to_its_own_commit():
    revisions = {encoder.revision for encoder in ENCODERS}
    assert len(revisions) == len(ENCODERS.names)
    assert all(re.fullmatch("[0-9a-f]{40}", revision) for revision in revisions)


def test_the_default_device_is_never_mps(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert select_device("auto") == "cpu"


def test_an_unavailable_device_raises_a_user_error():
    with pytest.raises(AttentoError, match="config unset device"):
        select_device("cuda:99")


def test_an_accelerator_is_called_from_one_thread(monkeypatch):
    thread_ids = set()

    def run_transformer(inputs):
        thread_ids.add(threading.get_ident())
        return {"token_embeddings": torch.ones(*inputs["input_ids"].shape, EnglishMiniLm.dimensions)}

    class MetaDeviceModel(list):
        device = torch.device("meta")

    encoder = EnglishMiniLm()
    monkeypatch.setattr(encoder, "_get_model", lambda _: MetaDeviceModel([run_transformer]))
    sequences = [[1] * length for length in range(1, 40)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: encoder._encode_token_ids(sequences, "meta"), range(8)))
    assert len(thread_ids) == 1
    assert all(vectors.all() for vectors in results)
