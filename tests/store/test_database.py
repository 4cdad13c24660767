import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import select

from relkg.errors import RelkgError
from relkg.store import dialects, log, tables
from relkg.store.database import HEAD, MIGRATIONS, VERSION_TABLE, Database


def test_the_migrations_make_the_tables(store):
    with store.database.read() as db:
        ours = {"include_name": lambda name, *_: not (name or "").startswith("sentence_index")}
        context = MigrationContext.configure(db, opts={"version_table": VERSION_TABLE, **ours})
        assert compare_metadata(context, tables.metadata) == []
        assert context.get_current_revision() == HEAD


def test_head_is_the_newest_migration():
    assert ScriptDirectory(str(MIGRATIONS)).get_heads() == [HEAD]


def test_a_failed_write_leaves_nothing(store):
    with pytest.raises(ZeroDivisionError), store.database.write() as db:
        log.mark_unweighed(db, True)
        assert log.is_unweighed(db)
        raise ZeroDivisionError
    with store.database.read() as db:
        assert not log.is_unweighed(db)


@pytest.mark.parametrize("on_server", [False, True])
def test_many_may_open_a_new_database_at_once(request, tmp_path, on_server):
    together = threading.Barrier(8, timeout=120)

    def revision_written(location):
        together.wait()
        with closing(Database(location)) as database, database.write() as db:
            return db.scalar(select(tables.state.c.revision))

    new = request.getfixturevalue("postgres").database() if on_server else nullcontext(str(tmp_path / "new.db"))
    with new as location, ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(revision_written, [location] * 8))) == 8


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ana:secret@/graph",
        "://secret",
        "postgresql://ana:a@secret@/graph",
        "postgresql://ana:12/secret@/graph",
        "postgresql://ana:secret@/graph?colour=red",
        "dbname=graph password=my secret",
        "hots=/tmp password=secret",
    ],
)
def test_an_unusable_url_is_refused_without_its_password(url):
    with pytest.raises(RelkgError, match="postgresql://") as caught:
        Database(url)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    "address",
    [
        "postgres://ana:a b/c?d%40@db.example:6432/graph",
        "postgresql+psycopg://db.example:6432/graph?user=ana&password=a%20b/c%3Fd@",
        "host=db.example port=6432 dbname=graph user=ana password='a b/c?d@'",
    ],
)
def test_the_ways_to_write_one_address(address):
    url = dialects.url_of(address)
    assert (url.username, url.password, url.database) == ("ana", "a b/c?d@", "graph")
    assert url.query == {"host": "db.example", "port": "6432"}
