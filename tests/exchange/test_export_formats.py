"""Each format, read back by the reader that its users have."""

import codecs
import json
import sqlite3
from contextlib import closing

import networkx
import openpyxl
import pytest
import rdflib
from rdflib.namespace import PROV, RDF, RDFS

from relkg.exchange import xlsx
from relkg.exchange.formats import FORMATS
from relkg.workspace.review.decisions import Author
from tests.support import decide, graph, ingest, load, record, run

NAMES = [
    "<img src=x>", "$x$", 'say "no", twice', "it's `so`", "form\ffeed", "two\nlines", "wide\u2028gap", "数据保护",
    "=1+1", "#NAME?", "]]> & co", "back\\u0022slash\\", "escape\x1bcode", "😀 face",
]  # fmt: skip
IN_XML = [name.replace("\f", "␌").replace("\x1b", "␛") for name in NAMES]
TERM = rdflib.Namespace("urn:relkg:term:")
ID = rdflib.Namespace("urn:relkg:id:")
REQUIRES = rdflib.URIRef("urn:relkg:relation:REQUIRES")


@pytest.fixture
def export(tmp_path):
    def to_file(name, *options):
        path = tmp_path / f"out{FORMATS[name].suffixes[0]}"
        result = run("export", "-o", path, *options)
        assert (result.code, FORMATS[name].label in result.err) == (0, True), result.err
        return path

    return to_file


@pytest.fixture
def odd_names(store):
    load(store, *(record(source, name) for source in "ab" for name in NAMES))


@pytest.fixture
def reviewed(store):
    """By subject: one accepted with a scope, one rejected, one denied and one that waits."""
    load(store, record("a", "Kept"), record("a", "Wrong"), record("a", "Waiting"))
    load(store, *(record(source, "Denied", is_negated=True) for source in "ab"))
    decide(store, "Kept REQUIRES Alpha", "accept", scope="in winter")
    decide(store, "Wrong REQUIRES Alpha", "reject")
    return {each.subject: each for each in graph(store).values()}


def sheets(path):
    book = openpyxl.load_workbook(path)
    assert all(cell.data_type not in "fe" for sheet in book for row in sheet for cell in row)
    found = {sheet.title: list(sheet.values) for sheet in book}
    return {title: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for title, rows in found.items()}


def tables(path):
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        names = [row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: [dict(row) for row in db.execute(f"SELECT * FROM {name}")] for name in names}


TABULAR = pytest.mark.parametrize(("name", "read"), [("xlsx", sheets), ("sqlite", tables)])


@pytest.mark.parametrize(
    ("name", "names_in", "expected"),
    [
        ("xlsx", lambda path: [row["name"] for row in sheets(path)["concepts"]], IN_XML),
        ("sqlite", lambda path: [row["name"] for row in tables(path)["concepts"]], NAMES),
        ("graphml", lambda path: [name for _, name in networkx.read_graphml(path).nodes("name")], IN_XML),
        ("lightrag", lambda path: [each["entity_name"] for each in json.loads(path.read_bytes())["entities"]], IN_XML),
    ],
)
def test_names_stay_text(odd_names, export, name, names_in, expected):
    assert sorted(names_in(export(name))) == sorted([*expected, "Alpha"])


def test_names_stay_text_in_turtle(odd_names, export):
    rdf = rdflib.Graph().parse(export("turtle"))
    assert sorted(str(rdf.value(each, RDFS.label)) for each in rdf.subjects(REQUIRES)) == sorted(NAMES)


def test_an_empty_graph_parses(store, export):
    empty = {"edges": [], "evidence": [], "concepts": [], "documents": []}
    assert sheets(export("xlsx")) == tables(export("sqlite")) == empty
    assert len(networkx.read_graphml(export("graphml"))) == len(rdflib.Graph().parse(export("turtle"))) == 0
    assert json.loads(export("lightrag").read_bytes()) == {"chunks": [], "entities": [], "relationships": []}


@pytest.mark.parametrize("name", [name for name, each in FORMATS.items() if not each.binary])
def test_text_formats_carry_the_id_scope_reviewer_and_quote(reviewed, export, name):
    text, kept = export(name).read_text("utf-8"), reviewed["Kept"]
    assert all(part in text for part in (kept.id, "in winter", "Ana", kept.evidence[0].evidence))
    assert not any(reviewed[other].id in text for other in ("Wrong", "Denied", "Waiting"))


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_carries_the_qualifiers_the_note_and_the_checksum(store, export, name):
    stored = ingest(store, "policy.md", "# Cold storage\n\nZeta requires Alpha.")
    qualifiers = {"context_hint": "on Windows", "exception": "unless it rains", "since": "v1.21", "until": "v9.5"}
    load(store, record("feed", "Orion", **qualifiers))
    for each in graph(store):
        decide(store, each, "accept", by=Author("Ana", "Checked with legal"))
    read = {"xlsx": sheets, "sqlite": tables}.get(name, lambda path: path.read_text("utf-8"))
    text = str(read(export(name)))
    wanted = (*qualifiers.values(), "UNVERIFIED", "Cold storage", "Checked with legal", stored.sha256)
    assert [part for part in wanted if part not in text] == []


