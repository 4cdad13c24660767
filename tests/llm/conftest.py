import os

import pytest

from relkg.engines.llm import server as shared
from relkg.reading import read_document
from relkg.workspace.documents import costs, extraction
from tests.llm.scripted import ScriptedServer


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds of each back-off, which are recorded and not waited for."""
    asked = []
    monkeypatch.setattr(shared.Pace, "back_off", lambda _, seconds: asked.append(seconds))
    return asked


@pytest.fixture(autouse=True)
def server(scratch_environment, monkeypatch):
    """Every test here has the LLM engine, pointed at a scripted server of its own."""
    monkeypatch.setattr(shared, "_servers", {})
    for module in (costs, extraction):  # Starting a reader's process for each document would take most of the time.
        monkeypatch.setattr(module, "read_in_isolation", read_document)
    with ScriptedServer() as started:
        os.environ.update(RELKG_ENGINE="llm", RELKG_MODEL="scripted", OPENAI_BASE_URL=started.url)
        yield started
