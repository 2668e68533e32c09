import asyncio
from pathlib import Path

import orjson
import pytest
from graphql import get_introspection_query

from attento import Attento
from attento.api.curation import Curation
from attento.api.queries import DatabaseLostError
from attento.cypher.queries.reader import Reader
from attento.cypher.writer import sync_graph
from attento.graphql.context import Context
from attento.graphql.limits import Limits
from attento.graphql.schema import schema
from attento.graphql.service import Service, execute_once
from attento.ontology.records import Kind, Ontology
from tests import small_graph as g

LARGE_CONCEPT = g.make_node(Kind.CONCEPT, "crowd", 0.5)
MEMBERS = [g.make_node(Kind.ENTITY, f"member {number}", 0.5) for number in range(1000)]


@pytest.fixture(scope="module")
def client(module_graph):
    nodes = [LARGE_CONCEPT, *MEMBERS, *g.SMALL_GRAPH.nodes]
    edges = [*(g.make_is_a(member, LARGE_CONCEPT) for member in MEMBERS), *g.SMALL_GRAPH.edges]
    sync_graph(module_graph, Ontology(nodes, edges, g.SMALL_GRAPH.documents))
    with Attento() as instance:
        yield instance


def run_with_service(client, coroutine_function, **limits):
    service = Service(client, Limits(**limits))
    try:
        return asyncio.run(coroutine_function(service))
    finally:
        service.close()


async def execute_query(service, query, **variables):
    body = orjson.dumps({"query": query, "variables": variables})
    return orjson.loads((await service.handle_request(body, can_write=False)).body)


def test_the_printed_schema_is_the_published_one():
    assert f"{schema}\n" == (Path(__file__).parents[2] / "docs" / "schema.graphql").read_text("utf-8")


def test_a_document_resolves_the_ancestors_of_its_entities(client):
    response = execute_once(client, '{ document(id: "007") { entities { ancestors { name kind } } } }', {})
    assert response["data"]["document"]["entities"][0]["ancestors"] == [
        {"name": "espionage movies", "kind": "CONCEPT"},
        {"name": "movies", "kind": "CONCEPT"},
        {"name": "Film", "kind": "CATEGORY"},
    ]


def test_edges_include_their_evidence(client):
    query = (
        '{ entity(name: "lisbon") { edges { type role score evidence source { name } document { id } } } }'
    )
    assert [list(edge.values()) for edge in execute_once(client, query, {})["data"]["entity"]["edges"]] == [
        ["INVOLVES", "location", 0.5, "clicks: Lisbon", {"name": g.PREMIERE.name}, None],
        ["TAGGED", "mention", 0.8, "clicks: Lisbon", None, {"id": "007"}],
    ]


ALL_FIELDS_QUERY = """
query ($more: Boolean!, $first: Int) {
  __typename
  none: concept(name: "nothing here") { id }
  counts { entities isA }
  search(text: "night", kinds: [ENTITY, EVENT]) { ...All }
  trending { ...All }
  topic(name: "espionage movies open") { ...All }
  attentions(kind: CATEGORY) { ...All ... on Topic { id } }
  document(id: "r1") { title text published events { id } topics { id } edges { target { name } } }
}
fragment All on Attention {
  __typename id label: name kind aliases weight trend firstSeen
  parents(first: $first) { name } parents(first: $first) { kind ... on Concept { entities { name } } }
  children @include(if: $more) { ... on Event { time } }
  ancestors { id } documents { url categories { name } concepts { name } } mentions { id }
  edges(type: IS_A) { type score source { id } target { id } }
  ... on Entity { concepts { id } correlated { id } cluster { id } events { id } }
  ... on Event { time triggers { name } entities { id } locations { id } topics { id } }
  ... on Topic @skip(if: $more) { events { id } }
}
"""


# Repeated nodes, more sources than one batch has, and lists on both sides of the probe's page size.
WIDE_QUERY = """{
  attentions(kind: CONCEPT) {
    children(first: 300) { name parents(first: 500) { name children(first: 2) { id parents { id } } } }
  }
  concepts: attentions(kind: CONCEPT) { parents(first: 1000) { id } children(first: 1000, offset: 1) { id } }
  search(text: "member", first: 30) { edges(first: 900) { target { name } source { id } } }
}"""


@pytest.mark.parametrize(
    "query", [ALL_FIELDS_QUERY, WIDE_QUERY, get_introspection_query()], ids=["graph", "wide", "introspection"]
)
def test_responses_equal_those_of_strawberrys_executor(client, query):
    async def compare_executors(service):
        for variables in ({"more": True}, {"more": False, "first": 1}):
            with service.scheduler.open_job(pytest.fail) as job:
                context = Context(service.resources, job)
                expected = await schema.execute(query, variables, context_value=context)
            assert not expected.errors
            assert orjson.dumps(await execute_query(service, query, **variables)) == orjson.dumps(
                {"data": expected.data}
            )

    run_with_service(client, compare_executors)


def test_five_thousand_objects_are_within_the_default_limits(client):
    query = '{ concept(name: "crowd") { entities(first: 1000) { %s } } }'
    fields = "parents { id } ancestors { id } concepts { id } edges { target { id } }"
    entities = execute_once(client, query % fields, {})["data"]["concept"]["entities"]
    assert [entity["ancestors"] for entity in entities] == [[{"id": LARGE_CONCEPT.id}]] * 1000


