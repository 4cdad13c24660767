import pytest

from relkg.reading import read_document
from relkg.workspace.documents import extraction


@pytest.fixture(autouse=True)
def read_in_this_process(monkeypatch):
    """Starting a reader's process for each document would take most of the time."""
    monkeypatch.setattr(extraction, "read_in_isolation", read_document)
