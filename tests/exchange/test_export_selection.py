"""Which relations an export holds."""

import csv
import io
from datetime import UTC, datetime

import pytest

from relkg import Workspace
from relkg.store import changes
from relkg.workspace.documents import library
from tests.support import decide, graph, load, record, run


@pytest.fixture
def edges(store, monkeypatch):
    """Three edges from January, and a candidate."""
    monkeypatch.setattr(changes, "_now", lambda: datetime(2026, 1, 10, 12, tzinfo=UTC))
    load(store, *(record(source, "Orion", subject_type="Product", object_type="Product") for source in "abc"))
    load(store, *(record(source, "Lyra", "USES", "Vega") for source in "ad"), record("a", "Waiting", object="Beta"))
    load(store, *(record(source, "Hydra", object="Vega") for source in "ab"))
    monkeypatch.setattr(changes, "_now", lambda: datetime(2026, 2, 10, 12, tzinfo=UTC))
    return {each.subject: each.id for each in graph(store).values()}


@pytest.mark.parametrize(
    ("options", "subjects"),
    [
        ((), {"Orion", "Lyra", "Hydra"}),
        (("--all",), {"Orion", "Lyra", "Hydra", "Waiting"}),
        (("--type", "uses"), {"Lyra"}),
        (("--concept", "vega"), {"Lyra", "Hydra"}),
        (("--concept", "vega", "--type", "REQUIRES"), {"Hydra"}),
        (("--concept-type", "product"), {"Orion"}),
        (("--document", "c", "--document", "d"), {"Orion", "Lyra"}),
        (("--min-sources", 3), {"Orion"}),
        (("--since", "2026-01-10"), {"Orion", "Lyra", "Hydra"}),
        (("--since", "2026-01-10T13:00+01:00", "--type", "USES"), {"Lyra"}),
        (("--since", "2026-01-10T12:00:01Z"), set()),
    ],
)
def test_options_choose_the_relations(edges, options, subjects):
    result = run("export", *options)
    assert {each["subject"] for each in result.records} == subjects
    assert "1 relation still in review" in result.err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--type", "NEEDS"), "no type 'NEEDS'"),
        (("--concept", "Orian"), "did you mean Orion"),
        (("--concept-type", "Star"), "no concept type 'Star'"),
        (("--document", "z"), "no document 'z'"),
        (("--since", "last week"), "is not a date"),
        (("--since", "2026-01-01", "--all"), "not both"),
        (("--since", "2026-01-01", "--format", "graphml"), "cannot express a removal"),
    ],
)
def test_a_wrong_option_gets_one_sentence_and_spares_the_file(edges, tmp_path, options, words):
    path = tmp_path / "earlier.jsonl"
    path.write_text("earlier")
    result = run("export", "-o", path, *options)
    assert (result.code, words in result.err, result.err.count("\n"), path.read_text()) == (1, True, 1, "earlier")


def test_changes_follow_retractions_whatever_the_filters(store, edges):
    decide(store, "Orion REQUIRES Alpha", "reject")
    decide(store, "Waiting REQUIRES Beta", "accept")
    found = run("export", "--since", "2026-02-01", "--concept", "Beta").records
    assert [(each["change"], each["id"], each["maturity"]) for each in found] == [
        ("removed", edges["Orion"], "REJECTED"),
        ("added", edges["Waiting"], "VALIDATED"),
    ]
    script = run("export", "--since", "2026-02-01", "--format", "cypher").out
    assert f'WHERE r.id IN ["{edges["Orion"]}"] DELETE r' in script


def test_an_edge_of_removed_documents_leaves_only_its_id(store, edges):
    library.remove(store, "d")
    library.remove(store, "a")
    gone = {"change": "removed", "changed_at": "2026-02-10T12:00:00Z", "id": edges["Lyra"]}
    # It came and went within the period, and a reader may have copied it in between.
    assert gone in run("export", "--since", "2026-01-01").records
    rows = csv.DictReader(io.StringIO(run("export", "--since", "2026-01-01", "--format", "csv").out[1:]))
    assert gone in [{name: value for name, value in row.items() if value} for row in rows]


def test_the_workspace_takes_the_same_filters(edges, tmp_path):
    with Workspace() as workspace:
        assert workspace.export(tmp_path / "all", "csv") == 3
        assert workspace.export(tmp_path / "some.csv", types=["REQUIRES"], documents=["a"], all=True) == 3
        assert workspace.export(tmp_path / "some.csv", min_sources=3) == 1
    assert (tmp_path / "some.csv").read_text("utf-8-sig").startswith("id,subject,")
