import json
import re

import pytest

from tests.support import derived_rows, graph, load, only, record, run

LINE = json.dumps(record("a", "Café"), ensure_ascii=False)


def test_malformed_lines_are_named_and_the_others_kept(store, tmp_path):
    wrong = [record("a", type_confidence="high"), record("a", type_confidence=float("nan")), record(" "), [], {}]
    lines = [LINE.encode(), b"", b"{cut", LINE.encode("cp1252"), *(json.dumps(each).encode() for each in wrong)]
    (tmp_path / "in.jsonl").write_bytes(b"\n".join([*lines, json.dumps(record("a")).encode()]))
    result = run("import", tmp_path / "in.jsonl")
    assert (result.code, re.findall(r"Line (\d+)", result.err)) == (1, list("3456789"))
    assert set(graph(store)) == {"Café REQUIRES Alpha", "Zeta REQUIRES Alpha"}


@pytest.mark.parametrize(
    "data", [f"{LINE}\r\n".encode("utf-16"), f"{LINE}\r\n".encode("utf-8-sig") * 2, f"\n {LINE} \r".encode()]
)
def test_files_as_other_programs_save_them(store, tmp_path, data):
    (tmp_path / "in.jsonl").write_bytes(data)
    assert (run("import", tmp_path / "in.jsonl").code, only(store).subject) == (0, "Café")


def test_a_json_array_gets_one_sentence(location, tmp_path):
    (tmp_path / "in.json").write_text(json.dumps([record("a"), record("b")], indent=2))
    result = run("import", tmp_path / "in.json")
    assert (result.code, result.err.count("\n"), "JSON array" in result.err) == (1, 1, True)


def test_importing_twice_changes_nothing(store):
    records = record("a"), record("a", "It")
    first, before = load(store, *records), derived_rows(store)
    second = load(store, *records)
    assert (first.kept, first.set_aside, second.kept, second.known) == (1, 1, 0, 2)
    assert derived_rows(store) == before
    assert only(store).evidence[0].predicate_raw == "requires"
