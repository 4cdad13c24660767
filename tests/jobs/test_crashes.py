"""Whatever stops the reading, a restart gives the graph of an undisturbed run."""

import random
import time

import pytest

from relkg.store import dialects, documents
from relkg.workspace.documents import library
from tests.jobs.rig import CALLS, Process, corpus, is_idle, outcome, queue, undisturbed, write_files
from tests.support import RELKG, decide, job_of, load, record, run, work

TEXTS = corpus()


def crash_at_a_seeded_moment(rng, model, *command):
    """While replies are being stored, and others are still to come."""
    with model.holding(after=rng.randrange(4, CALLS // 2)) as is_held, Process(*command) as process:
        process.until(is_held)
        time.sleep(rng.uniform(0, 0.2))
        assert "Traceback" not in process.crash()


def rule(store):
    """A decision on a relation that the texts bear on too."""
    load(store, record("notes", "Zeta3", object="Alpha3"))
    decide(store, "Zeta3 REQUIRES Alpha3", "reject")


def expected(folder):
    with undisturbed(folder, TEXTS, first=rule) as calm:
        return outcome(calm)


def test_a_worker_that_is_killed_twice(store, model, tmp_path):
    rng = random.Random(f"worker {store.database.is_file}")
    rule(store)
    queue(store, TEXTS)
    _, document, job = job_of(store, "log0.md")
    for _ in range(2):
        crash_at_a_seeded_moment(rng, model, "worker")
        assert "running" in {each.status for each in library.listed(store)}
    with Process("worker") as worker:
        worker.until(lambda: is_idle(store))
        # As in a restored backup: the document waits for a job that has long ended.
        with store.database.write() as db:
            documents.change(db, document, status="running", job=job)
        worker.until(lambda: is_idle(store))
        worker.terminate()
        assert (worker.output().count("\n"), worker.returncode) == (1, 0)
    assert outcome(store) == expected(tmp_path)


@pytest.mark.databases("sqlite")
def test_an_ingest_that_is_killed_takes_its_worker_along_and_is_finished_by_the_next(store, model, tmp_path):
    folder = write_files(tmp_path / "logs", TEXTS)
    rule(store)
    crash_at_a_seeded_moment(random.Random("ingest"), model, "ingest", folder)
    assert not is_idle(store)
    again = run("ingest", folder)
    assert again.code == 0, again.err
    assert outcome(store) == expected(tmp_path)


def last_words(process):
    output = process.output()
    assert process.returncode == 1 and "Traceback" not in output, output
    return output.splitlines()[-1]


def on_a_disk_of(size, *command):
    """No file can grow beyond this size."""
    with Process(*command, program=["prlimit", f"--fsize={size}", *RELKG]) as process:
        return last_words(process)


@pytest.mark.databases("sqlite")
def test_a_full_disk_fails_no_document(store, model, tmp_path):
    folder = write_files(tmp_path / "logs", TEXTS)
    rule(store)
    store.database.close()  # This empties the write-ahead log, which then has room for a file or two.
    assert "free some disk space" in on_a_disk_of(100_000, "ingest", folder)
    with Process("ingest", folder) as process:
        with model.holding(after=CALLS // 3) as is_held:
            process.until(is_held)
            process.limit_files_to(100_000)
        assert "free some disk space" in last_words(process)
    statuses = {each.status for each in library.named(store, TEXTS)}
    assert "running" in statuses and statuses.isdisjoint({"failed", "partial"})
    again = run("ingest", folder)
    assert again.code == 0, again.err
    assert outcome(store) == expected(tmp_path)


@pytest.mark.databases("sqlite")
def test_a_full_disk_acknowledges_no_decision_and_leaves_no_half_backup(store, tmp_path):
    rule(store)
    before = outcome(store)
    store.database.close()
    assert "free some disk space" in on_a_disk_of(33_000, "undo")
    assert "has space" in on_a_disk_of(33_000, "backup", tmp_path / "saved.db")
    assert (outcome(store), list(tmp_path.iterdir())) == (before, [])


@pytest.mark.databases("postgres")
def test_a_worker_that_loses_its_server_stops_and_fails_no_document(store, location, postgres, model, tmp_path):
    rule(store)
    queue(store, TEXTS)
    with Process("worker") as worker:
        with model.holding(after=CALLS // 3) as is_held:
            worker.until(is_held)
            name = dialects.url_of(location).database
            postgres.execute(f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '{name}'")
        assert "that the server runs" in last_words(worker)
    work(store)
    assert outcome(store) == expected(tmp_path)
