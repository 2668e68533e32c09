"""The public logs that the figures are measured on."""

from pathlib import Path

LOGS = {
    "hardware": ["hardware/clicks.csv"],
    "games": ["games/clicks.csv"],
    "movies": ["movies/clicks.csv", "movies/documents.jsonl.gz"],
    "events-zh": ["events-zh/clicks.csv"],
    "news": ["news/documents.jsonl"],
}


def list_log_files(data_directory: Path, log: str) -> list[Path]:
    return [data_directory / name for name in LOGS[log]]
