import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from relkg.errors import RelkgError
from relkg.store import log, tables
from relkg.store.database import HEAD, MIGRATIONS, VERSION_TABLE, Database


def test_the_migrations_make_the_tables(store):
    with store.database.read() as db:
        context = MigrationContext.configure(db, opts={"version_table": VERSION_TABLE})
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


@pytest.mark.parametrize("url", ["mysql://ana:secret@/graph", "://secret"])
def test_an_unusable_url_is_refused_without_its_password(url):
    with pytest.raises(RelkgError, match="postgresql://") as caught:
        Database(url)
    assert "secret" not in str(caught.value)
