import polars as pl
import pytest

from attento.ingestion.file_reader import translate_read_errors
from attento.ingestion.options import ReadOptions
from attento.ingestion.source_files import SourceFile
from attento.ingestion.table_reader import TableReader


@pytest.fixture
def read_columns(write_file):
    """Return a function that gives the named columns of a file's table, before they are cleaned."""

    def read_columns(content, *names):
        source = SourceFile(write_file(content, "input"), None, ReadOptions())
        with translate_read_errors(source):
            return pl.concat(TableReader(source).table.read_batches(), how="diagonal").select(names).rows()

    return read_columns
