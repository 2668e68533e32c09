"""Headless Chromium, and a real `attento serve` over a small synthetic graph."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from attento.api.curation import Curation
from tests.explorer.sample_graph import publish_sample_graph

TIMEOUT_MS = 60_000
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]


@pytest.fixture(scope="module")
def chromium():
    """Module-scoped: while Playwright is open, no other test can call `asyncio.run`."""
    names = [os.environ.get("ATTENTO_TEST_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    if not (executable := next(filter(None, map(shutil.which, filter(None, names))), None)):
        pytest.fail(
            "These tests need Chromium: install it, or name it in ATTENTO_TEST_CHROMIUM.", pytrace=False
        )
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A new profile. The test fails on a script error, on a CSP violation or if another host responds."""
    errors = []

    def record_foreign_host(response):
        if urlsplit(response.url).hostname not in ("127.0.0.1", None):
            errors.append(response.url)

    context = chromium.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(TIMEOUT_MS)
    context.on("response", record_foreign_host)
    new_tab = context.new_page()
    new_tab.on("pageerror", lambda error: errors.append(str(error)))
    new_tab.on("dialog", lambda dialog: (errors.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    new_tab.on(
        "console", lambda message: "Content Security Policy" in message.text and errors.append(message.text)
    )
    yield new_tab
    context.close()
    assert errors == []


@contextmanager
def _run_server(**environment):
    command = [Path(sys.executable).with_name("attento"), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def run_server():
    """`with run_server() as link:` runs a server and yields the first link that it prints."""
    return _run_server


@pytest.fixture(scope="module")
def link(module_graph):
    publish_sample_graph(module_graph)
    with _run_server() as printed_link:
        yield printed_link


@pytest.fixture
def curation(link, module_graph):
    """The test's corrections are undone afterwards."""
    curation = Curation(module_graph)
    yield curation
    for correction in reversed(curation.corrections()):
        if correction.action != "undo" and correction.status == "applied":
            curation.undo(correction.id)
