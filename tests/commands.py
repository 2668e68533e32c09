"""Running the `attento` command as a user does."""

import io
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("attento")


def run_attento(*arguments, check=True):
    result = subprocess.run(
        [PROGRAM, *map(str, arguments)], capture_output=True, encoding="utf-8", check=False
    )
    assert result.returncode == 0 or not check, result.stderr
    return result


def export_text(client, format="jsonl"):
    stream = io.BytesIO()
    client.export(format, stream)
    return stream.getvalue().decode()
