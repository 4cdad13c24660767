import json
import os
import re
import subprocess
import sys
import urllib.request

import pytest
from playwright.sync_api import expect

from relkg.settings import BUNDLE
from tests.browser.servers import Provider, free_port, nginx, status
from tests.browser.steps import download, go, press, sentence
from tests.support import RELKG, load, maturities, only, record

STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless", "true", "--server.port"]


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
        expect(page.get_by_role("alert") if password == "wrong" else sentence(page)).to_be_visible()
    press(page, "a")
    assert only(store).decided_by == "Zoë"
    page.reload()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    if not command:
        edges = f"{url}/api/v1/edges"
        assert (status(edges), status(edges, Authorization="Bearer guess")) == (401, 401)
        assert status(edges, Authorization="Bearer t0ken") == status(f"{url}/api/v1/health") == 200


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sign_in(page, name):
    page.get_by_label("Your name", exact=True).fill(name)
    page.get_by_role("textbox", name="Password").fill("open sesame")
    button(page, "Sign in").click()
    expect(button(page, "Sign out")).to_be_visible()


def another_tab(page, path):
    tab = page.context.new_page()
    tab.goto(path)
    expect(button(tab, "Sign out")).to_be_visible()
    return tab


def test_signing_out_stops_every_tab(serve, visit, store):
    os.environ["RELKG_PASSWORD"] = "open sesame"
    load(store, record("a"), record("a", "Vega"), record("b", "Vega"))
    before = maturities(store)
    page = visit(serve())
    page.goto("/history")
    sign_in(page, "Ana")
    page.wait_for_function("document.cookie.includes('relkg_ticket')")
    card, dialog, export = (another_tab(page, path) for path in ("/review", "/?document=a", "/export"))
    expect(sentence(card)).to_be_visible()
    button(dialog, "Remove").click()
    expect(button(dialog, "Remove for good")).to_be_visible()
    expect(button(export, "Download")).to_be_enabled()

    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()
    card.keyboard.press("a")
    button(dialog, "Remove for good").click()
    for tab in (card, dialog):
        expect(tab.get_by_text("Your sign-in has ended")).to_be_visible()
        expect(tab.locator("body")).not_to_contain_text("Zeta")
    button(export, "Download").click()
    expect(export.get_by_text("Your sign-in has ended")).to_be_visible()
    page.reload()
    expect(button(page, "Sign in")).to_be_visible()
    assert maturities(store) == before

    sign_in(card, "Ben")  # Ana's lost verdict does not become his.
    expect(sentence(card)).to_have_text("Zeta requires Alpha")
    assert maturities(store) == before
    press(card, "a")
    go(card, "History")
    assert b"Ben" in download(card)


def test_a_named_oidc_provider_behind_nginx(serve, visit, store, tmp_path):
    os.environ["RELKG_ALLOWED_USERS"] = "@team.example"
    load(store, record("a"))
    port = free_port()
    site = f"https://relkg.localhost:{port}"
    with Provider() as provider:
        provider.configure(tmp_path, f"{site}/team", "auth.microsoft")
        url = serve(*RELKG, "serve", "--no-browser", "--public-url", f"{site}/team", "--port", cwd=tmp_path)
        assert (status(f"{url}/team/api/v1/edges"), status(f"{url}/team/api/v1/health")) == (401, 200)
        with nginx(tmp_path, port, url):
            page = visit(site, provider=provider.url)
            page.goto("/team")
            provider.email = "eve@elsewhere.example"
            button(page, "Sign in with Microsoft").click()
            expect(page.get_by_role("alert")).to_contain_text("not in RELKG_ALLOWED_USERS")
            button(page, "Sign out").click()
            provider.email = "ana@team.example"
            button(page, "Sign in with Microsoft").click()
            expect(page.get_by_text("ana@team.example")).to_be_visible()  # The provider has sent the browser back.
            go(page, "Review")
            expect(sentence(page)).to_be_visible()
            press(page, "a")
            assert only(store).decided_by == "ana@team.example"

            tab, cookies = another_tab(page, "/team/history"), page.context.cookies()
            button(page, "Sign out").click()
            expect(button(page, "Sign in with Microsoft")).to_be_visible()
            page.context.add_cookies(cookies)
            page.reload()
            tab.get_by_test_id("stTopNavLink").first.click()
            for each in (page, tab):
                expect(button(each, "Sign in with Microsoft")).to_be_visible()

        with nginx(tmp_path, port, url, without="proxy_set_header Host $http_host;"):  # As nginx does by default.
            page.goto("/team/")
            button(page, "Sign in with Microsoft").click()
            expect(button(page, "Sign out")).to_be_visible()


def test_streamlits_base_path_holds_the_printed_address_and_the_routes(serve, tmp_path):
    os.environ["STREAMLIT_SERVER_BASE_URL_PATH"] = "kg"
    with (tmp_path / "said").open("w") as said:
        url = serve(stderr=said)
    with urllib.request.urlopen(f"{url}/kg/api/v1/openapi.json") as reply:
        assert json.load(reply)["servers"] == [{"url": "/kg/api/v1"}]
    printed = re.search(r"relkg is at (\S+),", (tmp_path / "said").read_text())[1]
    assert (printed, status(printed)) == (f"{url}/kg/", 200)
