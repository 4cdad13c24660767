import pytest

from relkg import RelkgError, Workspace
from relkg.domain.config import EngineOptions
from relkg.workspace.documents import extraction, library
from tests.support import derived_rows, document, enqueue, graph, ingest, job_of, load, maturities, only, record, work

KAFKA, GRAFANA = "Kafka requires ZooKeeper.", "Grafana uses Prometheus."


def test_the_same_bytes_change_nothing_under_any_name(store):
    ingest(store, "a.txt", KAFKA)
    before = derived_rows(store)
    assert enqueue(store, "a.txt", KAFKA) == library.Added("a.txt", "unchanged")
    assert enqueue(store, "b.txt", KAFKA) == library.Added("a.txt", "duplicate")
    assert (len(library.listed(store)), derived_rows(store)) == (1, before)


def test_a_new_version_replaces_the_old(store):
    ingest(store, "a.txt", f"{KAFKA} {GRAFANA}")
    ingest(store, "a.txt", "ZooKeeper is required by Kafka.")
    assert [item.evidence for item in only(store).evidence] == ["ZooKeeper is required by Kafka."]


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0", "Le serveur utilise une base de données pour les journaux du système."]
)
def test_a_bad_new_version_loses_nothing(store, content):
    ingest(store, "a.txt", KAFKA)
    before = derived_rows(store)
    failed = ingest(store, "a.txt", content)
    assert (failed.status, derived_rows(store)) == ("failed", before)
    assert "earlier version stays" in failed.error
    assert (ingest(store, "a.txt", KAFKA).status, derived_rows(store)) == ("done", before)


def test_a_cancelled_job_drops_its_results_and_a_retry_finishes(store):
    enqueue(store, "a.txt", KAFKA)
    job = job_of(store, "a.txt")
    extraction.read(*job)
    library.cancel(store, "a.txt")
    extraction.extract(*job)
    assert (document(store, "a.txt").error, graph(store)) == (library.CANCELLED, {})
    library.retry(store, "a.txt", EngineOptions())
    work(store)
    assert (document(store, "a.txt").status, only(store).subject) == ("done", "Kafka")


def test_reading_again_counts_nothing_twice(store):
    ingest(store, "a.txt", KAFKA)
    library.retry(store, "a.txt", EngineOptions(), everything=True)
    work(store)
    assert (document(store, "a.txt").assertions, len(only(store).evidence)) == (1, 1)


@pytest.mark.parametrize("step", ["read_in_isolation", "Pipeline"])
@pytest.mark.parametrize("replaced", [False, True])
def test_results_that_come_after_a_removal_are_dropped(store, monkeypatch, step, replaced):
    enqueue(store, "a.txt", KAFKA)
    real = getattr(extraction, step)

    def overtaken(*arguments, **more):
        library.remove(store, "a.txt")
        if replaced:
            enqueue(store, "a.txt", GRAFANA)
        return real(*arguments, **more)

    with monkeypatch.context() as patch:
        patch.setattr(extraction, step, overtaken)
        work(store)
    assert graph(store) == {}
    work(store)
    assert list(graph(store)) == ["Grafana USES Prometheus"] * replaced


def test_removing_one_of_two_sources_demotes_the_relation(store):
    load(store, record("a"), record("b"))
    library.remove(store, "a")
    assert (only(store).maturity, derived_rows(store)["edges"]) == ("CANDIDATE", {})
    with pytest.raises(RelkgError, match="no document 'a'"):
        library.remove(store, "a")


def test_an_import_is_checked_against_the_text_once_there_is_one(store):
    load(store, record("a.txt"), record("a.txt", "Kafka", "USES", "ZooKeeper", evidence=KAFKA))
    assert not graph(store)["Kafka USES ZooKeeper"].evidence[0].verified
    assert ingest(store, "a.txt", KAFKA).set_aside == 1
    assert set(maturities(store)) == {"Kafka USES ZooKeeper", "Kafka REQUIRES ZooKeeper"}
    assert graph(store)["Kafka USES ZooKeeper"].evidence[0].verified


@pytest.mark.parametrize("name", ["a.txt", "b.txt", "c.txt"])
def test_extract_gives_what_ingesting_keeps(store, location, name):
    text = KAFKA + "".join(f" Zeta{n} is associated with Alpha{n}." for n in range(6))
    assert ingest(store, name, text).set_aside == 5
    with Workspace(location) as workspace:
        extracted = {each.evidence for each in workspace.extract(text)}
    assert extracted == {item.evidence for relation in graph(store).values() for item in relation.evidence}
