import time
from unittest import mock

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect

from relkg import access
from relkg.errors import RelkgError
from tests.support import run

PROVIDER = {"client_id": "a", "client_secret": "b", "server_metadata_url": "http://127.0.0.1/metadata"}
AUTH = {"redirect_uri": "https://relkg.example/oauth2callback", "cookie_secret": "c"}


def later(hours):
    return mock.patch("time.time", return_value=time.time() + hours * 3600)


def test_both_kinds_of_sign_in_last_twelve_hours_or_until_ended_or_a_restart(monkeypatch):
    monkeypatch.setenv("RELKG_ALLOWED_USERS", "anyone")
    sign_ins = access.SignIns()
    ticket, claims = sign_ins.begin("Ana"), {"sub": "1", "name": "Ana", "iat": int(time.time()), "nonce": "n"}
    for find in (lambda: sign_ins.of_ticket(ticket), lambda: sign_ins.of_claims(claims)):
        with later(11.9):
            assert find().is_valid and find().name == "Ana"
        with later(12.1):
            assert not find().is_valid
        find().end()
        assert not find().is_valid
    assert sign_ins.of_claims(claims | {"nonce": "another browser"}).is_valid
    with later(1):
        restarted = access.SignIns()
        assert restarted.of_ticket(ticket) is None and not restarted.of_claims(claims).is_valid


def test_the_list_of_users(monkeypatch):
    monkeypatch.setenv("RELKG_ALLOWED_USERS", "ana@one.example, @two.example")
    emails = ("Ana@one.example", "ben@two.example", "ben@one.example", "ben@not-two.example", "")
    assert list(map(access.is_allowed, emails)) == [True, True, False, False, False]
    for unverified in (False, "false"):
        assert access.SignIns().of_claims({"email": emails[0], "email_verified": unverified}) is None


class Secrets(dict):
    def load_if_toml_exists(self):
        return bool(self)


@pytest.mark.parametrize(
    ("auth", "allowed", "public_url", "remedy"),
    [
        (AUTH | PROVIDER, "", "", "set RELKG_ALLOWED_USERS"),
        (AUTH, "anyone", "", "lacks client_id"),
        (AUTH | {"okta": {"client_id": "a"}}, "anyone", "", "[auth.okta] in .streamlit/secrets.toml lacks client_s"),
        (AUTH | {"my_idp": PROVIDER}, "anyone", "", "rename [auth.my_idp]"),
        (AUTH | PROVIDER, "anyone", "https://Relkg.example:443/kg/", "https://relkg.example/kg/oauth2callback"),
        (None, "", "https://relkg.example", "needs a sign-in"),
        (None, "", "relkg.example", "write it like"),
    ],
)
def test_an_unsafe_or_broken_set_up_does_not_start(monkeypatch, auth, allowed, public_url, remedy):
    monkeypatch.setattr("streamlit.secrets", Secrets({"auth": auth} if auth else {}))
    monkeypatch.setattr("relkg.ui.shell.open_store", mock.Mock(side_effect=RelkgError("It started.")))
    monkeypatch.setenv("RELKG_ALLOWED_USERS", allowed)
    monkeypatch.setenv("RELKG_PUBLIC_URL", public_url)
    ended = run()
    assert ended.code == 1 and remedy in ended.err and len(ended.err.splitlines()) == 1


def test_only_the_apps_own_pages_open_a_websocket(capsys):
    async def app(*connection):
        await WebSocket(*connection).accept()

    public_url = access.PublicUrl.parse("https://relkg.example/team")
    client = TestClient(access.Guard(app, signs_in=True, rest_prefix="/api", public_url=public_url))
    for origin in ("http://testserver", "https://relkg.example"):
        with client.websocket_connect("/", headers={"Origin": origin}):
            pass
    for origin in ("https://other.example", "https://relkg.example:8443"):
        with pytest.raises(WebSocketDisconnect), client.websocket_connect("/", headers={"Origin": origin}):
            pass
    assert capsys.readouterr().err.count("--public-url") == 1
