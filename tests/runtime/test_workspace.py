import stat

import pytest

from attento.errors import AttentoError
from attento.runtime.workspace import Workspace


def test_workspace_is_private_and_persists_id_and_salt(tmp_path):
    workspace = Workspace.open(tmp_path / "a")
    assert Workspace.open(tmp_path / "a", create=False) == workspace
    assert Workspace.open(tmp_path / "b").salt != workspace.salt
    for path in (workspace.root, workspace.inputs, workspace.root / "workspace.json"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("workspace.json", '{"format": 2}', "upgrade Attento"),
        ("workspace.json", "[", "corrupt"),
        ("half-restored", "", "restore` again"),
    ],
)
def test_invalid_workspace_is_rejected_and_unchanged(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(AttentoError, match=message):
        Workspace.open(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, content)]


def test_missing_workspace_and_foreign_directory_are_rejected(tmp_path):
    with pytest.raises(AttentoError, match="no workspace"):
        Workspace.open(tmp_path, create=False)
    (tmp_path / "inputs").mkdir()
    with pytest.raises(AttentoError, match="already contains `inputs`"):
        Workspace.open(tmp_path)


def test_second_build_is_rejected_until_first_ends(tmp_path):
    first, second = Workspace.open(tmp_path), Workspace.open(tmp_path)
    with (
        first.acquire_build_lock(),
        pytest.raises(AttentoError, match="Another build"),
        second.acquire_build_lock(),
    ):
        pass
    with second.acquire_build_lock():
        pass
