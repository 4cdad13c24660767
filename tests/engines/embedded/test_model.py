import asyncio
import os
import socket
import subprocess
import sys

import pytest

from relkg.engines.embedded import model
from relkg.errors import RelkgError


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("RELKG_MODELS", str(tmp_path))
    monkeypatch.setattr(model, "find_spec", lambda name: None)
    return tmp_path


def unpack(folder):
    folder.mkdir(parents=True)
    (folder / "config.cfg").touch()


def test_importing_the_engine_does_not_import_spacy():
    code = "import sys, relkg.engines.embedded.engine; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_model_is_fetched_once(models, monkeypatch, capsys):
    async def download(scratch):
        unpack(scratch / "package" / "model")

    monkeypatch.setattr(model, "_download", download)
    model.ensure_model()
    model.ensure_model()
    assert capsys.readouterr().err.count("Fetching") == 1
    assert [path.name for path in models.glob("*/*")] == ["config.cfg"]


def test_another_process_may_finish_first(models, monkeypatch):
    async def download(scratch):
        unpack(scratch / "package" / "model")
        unpack(model._folder())

    monkeypatch.setattr(model, "_download", download)
    model.ensure_model()
    assert list(models.iterdir()) == [model._folder()]


def test_a_failed_fetch_leaves_nothing_and_names_the_remedy(models, monkeypatch):
    async def download(scratch):
        unpack(scratch / "package" / "model")
        raise ConnectionError("connection reset")

    monkeypatch.setattr(model, "_download", download)
    with pytest.raises(RelkgError, match=r"connection reset.*RELKG_MODELS"):
        model.ensure_model()
    assert not list(models.iterdir())


def test_a_silent_proxy_is_given_up_on(models, monkeypatch):
    monkeypatch.setattr(model, "SILENT_SECONDS", 0.5)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        with pytest.raises(RelkgError, match=r"nothing arrived.*RELKG_MODELS"):
            model.ensure_model()
    assert not list(models.iterdir())


def test_a_slow_download_is_waited_for(models, monkeypatch):
    async def download(scratch):
        for size in range(1, 30):
            (scratch / "part").write_bytes(b"x" * size)
            await asyncio.sleep(0.01)
        unpack(scratch / "package" / "model")

    monkeypatch.setattr(model, "SILENT_SECONDS", 0.1)
    monkeypatch.setattr(model, "_download", download)
    model.ensure_model()
    assert model._folder().is_dir()
