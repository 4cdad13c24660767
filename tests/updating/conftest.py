"""Reading documents in this process, with a scripted model as the engine."""

import os

import pytest

from relkg.engines.llm import server as shared
from relkg.reading import read_document
from relkg.workspace.documents import costs, extraction, planning
from relkg.workspace.documents.worker_process import WorkerProcess
from tests.llm.scripted import ScriptedServer
from tests.support import work


@pytest.fixture(autouse=True)
def server(store, monkeypatch):
    monkeypatch.setattr(shared, "_servers", {})
    monkeypatch.setattr(WorkerProcess, "ensure", lambda _: work(store))
    for module in (costs, extraction, planning):
        monkeypatch.setattr(module, "read_in_isolation", read_document)
    with ScriptedServer() as started:
        os.environ.update(RELKG_ENGINE="llm", RELKG_MODEL="scripted", OPENAI_BASE_URL=started.url)
        yield started
