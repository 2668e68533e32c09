from attento.nlp.en.entities.queries import extract_list_items


def test_list_items_are_extracted_from_a_list_or_a_comparison():
    assert extract_list_items("Top Dog Breeds: Beagle, Border Collie and Pug") == [
        "Beagle",
        "Border Collie",
        "Pug",
    ]
    assert extract_list_items("Oak vs. Elm: Which Burns Longer?") == ["Oak", "Elm"]
    assert extract_list_items("Salt and Pepper Squid") == []
