"""`relkg copy` and `relkg backup`."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import select

from relkg.domain.config import EngineOptions
from relkg.store import tables
from relkg.store.database import Database
from relkg.workspace.documents import library
from relkg.workspace.review import audit, history
from relkg.workspace.session import Store
from tests.jobs.rig import Model, corpus, queue, undisturbed
from tests.support import decide, derived_rows, document, graph, load, rebuilt_rows, record, run, wait_for, work


def rows(store):
    with store.database.read() as db:
        return {name: sorted(db.execute(select(table)), key=repr) for name, table in tables.metadata.tables.items()}


@pytest.fixture
def used(tmp_path):
    """A SQLite workspace with something in every table, and a document that is still to be read."""
    with Model(), undisturbed(tmp_path, corpus(2, 3)) as store:
        evidence = "The Data Protection Officer (DPO) requires 风险管理 \\ 100% 🙂."
        load(store, record("notes", "Data Protection Officer", object="风险管理", evidence=evidence))
        load(store, *(record(name, "Ana", "WORKS_AT", firm) for name, firm in (("old", "Acme"), ("new", "Bolt"))))
        library.set_date(store, "old", "2020-01-01")
        library.set_date(store, "new", "2024-01-01")
        decide(store, "Zeta0 REQUIRES Alpha0", "accept", scope="at sea")
        for action in ("accept", "reject"):
            decide(store, "Data Protection Officer REQUIRES 风险管理", action)
        load(store, record("gone"))
        library.remove(store, "gone")
        audit.start(store, 1, "Ana")
        library.add(store, "cut.pdf", bytes(range(256)), EngineOptions())
        work(store)
        assert run("settings", "currency=EUR", "--db", store.database.location).code == 0
        queue(store, {"late.md": "Orion uses Vega."})
        assert [name for name, found in rows(store).items() if not found] == []
        yield store


def test_a_workspace_moves_whole_and_work_goes_on(used, postgres, tmp_path):
    with postgres.database() as empty:
        done = run("copy", empty, "--db", used.database.location)
        assert done.code == 0 and "7 documents" in done.err
        with closing((moved := Store(empty)).database):
            assert rows(moved) == rows(used)
            assert run("backup", tmp_path / "back.db", "--db", empty).code == 0
            with closing((back := Store(str(tmp_path / "back.db"))).database):
                assert rows(back) == rows(used)

            work(moved)
            assert document(moved, "late.md").status == "done"
            assert decide(moved, "Orion USES Vega", "accept") == 4
            audit.start(moved, 1, "Ben")
            assert len(audit.recent(moved, 5)) == 2
            assert derived_rows(moved) == rebuilt_rows(moved)


def test_a_copy_overwrites_no_workspace(store, location, tmp_path):
    load(store, record("a"))
    before = rows(store)
    Database(str(tmp_path / "other.db")).close()
    refused = run("copy", location, "--db", tmp_path / "other.db")
    assert refused.code == 1 and "already holds a workspace" in refused.err
    assert "own database" in run("copy", location, "--db", location).err
    assert rows(store) == before


@pytest.mark.databases("postgres")
def test_a_copy_that_fails_half_way_leaves_nothing(store, location, tmp_path):
    with closing((source := Store(str(tmp_path / "source.db"))).database):
        load(source, record("a"))
        with source.database.write() as db:
            db.execute(tables.assertions.update().values(evidence="What only SQLite holds: \0"))
    before = rows(store)
    failed = run("copy", location, "--db", tmp_path / "source.db")
    assert failed.code == 1 and "refused a value" in failed.err
    assert rows(store) == before


def test_a_backup_is_one_moment_although_writes_go_on(store, location, tmp_path):
    stop, decided = threading.Event(), []

    def write():
        for n in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            load(store, record(f"source {n}", f"Unit {n}"))
            decided.append(decide(store, f"Unit {n} REQUIRES Alpha", "accept"))

    def overlapping_backup():
        before = len(decided)
        assert run("backup", tmp_path / "saved.db", "--overwrite").code == 0
        return writer.done() or (before if len(decided) > before else 0)

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            acknowledged = wait_for(overlapping_backup)
        finally:
            stop.set()
        writer.result()
    assert [path.name for path in tmp_path.iterdir()] == ["saved.db"]
    with closing((saved := Store(str(tmp_path / "saved.db"))).database):
        assert len(history.lines(saved)) >= acknowledged
        assert len(library.listed(saved)) == len(graph(saved))
        assert derived_rows(saved) == rebuilt_rows(saved)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("taken.db", "--overwrite"),
        (".", "is not a file"),
        ("absent/saved.db", "a folder that exists"),
        ("graph.db-wal", "own database"),
    ],
)
def test_a_backup_to_a_wrong_place_is_refused(tmp_path, name, message):
    (tmp_path / "taken.db").write_text("Mine.")
    Database(str(tmp_path / "graph.db")).close()
    refused = run("backup", tmp_path / name, "--db", tmp_path / "graph.db")
    assert refused.code == 1 and message in refused.err
    assert (tmp_path / "taken.db").read_text() == "Mine."


def test_a_mistyped_workspace_replaces_no_backup(tmp_path):
    saved = tmp_path / "saved.db"
    saved.write_text("Last night's.")
    refused = run("backup", saved, "--overwrite", "--db", tmp_path / "grpah.db")
    assert refused.code == 1 and "There is no workspace" in refused.err
    assert (list(tmp_path.iterdir()), saved.read_text()) == ([saved], "Last night's.")
