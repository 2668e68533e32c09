import pytest

from attento.errors import AttentoError
from attento.runtime.executor import LOCAL_EXECUTOR
from attento.runtime.text_cache import open_text_cache


def list_computed_texts(path, texts, model="upper-case"):
    computed = []

    def encode_upper_case(new):
        computed.extend(new)
        return [text.upper().encode() for text in new]

    with open_text_cache(path) as cache:
        assert cache.map_with_cache(model, texts, encode_upper_case, LOCAL_EXECUTOR) == [
            text.upper().encode() for text in texts
        ]
    return computed


def test_only_new_texts_are_computed_and_unused_ones_are_deleted(tmp_path):
    path = tmp_path / "cache"
    assert list_computed_texts(path, ["oak", "elm", "oak", ""]) == ["oak", "elm", ""]
    assert list_computed_texts(path, ["ash", "oak", ""]) == ["ash"]
    assert b"ELM" not in path.read_bytes()
    assert list_computed_texts(path, ["elm", "oak"]) == ["elm"]
    assert list_computed_texts(path, ["oak"], "another model") == ["oak"]


def test_a_failed_build_drops_nothing(tmp_path):
    list_computed_texts(tmp_path / "cache", ["oak"])
    with pytest.raises(KeyboardInterrupt), open_text_cache(tmp_path / "cache"):
        raise KeyboardInterrupt
    assert list_computed_texts(tmp_path / "cache", ["oak"]) == []


def test_a_corrupt_cache_raises_a_user_error(tmp_path):
    (tmp_path / "cache").write_text("not a database " * 100)
    with pytest.raises(AttentoError, match="delete it"):
        list_computed_texts(tmp_path / "cache", ["oak"])