EXPONENTIAL_FRAGMENTS = " ".join(f"fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(40))


@pytest.mark.parametrize(
    ("query", "expected_message"),
    [
        ("{ trending(first: 1001) { id } }", "1,000"),
        ("{ trending(offset: -1) { id } }", "offset"),
        ("{ trending {" + " parents {" * 12 + " id" + " }" * 14, "depth"),
        ("{" + " a {" * 5000 + " id" + " }" * 5001, "deep"),
        ("{" + "".join(f" a{n}: __typename" for n in range(101)) + " }", "aliases"),
        (f"{{ ...F0 }} {EXPONENTIAL_FRAGMENTS} fragment F40 on Query {{ __typename }}", "fields"),
        ("{ ...A } fragment A on Query { ...A }", "within itself"),
        ("{ trending(kinds: [" + "EVENT " * 5001 + "]) { id } }", "5,000 items"),
        (
            '{ concept(name: "crowd") { entities(first: 9) { concepts { entities(first: 1000) { id } } } } }',
            "objects",
        ),
        ('{ concept(name: "crowd") { entities(first: 1000) { ' + "a" * 40_000 + ": id } } }", "MB"),
        ("{ nonsense }", "Cannot query"),
        ("query A { __typename } query B { __typename }", "operationName"),
        ("query ($a: ID!) { document(id: $a) { id } }", "$a"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_operations_are_rejected(client, query, expected_message):
    (error,) = run_with_service(
        client, lambda service: execute_query(service, query), ATTENTO_MAX_OBJECTS=8000
    )["errors"]
    assert expected_message in error["message"]


def count_traversed_rows(monkeypatch):
    """Return a list that receives the number of rows of each traversal statement."""
    row_counts, traverse_edges = [], Reader.traverse_edges

    def count_rows(*arguments):
        pages = traverse_edges(*arguments)
        row_counts.append(sum(map(len, pages)))
        return pages

    monkeypatch.setattr(Reader, "traverse_edges", count_rows)
    return row_counts


@pytest.mark.parametrize("alias_count", [1, 30])
def test_an_exponential_response_is_rejected_after_few_reads(client, monkeypatch, alias_count):
    row_counts = count_traversed_rows(monkeypatch)
    nested = "children(first: 1000) { parents(first: 1000) { " * 5 + "id" + " }" * 10
    query = "{" + "".join(f'a{n}: concept(name: "crowd") {{ {nested} }}' for n in range(alias_count)) + "}"
    errors = execute_once(client, query, {})["errors"]
    assert len(errors) == alias_count
    assert all("200,000 objects" in error["message"] for error in errors)
    assert len(row_counts) <= 4 * alias_count
    assert sum(row_counts) < 3000 * alias_count


@pytest.mark.parametrize(("max_objects", "is_rejected"), [(5001, False), (5000, True)])
def test_each_copy_of_a_repeated_node_counts_toward_the_limit(client, max_objects, is_rejected):
    query = '{ concept(name: "crowd") { children(first: 1000) { parents { children(first: 3) { id } } } } }'
    response = run_with_service(
        client, lambda service: execute_query(service, query), ATTENTO_MAX_OBJECTS=max_objects
    )
    assert ("errors" in response) == is_rejected


def test_short_lists_with_a_large_page_size_are_read_in_full_batches(client, monkeypatch):
    row_counts = count_traversed_rows(monkeypatch)
    query = '{ concept(name: "crowd") { children(first: 1000) { parents(first: %d) { id } } } }'
    assert "errors" not in execute_once(client, query % 1000, {})
    assert sum(row_counts) == 2000
    assert len(row_counts) <= 6  # Not 200 batches of 5 keys. The move to the background splits one batch.
    assert "1,000" in execute_once(client, query % 1001, {})["errors"][0]["message"]


def test_an_internal_error_nulls_its_root_field_and_leaks_no_detail(client, monkeypatch):
    def raise_error(*_):
        raise RuntimeError("MATCH (secret)")

    monkeypatch.setattr(Reader, "get_documents", raise_error)
    response = execute_once(client, '{ document(id: "007") { id } concept(name: "movies") { name } }', {})
    assert response["data"] == {"document": None, "concept": {"name": "movies"}}
    assert response["errors"][0]["path"] == ["document"]
    assert "secret" not in str(response)


def test_a_connection_lost_in_a_mutation_is_unavailable_and_leaks_no_address(client, monkeypatch):
    def raise_error(*_):
        raise DatabaseLostError("Neo4j at bolt://secret cannot be reached.")

    monkeypatch.setattr(Curation, "block", raise_error)
    response = execute_once(client, 'mutation { block(phrase: "spam") { id } }', {})
    assert response["errors"][0]["extensions"]["code"] == "UNAVAILABLE"
    assert "secret" not in str(response)


def test_reads_are_batched_across_requests(client, monkeypatch):
    batches, find = [], Reader.find_by_name
    monkeypatch.setattr(Reader, "find_by_name", lambda *args: batches.append(args[1]) or find(*args))
    query = "query ($name: String!) { entity(name: $name) { name } }"

    async def send_requests(service):
        await execute_query(service, query, name="lisbon")
        return await asyncio.gather(
            *(execute_query(service, query, name=member.name) for member in MEMBERS[:50])
        )

    responses = run_with_service(client, send_requests)
    assert [response["data"]["entity"]["name"] for response in responses] == [
        member.name for member in MEMBERS[:50]
    ]
    assert [len(batch) for batch in batches] == [1, 50]


def test_the_cache_is_bounded(client):
    query = 'query ($first: Int) { concept(name: "crowd") { entities(first: $first) { id name } } }'

    async def send_requests(service):
        for first in range(900, 930):
            await execute_query(service, query, first=first)
        return await service.cache.get_entries()

    cache = run_with_service(client, send_requests, ATTENTO_CACHE_MEGABYTES=1)
    assert 0 < len(cache) < 30
    assert sum(len(response) for response, _ in cache.values()) <= 1 << 20
