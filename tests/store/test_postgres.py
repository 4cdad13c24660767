"""What only PostgreSQL can show."""

from urllib.parse import quote, urlencode

import pytest
from psycopg.conninfo import make_conninfo
from sqlalchemy import NullPool, create_engine, inspect

from relkg.errors import RelkgError, StorageError
from relkg.store import dialects
from relkg.store.database import VERSION_TABLE, Database
from tests.support import decide, load, maturities, record, run


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("documents (title text)", "another program"),
        (f"{VERSION_TABLE} AS SELECT '9999' AS version_num", "newer relkg"),
    ],
)
def test_a_database_that_is_not_ours_is_refused_untouched(postgres, table, message):
    with postgres.database() as other:
        engine = create_engine(dialects.url_of(other), poolclass=NullPool)
        with engine.begin() as db:
            db.exec_driver_sql(f"CREATE TABLE {table}")
        with pytest.raises(RelkgError, match=message):
            Database(other)
        assert inspect(engine).get_table_names() == table.split()[:1]


def test_a_database_that_cannot_hold_every_script_is_refused(postgres):
    latin = "ENCODING 'LATIN1' LOCALE_PROVIDER libc LOCALE 'C'"
    with postgres.database(options=latin) as other, pytest.raises(RelkgError, match="ENCODING 'UTF8'"):
        Database(other)


def test_a_missing_database_is_explained_without_the_password(postgres):
    with postgres.database() as gone:
        url = dialects.url_of(gone)
    url = url.set(password=url.password or "pa55word")
    with pytest.raises(StorageError, match="create it on the server") as caught:
        Database(url.render_as_string(hide_password=False))
    assert url.password not in str(caught.value)


@pytest.mark.databases("postgres")
def test_a_server_with_a_full_disk_is_explained_and_can_be_used_again(store):
    """The server's disk is not ours to fill, so a trigger raises its error."""
    load(store, record("a"))
    with store.database.write() as db:
        db.exec_driver_sql(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS"
            " $$BEGIN RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; END$$;"
            " CREATE TRIGGER no_room BEFORE INSERT ON edges EXECUTE FUNCTION no_room()"
        )
    with pytest.raises(StorageError, match="free some disk space"):
        decide(store, "Zeta REQUIRES Alpha", "accept")
    assert maturities(store) == {"Zeta REQUIRES Alpha": "CANDIDATE"}
    with store.database.write() as db:
        db.exec_driver_sql("DROP TRIGGER no_room ON edges")
    assert decide(store, "Zeta REQUIRES Alpha", "accept") == 1


@pytest.mark.databases("postgres")
def test_whatever_psql_takes_names_the_database(store, location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load(store, record("a"))
    url = dialects.url_of(location)
    options = {"user": url.username, "password": url.password or "pa55 w@rd/", **url.query}
    keywords = make_conninfo(dbname=url.database, **options)
    host = quote(options.pop("host"), safe="")
    nameless = f"postgresql://{host}?{urlencode(options, quote_via=quote)}"
    monkeypatch.setenv("PGDATABASE", url.database)
    for address in (keywords, nameless):
        ended = run("backup", "saved.db", "--overwrite", "--db", address)
        assert ended.code == 0 and options["password"] not in ended.err
        assert len(run("relations", "--json", "--db", "saved.db").records) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["saved.db"]
    (tmp_path / "note.md").write_text("Kafka requires ZooKeeper.")
    assert run("ingest", "note.md", "--db", nameless).code == 0  # The worker opens it too.


def test_an_empty_database_is_not_exported(postgres):
    with postgres.database() as empty:
        assert all("There is no workspace" in run("export", "--db", empty).err for _ in range(2))
