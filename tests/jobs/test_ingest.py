"""Ingesting through real worker processes."""

import os
import signal
import subprocess

import pytest

from relkg.domain.config import EngineOptions
from relkg.workspace.documents import library
from tests.support import RELKG, derived_rows, document, graph, rebuilt_rows, wait_for


@pytest.mark.databases("sqlite")
def test_a_folder_with_bad_files_and_an_archived_version(store, tmp_path):
    library.add(store, "policy.txt", b"Kafka requires ZooKeeper.", EngineOptions(), source=str(tmp_path / "policy.txt"))
    (tmp_path / "archive").mkdir()
    (tmp_path / "archive/policy.TXT").write_text("Kafka requires ZooKeeper.")
    (tmp_path / "policy-old.txt").write_text("Kafka requires ZooKeeper.")
    (tmp_path / "policy.txt").write_text("Grafana uses Prometheus.")
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.4\n1 0 obj")
    (tmp_path / ".hidden.txt").write_text("Zeta requires Alpha.")
    done = subprocess.run([*RELKG, "ingest", tmp_path, tmp_path / "absent"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert all(part in done.stderr for part in ("cut.pdf: ", "absent does not exist", "Skipped archive/policy.TXT"))
    assert "Traceback" not in done.stderr
    statuses = {each.name: each.status for each in library.listed(store)}
    assert statuses == {"cut.pdf": "failed", "policy-old.txt": "done", "policy.txt": "done"}
    assert set(graph(store)) == {"Kafka REQUIRES ZooKeeper", "Grafana USES Prometheus"}


@pytest.mark.databases("postgres")
def test_a_killed_ingest_is_finished_by_the_next(store, tmp_path):
    path, count = tmp_path / "long.md", 40
    filler = "It rained all day, and then it was dry for a while. " * 12
    path.write_text("".join(f"# Day {n}\n\nZeta{n} requires Alpha{n}. {filler}\n\n" for n in range(count)))
    with subprocess.Popen([*RELKG, "ingest", path], stderr=subprocess.DEVNULL, start_new_session=True) as first:
        try:
            wait_for(lambda: any(each.passages_done for each in library.listed(store)))
        finally:
            os.killpg(first.pid, signal.SIGKILL)
    assert document(store, "long.md").status == "running"
    again = subprocess.run([*RELKG, "ingest", path], capture_output=True, text=True, timeout=300)
    assert again.returncode == 0, again.stderr
    assert [len(relation.evidence) for relation in graph(store).values()] == [1] * count
    assert derived_rows(store) == rebuilt_rows(store)


def test_a_worker_ends_when_its_starter_does(location):
    command = [*RELKG, "worker", "--until-input-closes"]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