def test_csv_opens_in_excel(reviewed, export):
    assert export("csv").read_bytes().startswith(codecs.BOM_UTF8 + b"id,subject,")


@TABULAR
def test_tables_join_by_id(reviewed, export, name, read):
    found, kept = read(export(name)), reviewed["Kept"]
    (edge,), (quote,) = found["edges"], found["evidence"]
    assert (edge["id"], edge["scope"], edge["decided_by"], edge["confidence_p50"]) == (kept.id, "in winter", "Ana", 0.9)
    assert (quote["edge_id"], quote["stance"], quote["quote"]) == (kept.id, "supports", kept.evidence[0].evidence)
    assert {row["id"] for row in found["concepts"]} == {edge["subject_id"], edge["object_id"]}


@TABULAR
def test_a_removed_edge_is_only_among_the_changes(store, reviewed, export, name, read):
    decide(store, "Waiting REQUIRES Alpha", "accept")
    decide(store, "Kept REQUIRES Alpha", "end")
    found = read(export(name, "--since", "2020-01-01"))
    assert [(row["change"], row["subject"]) for row in found["changes"]] == [("added", "Waiting"), ("removed", "Kept")]
    assert [row["subject"] for row in found["edges"]] == ["Waiting"]


def test_a_workbook_keeps_within_excels_limits(store, export, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 101)
    load(store, *(record(f"{n}", evidence=f"Zeta requires Alpha {n} {'😀' * 80}.") for n in range(250)))
    found = sheets(export("xlsx", "--all"))
    assert [len(found[title]) for title in ("evidence", "evidence 2", "evidence 3")] == [100, 100, 50]
    cell = found["edges"][0]["evidence"]
    assert cell.endswith(xlsx.CUT)
    assert len(cell.encode("utf-16-le")) <= 2 * 32_767


def test_graphml_keeps_parallel_edges_and_numbers(store, export):
    load(store, *(record(source, relation_type=kind) for source in "ab" for kind in ("REQUIRES", "USES")))
    edges = networkx.read_graphml(export("graphml", "--all")).edges(keys=True, data=True)
    assert {(key, data["independent_sources"]) for *_, key, data in edges} == {(r.id, 2) for r in graph(store).values()}


def test_only_a_validated_relation_has_a_plain_type(reviewed, export):
    expected = {"REQUIRES", "REJECTED_REQUIRES", "NEGATED_REQUIRES", "CANDIDATE_REQUIRES"}
    edges = networkx.read_graphml(export("graphml", "--all")).edges(data="relation_type")
    assert {kind for *_, kind in edges} == expected
    script = export("cypher", "--all").read_text("utf-8")
    assert all(script.count(f"[r:`{kind}`") == 1 for kind in expected)
    relationships = json.loads(export("lightrag", "--all").read_bytes())["relationships"]
    assert {each["keywords"] for each in relationships} == expected
    assert [each["src_id"] for each in relationships if not each["description"].startswith("Not an")] == ["Kept"]


def test_turtle_asserts_only_what_is_validated(reviewed, export):
    rdf, kept = rdflib.Graph().parse(export("turtle", "--all")), reviewed["Kept"]
    assert list(rdf.subject_objects(REQUIRES)) == [(ID[kept.subject_id], ID[kept.object_id])]
    maturities = {each: str(rdf.value(each, TERM.maturity)) for each in rdf.subjects(RDF.type, RDF.Statement)}
    assert maturities == {ID[each.id]: each.maturity for each in reviewed.values()}
    assert str(rdf.value(ID[kept.id], PROV.wasDerivedFrom / PROV.wasQuotedFrom / RDFS.label)) == "a"
    assert rdf.value(ID[kept.id], TERM.confidence_p50).toPython() == 0.9
    assert rdf.value(ID[reviewed["Denied"].id], PROV.wasDerivedFrom) is None


def test_cypher_has_a_statement_a_line_whatever_the_names(odd_names, export):
    _constraint, merge, end = export("cypher").read_bytes().decode().split("\n")
    assert (merge[-1], end, "CREATE" in merge) == (";", "", False)
    assert all(text in merge for text in (r'"say \"no\", twice"', r'"two\nlines"', r'u0022slash\\"'))


def test_lightrag_gets_one_relationship_a_pair_and_names_that_it_accepts(store, export):
    load(store, record("a"), record("a", "Alpha", "USES", "Zeta"), record("a", "Zeta", "USES", "<p>Zeta"))
    found = json.loads(export("lightrag", "--all").read_bytes())
    assert sorted(len(each["edges"]) for each in found["relationships"]) == [1, 2]
    assert len({each["entity_name"].replace("<p>", "") for each in found["entities"]}) == 3
    chunks = {each["source_id"] for each in found["chunks"]}
    assert {each["source_id"] for each in found["entities"] + found["relationships"]} == chunks
