"""A real server and a real Chromium."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.browser.servers import free_port, is_listening
from tests.support import RELKG, wait_for

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="package")
def browser():
    names = (os.environ.get("RELKG_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is not on PATH; install it, or set RELKG_CHROMIUM.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=int(os.environ.get("RELKG_TEST_WAIT", 45)) * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextmanager
def _server(command, port=None, **options):
    port = port or free_port()
    process, url = subprocess.Popen([*command, str(port)], **options), f"http://127.0.0.1:{port}"
    try:
        wait_for(lambda: process.poll() is not None or is_listening(port))
        assert process.poll() is None, "the server did not start"
        yield url
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def serve(browser, location):
    """Starts a server with a command that ends in its port option, and gives its address."""
    with ExitStack() as stack:
        yield lambda *command, **options: stack.enter_context(
            _server(command or [*RELKG, "serve", "--no-browser", "--port"], **options)
        )


@pytest.fixture
def visit(browser):
    """Opens a laptop-sized window of its own. No page may raise an error, or ask for anything outside."""
    contexts, faults = [], []

    def open_window(url, reviewer="Ana", provider=None):
        context = browser.new_context(base_url=url, viewport={"width": 1366, "height": 768}, ignore_https_errors=True)
        contexts.append(context)
        if reviewer:
            context.add_cookies([{"name": "relkg_reviewer", "value": reviewer, "url": url}])
        context.route(
            lambda asked: not asked.startswith((url, provider or url)),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.set_default_timeout(int(os.environ.get("RELKG_TEST_WAIT", 45)) * 1000)
        page.on("pageerror", faults.append)
        return page

    yield open_window
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(serve, visit):
    return visit(serve())
