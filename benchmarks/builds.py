"""Time `attento build` on each public log in a new workspace, and export each graph to SCRATCH.

python benchmarks/builds.py DATA SCRATCH [LOG...]
"""

import subprocess
import sys
import time
from pathlib import Path

from processes import ATTENTO
from real_logs import LOGS, list_log_files

from attento import Attento

data_directory, scratch_directory = Path(sys.argv[1]), Path(sys.argv[2])
for log in sys.argv[3:] or LOGS:
    workspace = scratch_directory / log
    if workspace.exists():
        sys.exit(f"{workspace} exists: pass an empty SCRATCH directory.")
    start_time = time.monotonic()
    subprocess.run(
        [ATTENTO, "build", *list_log_files(data_directory, log), "--workspace", workspace], check=True
    )
    print(f"{log}: {time.monotonic() - start_time:.1f} s", flush=True)
    with Attento(workspace) as client:
        for export_format in ("jsonl", "synonyms"):
            client.export(export_format, scratch_directory / f"{log}.{export_format}")
