"""What `--since` tells a program that follows the edges."""

import sqlite3
from contextlib import closing

import pytest

from relkg.workspace.documents import library
from relkg.workspace.graph import consolidate
from relkg.workspace.review import curation, decisions
from tests.support import ANA, Follower, decide, ingest, load, only, record, run

EDGE = "Zeta REQUIRES Alpha"


@pytest.fixture
def follower(store):
    """It has the one edge, which two documents state."""
    load(store, record("a"), record("b"))
    following = Follower(store)
    assert following.catch_up() == {EDGE: "added"}
    return following


@pytest.mark.databases("sqlite", "postgres")
@pytest.mark.parametrize(
    "step",
    [
        lambda store: decide(store, EDGE, "accept", scope="in winter"),
        lambda store: decide(store, EDGE, "accept", exceptions=("unless it rains",)),
        lambda store: load(store, record("c", since="v2")),
        lambda store: curation.classify(store, only(store).subject_key, "Product", ANA),
    ],
    ids=["scope", "exception", "date", "concept type"],
)
def test_whatever_an_edge_says_can_change(store, follower, step):
    step(store)
    assert follower.catch_up() == {EDGE: "changed"}


def test_a_rebuild_changes_nothing(store, follower):
    with store.write() as tx:
        consolidate.rebuild(tx)
    assert follower.catch_up() == {}


def test_a_corrected_date_only_refreshes_the_citations(store, follower):
    library.set_date(store, "a", "2020-02-02")
    assert follower.catch_up() == {EDGE: "refreshed"}


def test_an_edge_that_went_and_came_back_is_not_new(store, follower):
    decide(store, EDGE, "reject")
    decisions.undo(store, ANA)
    assert follower.catch_up() == {EDGE: "changed"}


def test_a_quote_that_ends_an_edge_from_elsewhere_is_followed(store):
    load(store, record("old", "Ana", "WORKS_AT", "Acme"))
    decide(store, "Ana WORKS_AT Acme", "accept")
    load(store, record("new", "Ana", "WORKS_AT", "Initech"))
    for name, date in (("old", "2020-01-01"), ("new", "2021-01-01")):
        library.set_date(store, name, date)
    follower = Follower(store)
    follower.catch_up()
    library.set_date(store, "new", "2022-01-01")
    assert follower.catch_up() == {"Ana WORKS_AT Acme": "refreshed"}


@pytest.mark.databases("sqlite", "postgres")
def test_a_removal_names_its_triple_until_its_documents_are_erased(store, follower):
    decide(store, EDGE, "retype", "USES")
    assert follower.catch_up() == {EDGE: "removed", "Zeta USES Alpha": "added"}
    for name in "ab":
        assert "Zeta,REQUIRES,Alpha" in run("export", "--since", "1999-01-01", "--format", "csv").out
        library.remove(store, name)
    assert [set(each) for each in run("export", "--since", "1999-01-01").records] == [
        {"change", "changed_at", "id"}
    ] * 2


def test_an_edge_leaves_and_enters_a_filtered_copy(store):
    load(store, record("a"), record("b"))
    strict = Follower(store, min_sources=3)
    assert strict.catch_up() == {}
    load(store, record("c"), *(record(source, "Orion") for source in "ab"))
    assert strict.catch_up() == {EDGE: "changed"}
    library.remove(store, "c")
    assert strict.catch_up() == {EDGE: "removed"}


def test_an_export_says_from_when_to_follow_it(store):
    load(store, record("a"), record("b"))
    since = run("export").err.split()[-1].rstrip(".")
    assert run("export", "--since", since).records == []
    decide(store, EDGE, "reject")
    assert [each["change"] for each in run("export", "--since", since).records] == ["removed"]


def test_the_history_names_the_relation(store, follower):
    decide(store, EDGE, "accept")
    decisions.undo(store, ANA)
    assert [line["relation_id"] for line in run("history", "--json").records] == [only(store).id] * 2


def test_the_edges_table_has_the_qualifiers_and_the_decision(store, location):
    ingest(store, "policy.md", "# Storage\n\nZeta requires Alpha.")
    load(store, record("feed", "Orion", exception="unless it rains", since="v2"))
    decide(store, EDGE, "accept", scope="in winter", by=decisions.Author("Ana", "Checked."))
    decide(store, "Orion REQUIRES Alpha", "accept")
    with closing(sqlite3.connect(location)) as db:
        columns = "scope, exceptions, since, locators, flags, decided_by, note"
        assert db.execute(f"SELECT {columns} FROM edges ORDER BY subject").fetchall() == [
            (None, '["unless it rains"]', "v2", "[]", '["UNVERIFIED"]', "Ana", None),
            ("in winter", "[]", None, '["policy.md, Storage"]', "[]", "Ana", "Checked."),
        ]
