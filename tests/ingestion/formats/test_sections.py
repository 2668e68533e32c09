import io

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attento.api.inputs import check_sources
from attento.errors import AttentoError
from attento.ingestion.source_files import SourceFiles

BANNER = "# ------\n# Site search\n# Account: Acme, Inc.\n# ------\n#\n"
COMMENTS = "# All Users\n# Start date: 20250101\n# End date: 20250131\n"
TERMS = "Search term,Event count\ndesk lamp,31\n# 2 pencil,7\n"
OTHER_TABLES = [
    "City,Event count\nLyon,20\n",
    "Nth day,Users\n" + "".join(f"{day:04},5\n" for day in range(90)),
    "Page title,Page URL,Date,Event count\nHome,https://a.example/,20250101,4\n",
    "Browser,Sessions,Views\n",
]
EXPECTED = [("desk lamp", "31"), ("# 2 pencil", "7")]
NAMES = ("Search term", "Event count")


def build_report(*tables):
    return BANNER + "\n".join(COMMENTS + table for table in tables)


@settings(derandomize=True, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.permutations([TERMS, *OTHER_TABLES]), st.sampled_from(["\n", "\r\n", "\r\r\n"]))
def test_the_query_table_is_read_at_any_position(read_columns, tables, newline):
    assert read_columns(build_report(*tables).replace("\n", newline), *NAMES) == EXPECTED


def test_report_saved_by_a_spreadsheet(read_columns):
    lines = build_report(OTHER_TABLES[0], TERMS, OTHER_TABLES[1]).splitlines()
    padded = "".join(line + "," * (1 - line.count(",")) + "\n" for line in lines)
    assert read_columns(padded, *NAMES) == read_columns(padded.replace(",", ";"), *NAMES) == EXPECTED
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as workbook:
        sheet = workbook.add_worksheet()
        for index, line in enumerate(lines):
            sheet.write_row(index, 0, line.split(","))
    assert read_columns(content.getvalue(), *NAMES) == EXPECTED


@pytest.mark.parametrize("table", OTHER_TABLES[:3], ids=range(3))
def test_a_blank_line_starts_a_table(read_columns, table):
    assert (
        read_columns(f"{TERMS}\n{table}".replace("Users", "Users,Views").replace(",5", ",5,5"), *NAMES)
        == EXPECTED
    )


def test_the_report_names_the_selected_table(write_file):
    [report] = check_sources(SourceFiles([write_file(build_report(OTHER_TABLES[0], TERMS))])).reports
    assert (report.read, report.kept) == (2, 2)
    assert "Of the file's 2 tables, the one at line 15 is read." in report.remarks


def test_equal_headers_continue_a_table_unless_it_is_another_segment(read_columns):
    other_month = build_report(TERMS) + "\n" + COMMENTS.replace("202501", "202503") + TERMS
    assert read_columns(other_month, *NAMES) == [*EXPECTED, NAMES, *EXPECTED]
    other_segment = build_report(TERMS) + "\n" + COMMENTS.replace("All Users", "Mobile") + TERMS
    assert read_columns(other_segment, *NAMES) == EXPECTED


@pytest.mark.parametrize("gap", ["\n", "\n\n", ",\n", "# page 2\n", "\n# page 2\n"])
@pytest.mark.parametrize("ids", [("1", "2", "3"), ("1", "A2", "3"), ("ab", "cd", "ef"), ("1", "n/a", "3")])
def test_a_gap_within_a_table_loses_no_row(read_columns, gap, ids):
    content = f"query,doc_id\nlamp,{ids[0]}\n{gap}desk,{ids[1]}\nsofa,{ids[2]}\n"
    assert read_columns(content, "doc_id") == [(doc_id,) for doc_id in ids]


def test_a_comment_inside_quotes_is_text(read_columns):
    text = "Intro\n\n# Heading\nname,title\n1,2"
    assert read_columns(f'id,title,text\n1,A,"{text}"\n2,B,x\n', "text") == [(text,), ("x",)]


def test_a_row_that_may_be_a_header_is_an_error(read_columns):
    with pytest.raises(AttentoError, match="second table at line 5"):
        read_columns(f"{TERMS}\nStadt,Besuche\nLyon,4\n", *NAMES)
