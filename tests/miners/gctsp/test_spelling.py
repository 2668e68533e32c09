import pytest

from attento.miners.gctsp.spelling import correct_queries
from attento.miners.gctsp.tokens import tokenize_text


@pytest.mark.parametrize(
    ("query", "title", "expected"),
    [
        ("Electrik kettle", "Steel Electric Kettle", "electric kettle"),
        ("tea pots", "Glass Teapot", "teapots"),
        ("picnicblanket", "Wool Picnic Blanket", "picnic blanket"),
        ("camping lanterms", "LED Camping Lantern", "camping lanterns"),
        ("garden house", "Garden Hose", "garden house"),
        ("model 1234", "Model 1235", "model 1234"),
    ],
)
def test_only_typos_are_corrected_against_the_titles(query, title, expected):
    [corrected] = correct_queries([tokenize_text(query, 20)], [tokenize_text(title, 20)])
    assert "".join(corrected) == expected
