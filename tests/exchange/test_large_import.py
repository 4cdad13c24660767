"""The path of a large file, at a size that a test can afford."""

import random

import pytest

from relkg.domain.decisions import ConceptChange
from relkg.exchange.lines import AssertionRecord
from relkg.workspace import opening
from relkg.workspace.documents import imports
from relkg.workspace.graph import consolidate
from tests.support import act, decide, derived_rows, graph, ingest, load, rebuilt_rows, record

pytestmark = pytest.mark.databases("sqlite", "postgres")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(imports, "_SMALL", 50)
    monkeypatch.setattr(imports, "_AT_ONCE", 150)
    monkeypatch.setattr(consolidate, "_PAIRS_AT_ONCE", 80)


def many():
    rng, names = random.Random(1), ["Zeta", "Alpha", "Key Store", "KS", "It", *(f"Unit {n}" for n in range(30))]
    kinds = ["REQUIRES", "ENABLES", "PREVENTS", "PART_OF", "ASSOCIATED_WITH"]
    for number in range(400):
        one, other = rng.sample(names[: rng.choice([5, 35])], 2)
        yield record(f"source {number // 40}", one, rng.choice(kinds), other, is_negated=rng.random() < 0.1)
    yield record("source 0", "KS", evidence="The Key Store (KS) requires Alpha.")


def test_it_joins_what_was_there(store):
    ingest(store, "notes.md", "Zeta requires Alpha.")
    decide(store, "Zeta REQUIRES Alpha", "retype", "USES")
    act(store, ConceptChange(action="merge", keys=("unit1",), into="unit2"))
    unfounded = record("notes.md", "Unit 3")
    first = load(store, *many(), unfounded)
    assert derived_rows(store) == rebuilt_rows(store)
    assert len(graph(store)["Zeta USES Alpha"].evidence) > 1
    assert not any(quote.evidence == unfounded["evidence"] for r in graph(store).values() for quote in r.evidence)
    assert first.kept + first.set_aside + first.known == load(store, *many(), unfounded).known == 402


def test_what_an_interrupted_import_stored_is_weighed(store):
    def cut_short():
        yield from (AssertionRecord(**each) for each in list(many())[:200])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imports.import_records(store, cut_short())
    opening.finish_interrupted(store)
    assert graph(store)
    assert derived_rows(store) == rebuilt_rows(store)
