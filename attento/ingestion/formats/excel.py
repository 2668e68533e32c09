"""The Excel reader."""

import io
import zipfile
from functools import partial

import fastexcel
import polars as pl

from attento.ingestion.formats import table
from attento.ingestion.formats.sections import Selection, select_section
from attento.ingestion.formats.table import HEADER_SEARCH_ROWS, LINE, Table, TableHints, UnreadableFileError

MAX_UNZIPPED_BYTES = 1 << 30


def open_workbook(content: bytes, hints: TableHints) -> Table:
    """Open the sheet with the highest count of recognized headers."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise UnreadableFileError("exceeds 1 GB when unzipped: save it as CSV")
        workbook = fastexcel.read_excel(content)
        load_sheet = partial(workbook.load_sheet, header_row=None, skip_rows=0, dtypes="string")
        sheets = {name: rows for name in workbook.sheet_names if len(rows := load_sheet(name).to_polars())}
    except (zipfile.BadZipFile, fastexcel.FastExcelError):
        raise UnreadableFileError("is a zip archive or a damaged workbook: unzip or resave as xlsx") from None
    if not sheets:
        raise UnreadableFileError("is empty: export it again")
    heads = {name: sheet.head(HEADER_SEARCH_ROWS).fill_null("").rows() for name, sheet in sheets.items()}
    headers = {name: match for name in heads if (match := table.find_header(heads[name], hints))}
    selected = max(sheets, key=lambda name: headers.get(name, (0, 0))[0])
    rows = sheets[selected]
    skip_count = headers[selected][1] + 1 if headers else 0
    header = heads[selected][skip_count - 1] if headers else ("",) * rows.width
    for name, (_, index) in headers.items():
        if name != selected and heads[name][index] == header:
            raise UnreadableFileError(f"has equal headers on sheets {selected} and {name}: split the file")
    rows.columns = table.build_column_names(header)
    rows = rows.with_columns(pl.all().replace(["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"], None))
    has_value = pl.any_horizontal(pl.exclude(LINE).str.strip_chars() != "")
    rows = rows.with_row_index(LINE, 1).filter(has_value)
    selection = Selection(header, skip_count)
    if not hints.is_list:
        record = pl.concat_str(pl.exclude(LINE).fill_null("").str.replace_all("[\t\n]", " "), separator="\t")
        records = rows.select(LINE, record=record)
        selection = select_section(records, "\t", lambda text: text.split("\t"), selection, hints)
    rows.columns = [LINE, *table.build_column_names(selection.header)]
    rows = rows.filter(selection.row_filter).with_columns(table.NULL_REASON)
    warnings = (f"Only the sheet {selected} is read.",) if len(sheets) > 1 else ()
    return Table("xlsx", lambda: iter([rows]), bool(selection.header_line), warnings + selection.warnings)
