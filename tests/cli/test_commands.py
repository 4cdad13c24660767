import json
import subprocess
from pathlib import Path

import pytest
from sqlalchemy import delete

from relkg.store import tables
from tests.support import RELKG, derived_rows, load, only, record, run, write_lines


@pytest.fixture
def filled(store):
    load(store, record("a"), record("b"), record("a", "数据保护"), record("a", "It"))
    return store


def test_json_output_is_records_and_nothing_else(filled):
    (edge,) = run("relations", "--maturity", "validated", "--json").records
    assert (edge["subject"], edge["answer"], edge["independent_sources"]) == ("Zeta", "CONFIRMED", 2)
    assert {"document", "page", "heading", "start", "end", "predicate_raw"} <= edge["evidence"][0].keys()
    assert [each["subject"] for each in run("queue", "candidates", "--json").records] == ["数据保护"]
    assert run("queue", "conflicting", "--json")[:2] == (0, "")
    assert [(each["name"], each["assertions"]) for each in run("documents", "--json").records] == [("a", 2), ("b", 1)]
    (stats,) = run("stats", "--json").records
    assert (stats["edges"], stats["set_aside_share"], stats["typed_share"]) == (1, 0.25, 1)


@pytest.mark.parametrize(
    "call", ["decide r_none accept", "undo", "remove none", "import none", "extract none", "export -o none/x.csv"]
)
def test_a_failure_exits_with_1_and_one_sentence(location, call):
    result = run(*call.split())
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert "fault" not in result.err


@pytest.mark.parametrize(
    "call", ["fly", "ingest", "queue none", "decide r_1 retype", "decide r_1 accept USES", "stats --engine none"]
)
def test_a_wrong_call_exits_with_2(call):
    assert run(*call.split())[:2] == (2, "")


def test_decide_undo_and_remove(store):
    load(store, record("a"))
    assert run("decide", only(store).id, "retype", "USES", "--by", "Ben").code == 0
    assert (only(store).relation_type, only(store).decided_by) == ("USES", "Ben")
    assert (run("undo").code, only(store).relation_type) == (0, "REQUIRES")
    assert (run("remove", "a").code, run("relations").out) == (0, "")


def test_consolidate_and_its_options(filled):
    whole = derived_rows(filled)
    with filled.write() as tx:
        for table in (tables.edges, tables.relations):
            tx.db.execute(delete(table))
    assert run("consolidate", "--dry-run", "--json").records[0]["VALIDATED"] == 1
    assert derived_rows(filled)["relations"] == {}
    run("consolidate", "--no-edges")
    assert derived_rows(filled) == whole | {"edges": {}}
    run("consolidate")
    assert derived_rows(filled) == whole


def test_extract_keeps_to_a_catalogue_and_stores_nothing(tmp_path):
    text = "Kafka requires ZooKeeper. Grafana uses Prometheus."
    lines = [{"id": 1, "text": text}, {"id": "no text"}, {"id": "b", "text": text, "concepts": ["Kafka", "ZooKeeper"]}]
    result = run("extract", write_lines(tmp_path / "texts.jsonl", lines), "--db", tmp_path / "graph.db")
    found = {line["id"]: [each["subject"] for each in line["relations"]] for line in result.records}
    assert (result.code, found) == (1, {1: ["Kafka", "Grafana"], "b": ["Kafka"]})
    assert "Line 2 has no 'text'" in result.err
    assert not Path(tmp_path / "graph.db").exists()


def test_the_real_command_works_in_a_pipe(location):
    line = json.dumps(record("a", "数据保护")).encode()
    assert subprocess.run([*RELKG, "import", "-"], input=line, capture_output=True).returncode == 0
    listed = subprocess.run([*RELKG, "relations", "--json"], capture_output=True)
    assert (json.loads(listed.stdout)["subject"], listed.stderr) == ("数据保护", b"")


def test_commands_without_an_engine_load_neither_spacy_nor_streamlit(filled, tmp_path):
    more = write_lines(tmp_path / "more.jsonl", [record("c")])
    calls = ["--help", f"import {more}", "stats", "documents", "relations", "queue candidates", "export", "history"]
    calls += ["consolidate", "settings", "merge Zeta 数据保护", "undo", f"backup {tmp_path / 'copy.db'}", "remove c"]
    code = (
        f"import sys; from tests.support import run; assert not any(run(*call.split()).code for call in {calls});"
        "sys.exit(' '.join({'spacy', 'streamlit', 'openai', 'pandas'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([RELKG[0], "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
