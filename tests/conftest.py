"""One real Neo4j for the whole run, emptied for each test or module that asks for it.

For another server, which will be emptied, set ATTENTO_TEST_NEO4J_URI and ATTENTO_TEST_NEO4J_PASSWORD.
"""

import os
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

from attento.cypher.connection import open_graph
from attento.runtime.neo4j.database import get_external_connection
from attento.runtime.settings import Settings
from attento.runtime.workspace import Workspace

settings.register_profile(
    "attento", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("attento")

# No test may reach the database or the workspace that the developer's shell names.
for variable in list(os.environ):
    if variable.startswith("NEO4J_") or variable in ("ATTENTO_WORKSPACE", "ATTENTO_TOKEN"):
        del os.environ[variable]


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """The shared server's `Connection`."""
    if uri := os.environ.get("ATTENTO_TEST_NEO4J_URI"):
        password = os.environ.get("ATTENTO_TEST_NEO4J_PASSWORD")
        yield get_external_connection(Settings(neo4j_uri=uri, neo4j_password=password))
    else:
        server_workspace = Workspace.open(tmp_path_factory.mktemp("server"))
        with open_graph(
            server_workspace, settings=Settings(neo4j_uri=None, neo4j_page_cache="256m")
        ) as graph:
            yield graph.connection


@contextmanager
def _open_empty_graph(server, root):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_URI", server.uri)
        patch.setenv("NEO4J_USERNAME", server.username)
        patch.setenv("NEO4J_PASSWORD", server.password or "")
        patch.setenv("ATTENTO_BROWSER_URL", server.browser_page)
        patch.setenv("ATTENTO_WORKSPACE", str(root))
        with open_graph(Workspace.open(root)) as graph:
            with graph.open_session() as session:
                session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
            yield graph


@pytest.fixture
def graph(neo4j_server, tmp_path_factory):
    """An empty graph. The environment names it and its new workspace, for the API and the CLI."""
    with _open_empty_graph(neo4j_server, tmp_path_factory.mktemp("workspace")) as empty_graph:
        yield empty_graph


@pytest.fixture
def workspace(graph):
    return graph.workspace


@pytest.fixture(scope="module")
def module_graph(neo4j_server, tmp_path_factory):
    """As `graph`, once a module. A module uses one or the other, since they share the database."""
    with _open_empty_graph(neo4j_server, tmp_path_factory.mktemp("workspace")) as empty_graph:
        yield empty_graph


@pytest.fixture(scope="module")
def module_workspace(module_graph):
    return module_graph.workspace
