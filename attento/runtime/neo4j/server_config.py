"""The local server's configuration: loopback only, with no outbound connections."""

import socket
from contextlib import ExitStack
from typing import NamedTuple

from attento.runtime.settings import Settings

HOST = "127.0.0.1"
STYLE_PAGE = "attento.json"


class Ports(NamedTuple):
    bolt: int = 0
    http: int = 0


def find_free_ports(preferred: Ports) -> Ports:
    """Reuse the `preferred` ports that are free, so that links and open connections survive a restart."""
    with ExitStack() as stack:
        ports = []
        for port in preferred:
            listener = stack.enter_context(socket.socket())
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                listener.bind((HOST, port))
            except OSError:
                listener.bind((HOST, 0))
            ports.append(listener.getsockname()[1])
    return Ports(*ports)


def render_server_config(ports: Ports, settings: Settings, style: str) -> str:
    """Return neo4j.conf. `style` is inlined: if fetched, it could load last and cover the guide."""
    origin = f"http://{HOST}:{ports.http}"
    return f"""\
# Attento writes this file anew at every start.
server.default_listen_address={HOST}
server.default_advertised_address={HOST}
server.bolt.enabled=true
server.bolt.listen_address=:{ports.bolt}
server.bolt.advertised_address=:{ports.bolt}
server.http.enabled=true
server.http.listen_address=:{ports.http}
server.http.advertised_address=:{ports.http}
server.memory.pagecache.size={settings.neo4j_page_cache}
server.directories.import=import
# A small workspace and a quick stop.
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
internal.dbms.bolt.netty_server_shutdown_quiet_period=0
# Nothing is reported, and Browser loads nothing from outside.
dbms.usage_report.enabled=false
client.allow_telemetry=false
dbms.security.http_access_control_allow_origin={origin}
dbms.security.http_static_content_security_policy_header=default-src 'self'; img-src 'self' data:; \
style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; connect-src 'self' ws://{HOST}:*
browser.remote_content_hostname_whitelist={HOST}
browser.post_connect_cmd=style {style}; play {origin}/browser/attento.html
"""
