import errno

import pytest

from attento.errors import AttentoError
from attento.runtime.files import open_atomic_path, write_atomically


def test_full_disk_raises_error_and_preserves_old_file(tmp_path):
    def write_partially():
        with open_atomic_path(tmp_path / "file") as temporary_path:
            temporary_path.write_text("ha")
            raise OSError(errno.ENOSPC, "full")

    write_atomically(tmp_path / "file", "old")
    with pytest.raises(AttentoError, match="is full"):
        write_partially()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
