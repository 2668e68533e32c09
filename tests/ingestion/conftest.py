import json

import pytest


@pytest.fixture
def write_file(tmp_path):
    """Return a function that writes text, bytes, or a list of records as JSON Lines."""

    def write_file(content, name="log.csv"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
