from types import SimpleNamespace

import pytest

from attento.api.indexes import IndexCache
from attento.errors import AttentoError
from attento.nlp.models import TextModels
from attento.runtime.files import write_atomically


def test_index_is_loaded_once_per_build(tmp_path):
    loads = []

    def load_service(path, models):
        loads.append(path.read_text())
        return loads[-1]

    application = SimpleNamespace(name="names", load_service=load_service)
    indexes = IndexCache(tmp_path, TextModels())
    with pytest.raises(AttentoError, match="attento build"):
        indexes.get_service(application)
    write_atomically(tmp_path / "names", "one")
    before = indexes.get_version()
    assert indexes.get_service(application) == indexes.get_service(application) == "one"
    assert indexes.get_version() == before
    write_atomically(tmp_path / "names", "two")
    assert indexes.get_service(application) == "two"
    assert indexes.get_version() != before
    assert loads == ["one", "two"]
