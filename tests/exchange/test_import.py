import json
import re

import pytest

from tests.support import decide, derived_rows, graph, load, only, record, run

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


def test_an_export_is_imported_as_it_was_corrected(store, tmp_path):
    load(store, *(record(source, name) for source in "ab" for name in ("Orion", "Lyra", "Hydra")))
    decide(store, "Orion REQUIRES Alpha", "retype", "USES")
    decide(store, "Lyra REQUIRES Alpha", "reject")
    decide(store, "Hydra REQUIRES Alpha", "accept", scope="in winter")
    assert run("export", "--all", "-o", tmp_path / "all.jsonl").code == 0
    assert "Kept 0 assertions, set 0 aside, and had 4 already" in run("import", tmp_path / "all.jsonl").err
    result = run("import", tmp_path / "all.jsonl", "--db", tmp_path / "other.db")
    assert (result.code, "1 × Left out: a reviewer has decided that it does not hold" in result.err) == (0, True)
    found = run("relations", "--json", "--db", tmp_path / "other.db").records
    assert {(each["subject"], each["relation_type"], each["scope"], each["decided_by"]) for each in found} == {
        ("Orion", "USES", None, None),
        ("Hydra", "REQUIRES", "in winter", None),
    }


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_exported_table_is_one_source(store, tmp_path, suffix):
    load(store, *(record(source, name, context_hint="at sea") for source in "ab" for name in ("=Orion", "Lyra")))
    decide(store, "Lyra REQUIRES Alpha", "end")
    run("export", "--all", "-o", tmp_path / f"all.{suffix}")
    assert run("import", tmp_path / f"all.{suffix}", "--db", tmp_path / "other.db").code == 0
    (found,) = run("relations", "--json", "--db", tmp_path / "other.db").records
    assert (found["subject"], found["scope"], found["maturity"]) == ("=Orion", "at sea", "CANDIDATE")


def test_a_table_of_triples_as_a_spreadsheet_saves_it(store, tmp_path):
    rows = [
        "Our systems;;;",
        "Subject;Predicate;Object;Confidence",
        "Café;is part of;Orion;0,9",
        "Lyra;APPLIES_TO;Orion;85%",
        ";;;",
        "Lyra;likes;Vega;",
        "It;uses;Vega;",
        "Lyra;uses;;",
    ]
    (tmp_path / "Facts.CSV").write_bytes("\r\n".join(rows).encode("cp1252"))
    result = run("import", tmp_path / "Facts.CSV")
    assert {name: (each.confidence_p50, each.flags) for name, each in graph(store).items()} == {
        "Café PART_OF Orion": (0.9, ["UNVERIFIED"]),
        "Lyra APPLIES_TO Orion": (0.85, ["UNVERIFIED"]),
    }
    told = ("'likes' is not a type", "'It' is a pronoun", "Row 8 has no 'object'")
    assert (result.code, [words for words in told if words not in result.err]) == (1, [])


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [("a.csv", b"subject,verb,object\nA,uses,B", "no column 'relation_type'"), ("a.docx", b"PK\3\4\n\n..", "not JSON")],
)
def test_a_wrong_file_gets_one_sentence(location, tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    result = run("import", tmp_path / name)
    assert (result.code, result.err.count("\n"), words in result.err) == (1, 1, True)
