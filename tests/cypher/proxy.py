"""A loopback proxy for the test server. It can terminate TLS, and simulate a suspended or killed server."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    def __init__(self, target_uri, tls_context=None):
        target = urlsplit(target_uri)
        self._target_address, self._tls_context = (target.hostname, target.port), tls_context
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.is_forwarding = threading.Event()
        self.is_forwarding.set()
        _start_thread(self._accept_clients)

    def close(self):
        self.is_forwarding.set()
        for stream in self._sockets:
            _close_socket(stream)

    def _accept_clients(self):
        with suppress(OSError):
            while True:
                _start_thread(self._serve_client, self._listener.accept()[0])

    def _serve_client(self, client):
        with suppress(OSError):
            if self._tls_context:
                client = self._tls_context.wrap_socket(client, server_side=True)
            server = socket.create_connection(self._target_address)
            self._sockets += [client, server]
            _start_thread(self._forward_bytes, server, client)
            self._forward_bytes(client, server)

    def _forward_bytes(self, source, destination):
        with suppress(OSError):
            while data := source.recv(65536):
                self.is_forwarding.wait()
                destination.sendall(data)
        _close_socket(destination)


def _start_thread(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _close_socket(stream):
    with suppress(OSError):
        stream.shutdown(socket.SHUT_RDWR)
    stream.close()
