"""Reading a documents file as records, for tagging and recommendation."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from attento.errors import AttentoError
from attento.ingestion.document_rows import clean_document_rows
from attento.ingestion.file_reader import translate_read_errors
from attento.ingestion.formats.table import LINE, REASON
from attento.ingestion.options import ReadOptions
from attento.ingestion.report import DropReason
from attento.ingestion.source_files import SourceFiles
from attento.ingestion.table_reader import TableReader

_FILTERED = [reason.value for reason in DropReason if not reason.is_error]


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    id: str | None  # the id column, else the cleaned URL
    title: str | None
    text: str | None
    url: str | None
    published: date | None
    category: str | None


def read_documents(path: Path | str, options: ReadOptions | None = None) -> Iterator[DocumentRecord]:
    """Yield one record per document. A malformed row is an error, so that results stay aligned with rows."""
    for source in SourceFiles(documents=[path], options=options or ReadOptions()):
        with translate_read_errors(source):
            for batch in TableReader(source).read_batches():
                rows = clean_document_rows(batch).filter(~pl.col(REASON).is_in(_FILTERED, nulls_equal=True))
                malformed = rows.filter(pl.col(REASON) != DropReason.NO_DOCUMENT.value)
                for line, cause in malformed[LINE, REASON].head(1).rows():
                    raise AttentoError(f"Line {line} of {source.path} is invalid ({cause}): fix or drop it.")
                record_id = pl.when("has_id").then("doc_id").otherwise("url")
                records = rows.select(record_id, "title", "text", "url", "published", "category")
                yield from (DocumentRecord(*row) for row in records.iter_rows())
