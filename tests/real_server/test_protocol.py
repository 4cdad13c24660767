"""That relkg and a real OpenAI-compatible server understand each other. Nothing here judges accuracy.

    RELKG_TEST_BASE_URL=http://127.0.0.1:8080/v1 RELKG_TEST_MODEL=NAME pytest -s tests/real_server

Set RELKG_TEST_API_KEY too if the server wants a key. A run makes about five short calls.
"""

import json
import os
import subprocess

import pytest

from relkg.domain.config import EngineOptions
from relkg.domain.schema import load_schema
from relkg.engines.llm.client import Client
from relkg.engines.llm.engine import LlmEngine
from relkg.engines.llm.shapes import ExtractionReply, ReflexionReply, json_schema
from relkg.engines.protocol import Brief, Ledger
from relkg.reading import read_text
from tests.support import RELKG, run

TEXT = "Heating systems need boilers if the winter is cold.\n"


class Recorder(Ledger):
    """Keeps what was spent and answered, and recalls nothing, so that every question reaches the server."""

    def __init__(self):
        self.spent, self.answers = [], []

    def remember(self, key, content):
        self.answers.append(content)

    def spend(self, usage):
        self.spent.append(usage)


@pytest.fixture
def options(scratch_environment):
    url, model = os.environ["RELKG_TEST_BASE_URL"], os.environ["RELKG_TEST_MODEL"]
    os.environ.update(OPENAI_BASE_URL=url, RELKG_MODEL=model, OPENAI_API_KEY=os.environ.get("RELKG_TEST_API_KEY", ""))
    return EngineOptions(engine="llm", base_url=url, model=model)


def assert_fits(value, shape):
    """A server may accept a schema and not enforce it, which relkg's lenient reader would hide."""
    if shape["type"] == "object":
        assert set(value) == set(shape["required"])
        for name, part in shape["properties"].items():
            assert_fits(value[name], part)
    elif shape["type"] == "array":
        assert isinstance(value, list)
        for item in value:
            assert_fits(item, shape["items"])
    elif "enum" in shape:
        assert value in shape["enum"]


def assert_strict_and_counted(options, ledger, shape):
    dialect = Client(options, ledger).dialect
    print(dialect, ledger.spent, *ledger.answers, sep="\n")
    assert dialect.format == "schema", "the server refused the strict schema"
    assert_fits(json.loads(ledger.answers[0]), shape)
    assert ledger.spent
    assert all(usage.calls == 1 and usage.prompt_tokens > 0 and usage.completion_tokens > 0 for usage in ledger.spent)


def test_extraction_and_reflexion_answer_in_their_strict_schemas(options):
    document, schema = read_text(TEXT), load_schema()
    brief, (passage,) = Brief(document, schema), document.passages

    ledger = Recorder()
    LlmEngine(brief, options, ledger).extract(passage)
    assert_strict_and_counted(options, ledger, json_schema(ExtractionReply, schema))

    ledger = Recorder()
    LlmEngine(brief, options, ledger).reflect(passage, [])
    assert_strict_and_counted(options, ledger, json_schema(ReflexionReply, schema))


def test_a_short_document_ends_done(options, tmp_path):
    path = tmp_path / "heating.txt"
    path.write_text(TEXT, encoding="utf-8")

    ended = subprocess.run([*RELKG, "ingest", "--engine", "llm", path], capture_output=True, text=True)

    listed = run("documents", "--json").records
    print(ended.stderr, listed)
    assert listed, ended.stderr
    (document,) = listed
    assert document["status"] == "done", document["error"]
    assert ended.returncode == 0, ended.stderr
    assert document["calls"] >= 2
    assert sum(count for name, count in document.items() if name.endswith("tokens")) > 0
