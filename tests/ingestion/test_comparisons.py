import pytest

from attento.api.inputs import check_sources
from attento.ingestion.options import ReadOptions
from attento.ingestion.source_files import SourceFiles

ENGLISH = "Top queries,{0} Clicks,{1} Clicks\nrake,4,9\n"
UNKNOWN_LANGUAGE = (
    "Kyselyt,{0} Napsautukset,{1} Napsautukset,{0} Näytöt,{1} Näytöt,{0} Osuus,{1} Osuus,{0} Sija,{1} Sija\n"
    "rake,4,9,40,90,10%,10%,2.5,3.5\n"
)


def check_file(path, *overrides):
    return check_sources(SourceFiles([path], options=ReadOptions(overrides)), None, 5)


@pytest.mark.parametrize("template", [ENGLISH, UNKNOWN_LANGUAGE], ids=["english", "unknown"])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("12/1/25 - 12/31/25", "1/1/26 - 1/31/26"),
        ("01.01.26 – 31.01.26", "01.02.26 – 28.02.26"),
        ("2026/04/01～2026/04/07", "2026/04/08～2026/04/14"),
        ("9 Apr 2026 - 15 Apr 2026", "2 May 2026 - 8 May 2026"),
        ("Vorherige 28 Tage", "Letzte 28 Tage"),
        ("Same period last year", "Last 3 months"),
    ],
)
def test_latest_period_is_read_in_either_order(write_file, template, earlier, later):
    for labels, expected in (((earlier, later), 9), ((later, earlier), 4)):
        result = check_file(write_file(template.format(*labels)))
        assert result.errors == ()
        assert [row["clicks"] for row in result.previews[0]] == [expected]


def test_preset_in_an_unknown_language(write_file):
    result = check_file(write_file(UNKNOWN_LANGUAGE.format("Viimeiset 28 päivää", "Edelliset 28 päivää")))
    assert [row["clicks"] for row in result.previews[0]] == [4]


@pytest.mark.parametrize(
    ("template", "first", "second"),
    [
        (ENGLISH, "Tablet", "Desktop"),
        (ENGLISH, "size 7 boots", "size 7 clogs"),
        (ENGLISH, "1/2/26 - 1/2/26", "2/1/26 - 2/1/26"),
        (ENGLISH, "1/1/26 - 3/31/26", "2/1/26 - 2/28/26"),
        (UNKNOWN_LANGUAGE, "Suomi", "Ruotsi"),
    ],
    ids=range(5),
)
def test_comparison_without_a_latest_period_requires_an_option(write_file, template, first, second):
    path = write_file(template.format(first, second))
    (error,) = check_file(path).errors
    column = f"{second} Clicks" if template == ENGLISH else "3"
    assert f"--column clicks={column}" in error.replace("'", "")
    assert [row["clicks"] for row in check_file(path, f"clicks={column}").previews[0]] == [9]
