import os
import stat
import subprocess
from pathlib import Path

import pytest

from relkg.engines.llm import keys
from relkg.errors import RelkgError
from tests.llm.scripted import Raw, ScriptedServer, completion, error, faithful
from tests.llm.steps import TEXT, options, read
from tests.support import RELKG, run

KEY = "sk-made-up-0123456789abcdef"


def on_disk(location):
    return b"".join(path.read_bytes() for path in Path(location).parent.rglob("relkg.db*") if path.is_file())


def test_a_real_worker_uses_the_key_and_leaves_no_trace_of_it(server, location, tmp_path):
    server.script = lambda request: error(400, f"Bad: {KEY}") if "Lyra" in request.text else faithful(request)
    (tmp_path / "good.txt").write_text(TEXT)
    (tmp_path / "bad.txt").write_text("Lyra uses Draco.")
    environment = os.environ | {"OPENAI_API_KEY": KEY}
    result = subprocess.run([*RELKG, "ingest", tmp_path], env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 1 and "Read 1 of 2 documents, with 2 assertions" in result.stderr
    assert "about 4 calls" in result.stderr and "Bad: [key]" in result.stderr
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {KEY}"}
    assert KEY not in result.stdout + result.stderr and KEY.encode() not in on_disk(location)


@pytest.mark.parametrize(
    "reply",
    [error(401, KEY), error(500, KEY), Raw(200, KEY), f"Wrong key {KEY}", completion(None, refusal=KEY)],
)
def test_a_key_that_the_server_repeats_is_not_kept(store, server, location, reply):
    keys.save(server.url, KEY)
    server.script = lambda request: reply
    assert KEY not in read(store).error
    assert KEY not in run("settings").out + run("documents", "--json").out
    assert KEY.encode() not in on_disk(location)


def test_a_saved_key_is_private_and_can_be_forgotten(server):
    keys.save(f"{server.url}/", KEY)
    (file,) = Path(os.environ["XDG_CONFIG_HOME"], "relkg").iterdir()
    assert (stat.S_IMODE(file.stat().st_mode), keys.key_for(server.url)) == (0o600, KEY)
    keys.save(server.url, "")
    assert KEY not in file.read_text()


def test_a_key_goes_to_no_other_address(store, server):
    os.environ["OPENAI_API_KEY"] = KEY
    keys.save(server.url, KEY)
    with ScriptedServer() as other:
        read(store, base_url=other.url)
        server.script = lambda request: Raw(307, "", {"Location": f"{other.url}/chat/completions"})
        read(store, "Lyra uses Draco.", "b.md")
        assert other.requests and not any(KEY in str(request) for request in other.requests)
    assert KEY in server.requests[0].headers["authorization"]


def test_an_address_may_hold_no_secret(store, server):
    for url in (server.url.replace("//", f"//me:{KEY}@"), f"{server.url}?key={KEY}"):
        with pytest.raises(RelkgError, match="give the key separately") as raised:
            options(store, base_url=url)
        assert KEY not in str(raised.value)
