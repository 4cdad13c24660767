"""What stands around the app: an OIDC provider and nginx, both on loopback."""

import json
import os
import re
import shutil
import socket
import subprocess
import threading
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey

from relkg.settings import BUNDLE
from tests.support import wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=5):
        return True


def status(url, **headers):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as reply:
            return reply.status
    except urllib.error.HTTPError as error:
        return error.code


class Provider(ThreadingHTTPServer):
    """Signs in whoever comes as `email`, without asking."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _ProviderRequest)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = ECKey.generate_key("P-256", {"kid": "only"})
        self.email = self.nonce = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def configure(self, folder, app_url, table="auth"):
        """Writes the secrets that an app started in this folder reads."""
        (folder / ".streamlit").mkdir()
        (folder / ".streamlit" / "secrets.toml").write_text(
            f'[auth]\nredirect_uri = "{app_url}/oauth2callback"\ncookie_secret = "{"s" * 40}"\n'
            + ("" if table == "auth" else f"[{table}]\n")
            + f'client_id = "relkg"\nclient_secret = "secret"\nserver_metadata_url = "{self.url}/metadata"\n'
        )


class _ProviderRequest(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, asked = self.server, urlsplit(self.path)
        if asked.path == "/authorize":
            query = dict(parse_qsl(asked.query))
            provider.nonce = query["nonce"]
            self._reply({}, 302, Location=f"{query['redirect_uri']}?{urlencode({'code': 1, 'state': query['state']})}")
        elif asked.path == "/keys":
            self._reply({"keys": [provider.key.as_dict(private=False)]})
        else:
            paths = {"issuer": "", "authorization_endpoint": "/authorize", "token_endpoint": "/t", "jwks_uri": "/keys"}
            addresses = {name: provider.url + path for name, path in paths.items()}
            self._reply(addresses | {"id_token_signing_alg_values_supported": ["ES256"]})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        provider, now = self.server, int(time.time())
        claims = {"iss": provider.url, "aud": "relkg", "iat": now, "exp": now + 600, "nonce": provider.nonce}
        claims |= {"sub": provider.email, "email": provider.email, "groups": os.urandom(1000).hex()}
        token = jwt.encode({"alg": "ES256", "kid": "only"}, claims, provider.key)
        self._reply({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def _reply(self, content, code=200, **headers):
        self.send_response(code)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@contextmanager
def nginx(folder, port, app_url, without=None):
    """Runs the manual's configuration, with its port, certificate and upstream filled in, and perhaps a line less."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip("nginx is not installed.")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=relkg.localhost -keyout relkg.key -out relkg.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    site = re.search(r"```nginx\n(.*?)```", (BUNDLE / "docs" / "teams.md").read_text(), re.DOTALL)[1]
    site = site.replace("443", f"127.0.0.1:{port}").replace("/etc/ssl", str(folder))
    site = site.replace("http://127.0.0.1:8501", app_url).replace(without or "\0", "")
    scratch = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch}\n{site} }}")
    process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_for(lambda: process.poll() is not None or is_listening(port))
        assert process.poll() is None, "nginx did not start"
        yield
    finally:
        process.kill()
        process.wait()
