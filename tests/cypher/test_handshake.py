import ssl
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from attento.cypher.connection import open_graph
from attento.errors import AttentoError
from tests.cypher.proxy import Proxy


@pytest.fixture(scope="module")
def certificate_path(tmp_path_factory):
    """A self-signed certificate for 127.0.0.1; its key is in `key.pem` beside it."""
    directory = tmp_path_factory.mktemp("tls")
    arguments = (
        "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -keyout key.pem -out certificate.pem"
    )
    command = ["openssl", *arguments.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    return directory / "certificate.pem"


@pytest.fixture
def tls_address(neo4j_server, certificate_path):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate_path, certificate_path.with_name("key.pem"))
    with closing(Proxy(neo4j_server.uri, context)) as proxy:
        yield proxy.address


def read_constant(workspace, monkeypatch, uri):
    monkeypatch.setenv("NEO4J_URI", uri)
    with open_graph(workspace) as graph:
        return graph.read("RETURN 7")[0][0]


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("bolt+s", r"TLS certificate that is not trusted \(self.signed.*SSL_CERT_FILE"),
        ("neo4j+s", "TLS certificate that is not trusted"),
        ("bolt", r"requires TLS: use the scheme bolt\+s://"),
        ("neo4j", r"requires TLS: use the scheme neo4j\+s://"),
    ],
)
def test_failure_on_tls_port_is_reported_as_tls(workspace, monkeypatch, tls_address, scheme, message):
    with pytest.raises(AttentoError, match=message):
        read_constant(workspace, monkeypatch, f"{scheme}://{tls_address}")


def test_recommended_fixes_for_untrusted_certificate_work(
    workspace, monkeypatch, tls_address, certificate_path
):
    assert read_constant(workspace, monkeypatch, f"bolt+ssc://{tls_address}") == 7
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate_path))
    assert read_constant(workspace, monkeypatch, f"bolt+s://{tls_address}") == 7


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+ssc"])
def test_tls_on_plain_port_is_reported(workspace, monkeypatch, neo4j_server, scheme):
    with pytest.raises(AttentoError, match=r"does not accept TLS.*remove `\+s"):
        read_constant(workspace, monkeypatch, f"{scheme}://{urlsplit(neo4j_server.uri).netloc}")


def test_http_port_is_reported(workspace, monkeypatch, neo4j_server):
    if not neo4j_server.is_local:
        pytest.skip("The HTTP port of an external server is unknown.")
    with pytest.raises(AttentoError, match="is an HTTP port"):
        read_constant(workspace, monkeypatch, f"bolt://{urlsplit(neo4j_server.browser_page).netloc}")
