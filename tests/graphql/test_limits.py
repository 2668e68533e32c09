import pytest

from attento import AttentoError
from attento.config.tagging import TaggingConfig
from attento.graphql.limits import Limits

FIELDS_BY_VARIABLE = {
    "ATTENTO_MAX_BODY_MEGABYTES": "max_body_megabytes",
    "ATTENTO_MAX_TOKENS": "max_tokens",
    "ATTENTO_MAX_DEPTH": "max_depth",
    "ATTENTO_MAX_ALIASES": "max_aliases",
    "ATTENTO_MAX_FIELDS": "max_fields",
    "ATTENTO_MAX_BATCH": "max_input_list_length",
    "ATTENTO_MAX_QUERY_CHARACTERS": "max_query_characters",
    "ATTENTO_MAX_OBJECTS": "max_objects",
    "ATTENTO_MAX_ANSWER_MEGABYTES": "max_response_megabytes",
    "ATTENTO_MAX_SECONDS": "timeout_seconds",
    "ATTENTO_MAX_REQUESTS": "max_concurrent_requests",
    "ATTENTO_CACHE_MEGABYTES": "response_cache_megabytes",
    "ATTENTO_CACHED_OPERATIONS": "operation_cache_size",
}


@pytest.mark.parametrize(("variable", "field"), FIELDS_BY_VARIABLE.items())
def test_released_environment_variables_are_read_and_named_in_errors(monkeypatch, variable, field):
    monkeypatch.setenv(variable, "7")
    assert getattr(Limits.from_environment(), field) == 7
    monkeypatch.setenv(variable, "-1")
    with pytest.raises(AttentoError, match=f"^{variable} is not valid"):
        Limits.from_environment()


def test_a_full_tag_batch_fits_the_default_object_limit():
    config, limits = TaggingConfig(), Limits()
    max_tag_count = config.max_entities + config.max_concepts + config.max_topics + 2  # an event, a category
    object_count = limits.max_input_list_length * (1 + 2 * max_tag_count)
    assert limits.get_response_size_error(object_count, 0) is None
