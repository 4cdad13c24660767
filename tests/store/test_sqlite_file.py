"""What only a SQLite file can show."""

import random
import sqlite3
from contextlib import closing

import pytest

from relkg.errors import RelkgError
from relkg.store.database import VERSION_TABLE, Database
from relkg.workspace.documents import library
from relkg.workspace.session import Store
from tests.support import decide, ingest, load, record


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
