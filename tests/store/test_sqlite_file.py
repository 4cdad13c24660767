"""What only a SQLite file can show."""

import os
import random
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from relkg import Workspace
from relkg.errors import RelkgError
from relkg.store import dialects, sqlite_file
from relkg.store.database import VERSION_TABLE, Database
from relkg.workspace.documents import library
from relkg.workspace.session import Store
from tests.support import RELKG, decide, ingest, load, record, run


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE documents (title)", "another program"),
        (f"CREATE TABLE {VERSION_TABLE} AS SELECT '9999' AS version_num", "newer relkg"),
        (None, "not a database"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path, script, message):
    path = tmp_path / "other.db"
    if script:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
    else:
        path.write_text("A letter, and no database. " * 20)
    before = path.read_bytes()
    with pytest.raises(RelkgError, match=message):
        Database(str(path))
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_folder_that_cannot_be_made_is_explained(tmp_path):
    with pytest.raises(RelkgError, match="cannot be made"):
        Database(str(tmp_path / ("x" * 300) / "graph.db"))


def test_removal_erases_every_word_from_the_files(tmp_path):
    store, rng = Store(str(tmp_path / "graph.db")), random.Random(0)

    def traces():
        return sum(path.read_bytes().lower().count(b"quokka") for path in tmp_path.rglob("*") if path.is_file())

    with closing(store.database):
        ingest(store, "quokka.md", "# Quokka plan\n\nThe Quokka Control Plane (QCP) requires Kafka.")
        # Enough rows, mixed with those that stay, for pages to split and leave copies behind.
        for _ in range(4):
            sources = ("quokka" if rng.random() < 0.2 else "kept" for _ in range(1000))
            load(store, *(record(source, f"N{rng.random()} {source.title()}") for source in sources))
        load(store, record("kept"), record("quokka", evidence="Zeta requires Alpha, says the quokka."))
        decide(store, "Zeta REQUIRES Alpha", "accept")
        assert traces()
        library.remove(store, "quokka.md")
        library.remove(store, "quokka")
        assert traces() == 0


@pytest.fixture
def path(tmp_path):
    """A closed workspace with one edge, which RELKG_DB names."""
    os.environ["RELKG_DB"] = str(tmp_path / "graph.db")
    with closing((store := Store(os.environ["RELKG_DB"])).database):
        load(store, record("a"), record("b"), record("c", "Quokka"))
    return tmp_path / "graph.db"


def files(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file()}


def mode(path):
    return path.stat().st_mode & 0o777


def test_an_erasure_that_a_reader_holds_up_is_announced_and_then_finished(path, monkeypatch):
    def traces():
        # Another process looks, as closing a file would drop this one's locks on it.
        return subprocess.run(["grep", "-rqi", "quokka", path.parent], check=False).returncode == 0

    monkeypatch.setattr(sqlite_file, "_READER_SECONDS", 0)
    with closing(sqlite3.connect(path)) as reader, Workspace() as running:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM assertions")
        assert "still in the database file" in run("remove", "c").err
        assert len(running.documents()) == 2 and traces()
        reader.rollback()
        running.documents()
        assert not traces() and not sqlite_file.is_erasing(path)
        assert running.remove("b") is True


def test_new_files_are_private_and_replaced_ones_keep_their_mode(path):
    saved, copied, edges = (path.with_name(name) for name in ("saved.db", "copied.db", "edges.csv"))
    with closing(Database(str(path))) as database, database.write():
        dialects.jobs_url(database.url)
        assert {mode(each) for each in path.parent.iterdir() if each.is_file()} == {0o600}
    assert run("backup", saved).code == run("copy", copied).code == run("export", "-o", edges).code == 0
    assert mode(saved) == mode(copied) == 0o600
    for replaced, command in ((saved, ["backup", "--overwrite"]), (edges, ["export", "-o"])):
        replaced.chmod(0o640)
        assert (run(*command, replaced).code, mode(replaced)) == (0, 0o640)


@pytest.mark.parametrize("was_opened", [False, True])
def test_a_read_only_backup_is_queried_and_restored_untouched(path, tmp_path_factory, was_opened):
    saved = tmp_path_factory.mktemp("shelf #1?") / "saved.db"
    run("backup", saved)
    if was_opened:
        run("stats", "--db", saved)
    saved.chmod(0o400)
    before, edges = files(saved.parent), run("export").out
    assert run("export", "--db", saved).out == edges != ""
    assert "Confirmed" in run("ask", "Does Zeta require Alpha?", "--db", saved).out
    assert "read-only; work on a copy" in run("remove", "a", "--db", saved).err
    for command in ("copy", "backup"):
        restored = path.with_name(f"{command}.db")
        assert run(command, restored, "--db", saved).code == 0
        assert run("export", "--db", restored).out == edges and run("remove", "a", "--db", restored).code == 0
    assert files(saved.parent) == before


@pytest.mark.parametrize("command", [["backup", "--overwrite"], ["copy"]])
def test_a_damaged_source_is_blamed_and_replaces_nothing(path, command):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'assertions'").fetchone()
    with path.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    path.with_name("saved.db").write_text("Last night's.")
    before = files(path.parent)
    refused = run(*command, path.with_name("saved.db"))
    assert refused.code == 1 and str(path) in refused.err and "restore a backup" in refused.err
    assert files(path.parent) == before


def test_an_export_replaces_no_workspace_but_may_replace_an_export(path):
    saved, exported = path.with_name("saved.db"), path.with_name("edges.db")
    run("backup", saved)
    before = files(path.parent)
    for target in (saved, f"{path}-wal"):
        refused = run("export", "--format", "sqlite", "-o", target)
        assert refused.code == 1 and "a workspace or a backup" in refused.err
    assert files(path.parent) == before
    assert [run("export", "--format", "sqlite", "-o", exported).code for _ in range(2)] == [0, 0]


def test_a_mistyped_workspace_is_not_created_and_replaces_no_export(tmp_path):
    (tmp_path / "edges.csv").write_text("Last week's.")
    for code, *command in ([0, "stats"], [0, "relations"], [1, "undo"], [1, "export", "-o", tmp_path / "edges.csv"]):
        ended = run(*command, "--db", tmp_path / "grpah.db")
        assert ended.code == code and f"There is no workspace at {tmp_path}" in ended.err
    assert files(tmp_path) == {"edges.csv": b"Last week's."}


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full.")
@pytest.mark.parametrize("command", [["relations"], ["export", "-o", "edges.sqlite"], ["export", "-o", "edges.xlsx"]])
def test_a_full_disk_is_no_fault_to_report(path, command):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # The limit would cut them short, for every later run.
    path.chmod(0o400)  # So that the workspace itself needs no room.
    with open("/dev/full", "w") as full:
        ended = subprocess.run(
            [*RELKG, *command], stdout=full, stderr=subprocess.PIPE, text=True, cwd=path.parent, preexec_fn=limit_files
        )
    assert ended.returncode == 1 and "free some" in ended.stderr and len(ended.stderr.splitlines()) == 1
