import hashlib
import io
import json
import socket
import socketserver
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from rattler import Subdir

from attento.errors import AttentoError
from attento.runtime.downloads import Jar, fetch_conda_package, fetch_maven_jars, get_cached_directory
from attento.runtime.settings import Settings

CONDA_RECORD = {"name": "tool", "version": "1.0", "build": "0", "build_number": 0, "subdir": "noarch"}


@pytest.fixture
def settings(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, args=(0.01,)).start()
        yield Settings(downloads=tmp_path / "cache", maven_mirror=f"http://127.0.0.1:{mirror.server_port}")
        mirror.shutdown()


def test_missing_or_truncated_jar_is_rejected(settings, tmp_path):
    jar = Jar("org.example:tool:1.0:linux", hashlib.sha256(b"whole").hexdigest())
    fetch = partial(fetch_maven_jars, "tool", [jar], settings=settings)
    with pytest.raises(AttentoError, match="status 404"):
        fetch()
    jar_path = tmp_path / "org/example/tool/1.0/tool-1.0-linux.jar"
    jar_path.parent.mkdir(parents=True)
    jar_path.write_bytes(b"who")
    with pytest.raises(AttentoError, match="wrong checksum"):
        fetch()
    jar_path.write_bytes(b"whole")
    assert [path.read_bytes() for path in fetch().glob("*.jar")] == [b"whole"]


def test_incomplete_directory_is_repopulated_once(settings):
    (settings.downloads / "thing").mkdir(parents=True)
    (settings.downloads / "thing" / "half").touch()
    populated = []
    with ThreadPoolExecutor(4) as pool:
        (directory,) = set(
            pool.map(lambda _: get_cached_directory("thing", populated.append, settings), range(4))
        )
    assert populated == [directory]
    assert not (directory / "half").exists()


class SocksHandler(socketserver.StreamRequestHandler):
    """Accepts a SOCKS5 connection to an IPv4 address, and answers its HTTP request itself."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        self.rfile.read(10)
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 7\r\n\r\nproxied")


@pytest.fixture
def set_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return partial(monkeypatch.setenv, "ALL_PROXY")


def test_downloads_use_a_socks_proxy(settings, set_proxy):
    jar = Jar("org.example:tool:1.0", hashlib.sha256(b"proxied").hexdigest())
    with socketserver.TCPServer(("127.0.0.1", 0), SocksHandler) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        set_proxy(f"socks5://127.0.0.1:{proxy.server_address[1]}")
        directory = fetch_maven_jars("tool", [jar], settings=settings)
    assert [path.read_bytes() for path in directory.glob("*.jar")] == [b"proxied"]


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks4", "socks"])
def test_an_unusable_proxy_raises_a_user_error_without_its_password(settings, set_proxy, scheme):
    with socket.socket() as unused_port:
        unused_port.bind(("127.0.0.1", 0))
        set_proxy(f"{scheme}://user:secret@127.0.0.1:{unused_port.getsockname()[1]}")
        with pytest.raises(AttentoError, match="ALL_PROXY") as caught:
            fetch_maven_jars("tool", [Jar("org.example:tool:1.0", "")], settings=settings)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("dependencies", [False, True])
def test_a_conda_download_writes_nothing_under_the_home(settings, tmp_path, monkeypatch, dependencies):
    for subdir in ("noarch", str(Subdir.current())):
        (tmp_path / subdir).mkdir()
        (tmp_path / subdir / "repodata.json").write_text("{}")
    contents = {"info/index.json": json.dumps(CONDA_RECORD), "info/files": "tool.txt", "tool.txt": "content"}
    archive_path = tmp_path / "noarch" / "tool-1.0-0.tar.bz2"
    with tarfile.open(archive_path, "w:bz2") as archive:
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    record = CONDA_RECORD | {"sha256": hashlib.sha256(archive_path.read_bytes()).hexdigest()}
    (tmp_path / "noarch" / "repodata.json").write_text(json.dumps({"packages": {archive_path.name: record}}))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    settings = settings.model_copy(update={"conda_channel": settings.maven_mirror})
    directory = fetch_conda_package("tool", "1", dependencies=dependencies, settings=settings)
    assert (directory / "tool.txt").read_text() == "content"
    assert not (tmp_path / "home").exists()
