import os
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from relkg import access
from relkg.settings import BUNDLE
from tests.browser.steps import claim, press
from tests.support import RELKG, load, only, record

STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless", "true", "--server.port"]


def status(url, **headers):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as reply:
            return reply.status
    except urllib.error.HTTPError as error:
        return error.code


def test_another_address_needs_a_sign_in():
    ended = subprocess.run([*RELKG, "serve", "--host", "0.0.0.0"], capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1
    assert "RELKG_PASSWORD" in ended.stderr and len(ended.stderr.splitlines()) == 1


def test_loopback_needs_none_but_checks_the_host(serve):
    url = serve()
    assert status(f"{url}/api/v1/edges") == status(url, Host="localhost:1") == 200
    assert status(f"{url}/api/v1/edges", Host="rebound.example") == status(url, Host="rebound.example") == 400


@pytest.mark.parametrize("command", [[], STREAMLIT], ids=["relkg", "streamlit"])
def test_a_deep_link_to_a_fresh_server_cannot_skip_the_sign_in(serve, visit, store, command):
    os.environ.update(RELKG_PASSWORD="open sesame", RELKG_API_TOKEN="t0ken")
    load(store, record("a"))
    url = serve(*command, cwd=BUNDLE)
    page = visit(url, reviewer="Somebody else")
    page.goto("/review")
    for password in ("wrong", "open sesame"):
        page.get_by_label("Your name", exact=True).fill("Zoë")
        page.get_by_role("textbox", name="Password").fill(password)
        expect(page.locator("body")).not_to_contain_text("Zeta")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("alert") if password == "wrong" else claim(page)).to_be_visible()
    press(page, "a")
    assert only(store).decided_by == "Zoë"
    page.reload()
    page.get_by_role("button", name="Reviewer").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    if not command:
        edges = f"{url}/api/v1/edges"
        assert (status(edges), status(edges, Authorization="Bearer guess")) == (401, 401)
        assert status(edges, Authorization="Bearer t0ken") == status(f"{url}/api/v1/health") == 200


def test_oidc_comes_before_every_page(serve, visit, store, tmp_path):
    load(store, record("a"))
    (tmp_path / ".streamlit").mkdir()
    settings = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
    lines = "".join(f'{name} = "http://127.0.0.1/oauth2callback"\n' for name in settings)
    (tmp_path / ".streamlit" / "secrets.toml").write_text(f"[auth]\n{lines}")
    url = serve(cwd=tmp_path)
    page = visit(url)
    page.goto("/concepts")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("Zeta")
    assert status(f"{url}/api/v1/edges") == 401


def test_tickets_and_the_list_of_users(monkeypatch):
    ticket = access.ticket_for("Ana: admin")
    assert access.holder_of(ticket) == "Ana: admin"
    assert access.holder_of(ticket.replace("Ana", "Eve")) is access.holder_of("") is None
    monkeypatch.setattr(access, "SIGN_IN_SECONDS", -1)
    assert access.holder_of(access.ticket_for("Ana")) is None
    monkeypatch.setenv("RELKG_ALLOWED_USERS", "ana@one.example, @two.example")
    emails = ("Ana@one.example", "ben@two.example", "ben@one.example", "ben@not-two.example", "")
    assert list(map(access.is_allowed, emails)) == [True, True, False, False, False]
