import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attento.nlp.en.inflection import pluralize, singularize
from attento.nlp.normalization import to_name_key
from attento.nlp.noun_phrases import find_head_index, iterate_product_phrases
from attento.nlp.spelling import correct_spelling
from attento.nlp.terms import extract_numbers, join_tokens, tokenize


@pytest.mark.parametrize(
    "typed", ['24" shelf', "24 in. Shelf", "24in shelf", "24-inch shelf", "２４ inches shelf"]
)
def test_a_quantity_is_one_token_in_any_spelling(typed):
    assert tokenize(typed) == ("24 inch", "shelf")


def test_sizes_fractions_and_model_numbers():
    assert tokenize("4 ft. x 8 ft. Panel") == tokenize("4x8 panel") == ("4x8", "panel")
    assert tokenize("1/2 in. K200 Drill") == ("1/2 inch", "k200", "drill")
    assert (
        extract_numbers(tokenize("Rocket II"))
        == extract_numbers(tokenize("rocket 2"))
        != extract_numbers(tokenize("rocket 3"))
    )


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("shelf", "shelves"),
        ("movie", "movies"),
        ("city", "cities"),
        ("glass", "glasses"),
        ("hose", "hoses"),
        ("spokesman", "spokesmen"),
    ],
)
def test_singular_and_plural(one, many):
    assert (singularize(many), singularize(one), pluralize(one), pluralize(many)) == (one, one, many, many)


def test_names_that_differ_only_in_punctuation_share_a_key():
    assert to_name_key("Spider-Man") == to_name_key("spider man")
    assert to_name_key("Pokémon's") == to_name_key("POKEMONS")
    assert len({to_name_key(name) for name in ("C", "C++", "C#", "1.5", "15")}) == 5


def test_the_head_noun():
    assert find_head_index(tokenize("time travel movies")) == 2
    assert find_head_index(tokenize("movies about time travel")) == 0
    assert next(iterate_product_phrases("Acme Built-In 24 in. Oak Desk with Lamp (2-Pack)"))[-1] == "desk"


def test_spelling_correction_fixes_typos_joins_and_splits_but_not_words_or_numbers():
    vocabulary = {"kitchen", "faucet", "flashlight", "cart", "2000"}
    assert correct_spelling(tokenize("kitchn faucetts"), vocabulary) == ("kitchen", "faucet")
    assert correct_spelling(tokenize("kitchenfaucet flash light"), vocabulary) == (
        "kitchen",
        "faucet",
        "flashlight",
    )
    assert correct_spelling(tokenize("card 2001"), vocabulary) == ("card", "2001")


def test_chinese_is_written_without_spaces():
    assert join_tokens(tokenize("省油 的 SUV 汽车")) == "省油的suv汽车"


@given(st.text() | st.text("0123456789x./-,\"' inftw中"))
def test_any_text_has_tokens_that_are_not_blank(text):
    assert all(token.strip() for token in tokenize(text))
    assert all(isinstance(phrase, tuple) for phrase in iterate_product_phrases(text))


@given(st.text(string.printable, max_size=12) | st.text("aZ1.+#_' ", max_size=8))
def test_an_ascii_key_is_the_same_as_among_other_letters(text):
    if any(map(str.isalnum, text)):
        assert to_name_key(f"{text} ø") == f"{to_name_key(text)} ø"
