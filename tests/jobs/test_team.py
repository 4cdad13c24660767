"""Several workers, which share nothing but the database."""

import os
import threading
from contextlib import ExitStack

import pytest
from sqlalchemy import create_engine, inspect, text

from relkg.store import dialects
from tests.jobs.rig import Process, corpus, is_idle, outcome, queue, undisturbed
from tests.support import wait_for

TEXTS = corpus(documents=34, passages=1)
"""More than two workers take at once."""
PASSWORD = "pa55 w@rd/of%the:team"


def start_worker(home, location):
    """It has folders and a key of its own. The key tells the model which worker is calling."""
    home.mkdir()
    env = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "RELKG_"))}
    env |= {"HOME": str(home), "TMPDIR": str(home), "RELKG_DB": location, "OPENAI_API_KEY": f"secret-key-{home.name}"}
    return Process("worker", env=env, cwd=home)


def with_password(location):
    url = dialects.url_of(location)
    if dialects.is_file(url):
        return location
    return url.set(password=url.password or PASSWORD).render_as_string(hide_password=False)


def everything_stored(url):
    found = []
    for engine in map(create_engine, {url, dialects.jobs_url(url)}):
        with engine.connect() as db:
            for schema in set(inspect(db).get_schema_names()) - {"information_schema"}:
                for table in inspect(db).get_table_names(schema):
                    found += db.execute(text(f'SELECT * FROM "{schema}"."{table}"')).all()
        engine.dispose()
    return repr([tuple(row) for row in found])


@pytest.mark.databases("postgres")
def test_three_workers_of_which_one_is_killed(store, location, model, tmp_path):
    homes = [tmp_path / name for name in ("one", "two", "three")]
    first_calls, reply, killed = {}, model.script, threading.Event()

    def script(request):
        first_calls.setdefault(request.headers["authorization"].rpartition("-")[2], request)
        killed.wait()
        return reply(request)

    model.script = script
    with ExitStack() as stack:
        stack.callback(killed.set)
        workers = [stack.enter_context(start_worker(home, with_password(location))) for home in homes]
        queue(store, TEXTS)
        wait_for(lambda: len(first_calls) == 3 or any(worker.poll() is not None for worker in workers))
        printed = workers[0].crash()
        killed.set()
        for worker in workers[1:]:
            worker.until(lambda: is_idle(store))
        for worker in workers[1:]:
            worker.terminate()
            printed += worker.output()
    asked_by = [each.headers["authorization"] for each in model.take() if each.body == first_calls["one"].body]
    assert asked_by[0].endswith("one") and asked_by[-1].endswith(("two", "three"))
    with undisturbed(tmp_path, TEXTS) as calm:
        assert outcome(store) == outcome(calm)
    assert [path for home in homes for path in home.iterdir()] == []
    assert printed.count("Working for") == printed.count("\n") == 3
    stored = everything_stored(store.database.url)
    assert "worker-" in stored and "Zeta1" in stored
    assert not any(secret in printed + stored for secret in ("secret-key", "pa55"))
