import socket

import pytest

from attento.cypher.connection import open_graph
from attento.errors import AttentoError
from attento.runtime.neo4j.connection import Connection


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("NEO4J_PASSWORD", "not-the-password", "correct NEO4J_USERNAME and NEO4J_PASSWORD"),
        ("NEO4J_DATABASE", "absent", "correct NEO4J_DATABASE"),
        ("NEO4J_URI", "bolt://127.0.0.1:{closed}", "cannot be reached"),
        ("NEO4J_URI", "http://127.0.0.1:{closed}", "not an address"),
        ("NEO4J_URI", "bolt://me:secret@127.0.0.1:{closed}", "not an address"),
        ("ATTENTO_NEO4J_HEAP", "lots", "ATTENTO_NEO4J_HEAP is not valid"),
    ],
)
def test_invalid_setting_raises_attento_error(workspace, monkeypatch, variable, value, message):
    with socket.socket() as unused_socket:
        unused_socket.bind(("127.0.0.1", 0))
        monkeypatch.setenv(variable, value.format(closed=unused_socket.getsockname()[1]))
        with pytest.raises(AttentoError, match=message) as raised, open_graph(workspace):
            pass
    assert "secret" not in str(raised.value)


def test_browser_link_contains_query_but_not_password():
    connection = Connection("bolt://db:7687", "neo4j", "secret", None, "http://db/?dbms=bolt://outside:1")
    assert connection.build_browser_link("a&b") == "http://db/?dbms=bolt://outside:1&cmd=edit&arg=a%26b"


def test_closed_graph_does_not_reconnect(workspace):
    with open_graph(workspace) as closed:
        pass
    with pytest.raises(AttentoError, match="closed"):
        closed.read("RETURN 1")
