"""Shared setup of the application benchmarks: a built workspace, and logs with some documents held out."""

import csv
import gzip
import json
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attento import Attento

LOGS = ("movies", "hardware", "news", "headlines")
PARTS = ("tuning", "judging")
FOLD_COUNT = 10
HEADLINE_EVENT_COUNT = 1900


@contextmanager
def build_workspace(files: Iterable[Path], workspace: Path | None = None) -> Iterator[Attento]:
    """Build `files` in `workspace`, or else in a temporary one."""
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        Attento(workspace or Path(temporary_directory) / "workspace") as client,
    ):
        client.build(*files)
        yield client


def read_lines(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_lines(path: Path, rows: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def split_log(data_directory: Path, log: str, directory: Path) -> tuple[list[Path], dict[str, list[dict]]]:
    """Write the input files to `directory`, and return them with the held-out documents of each part."""
    if log == "headlines":
        return _split_headlines(data_directory, directory)
    files = []
    if log != "news":
        with (data_directory / log / "clicks.csv").open(encoding="utf-8", newline="") as file:
            clicks = list(csv.DictReader(file))
        files.append(directory / "clicks.csv")
        with files[0].open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(clicks[0]))
            writer.writeheader()
            writer.writerows(row for row in clicks if _get_fold(row["doc_id"]) >= len(PARTS))
    if log == "hardware":
        documents = list(
            {row["doc_id"]: {"id": row["doc_id"], "title": row["title"]} for row in clicks}.values()
        )
    else:
        documents = read_lines(next((data_directory / log).glob("documents.jsonl*")))
        retained = (row for row in documents if _get_fold(row["id"]) >= len(PARTS))
        files.append(write_lines(directory / "documents.jsonl", retained))
    return files, {
        part: [row for row in documents if _get_fold(row["id"]) == index] for index, part in enumerate(PARTS)
    }


def _split_headlines(data_directory: Path, directory: Path) -> tuple[list[Path], dict[str, list[dict]]]:
    """Two outlets' headlines of each event are inputs; a third outlet's is held out, as are whole events."""
    events = read_lines(data_directory / "events-en" / "train.jsonl")
    retained = [
        {"id": f"{row}-{index}", "title": title}
        for row, event in enumerate(events[:HEADLINE_EVENT_COUNT])
        for index, title in enumerate(event["titles"][:2])
    ]
    held_out = [{"id": f"{row}-2", "title": event["titles"][2]} for row, event in enumerate(events)]
    parts = {"tuning": held_out[::4], "judging": [row for index, row in enumerate(held_out) if index % 4]}
    return [write_lines(directory / "documents.jsonl", retained)], parts


def _get_fold(id_: str) -> int:
    return zlib.crc32(id_.encode()) % FOLD_COUNT
