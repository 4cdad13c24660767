from pathlib import Path

import pytest
from sqlalchemy import func, select

from relkg.domain.search import ranking
from relkg.store import copying, tables
from relkg.workspace.documents import library
from relkg.workspace.graph import concepts
from relkg.workspace.querying.searching import search
from relkg.workspace.review import curation
from relkg.workspace.session import Store
from tests.support import ANA, ingest, load, record, run, store_text

POLICY = """# Records policy

## 4. Retention

Invoices matter to the auditors. The company shall retain invoices for ten years. After that they are shredded.

## 5. Access

Multi-factor authentication (MFA) protects each account. Administrators renew their multi-factor authentication tokens.
The PodSecurityPolicy was removed in v1.25. A log file is kept by Postgres.
"""


def best(store, text):
    return next((each.sentence for each in search(store, text)), None)


def test_a_question_finds_its_sentence_with_its_place_and_neighbours(store):
    store_text(store, "policy.md", POLICY)
    found = run("search", "How long do we keep an invoice?", "--limit", 1, "--json").records
    assert [(each["document"], each["locator"]) for each in found] == [("policy.md", "4. Retention")]
    assert found[0]["sentence"] == "The company shall retain invoices for ten years."
    assert found[0]["text"].endswith("to the auditors. " + found[0]["sentence"] + " After that they are shredded.")

    load(store, record("a", "Postgres", "USES", "WAL"), record("a", "Elephant", "USES", "WAL"))
    assert best(store, "Elephant") is None
    curation.merge(store, "Elephant", "Postgres", ANA)
    assert concepts.named(store, "Elephant").name == "Postgres"
    for text, start in {
        "Elephant": "A log file",
        "logfile": "A log file",
        "MFA token": "Administrators",
        "pod security policy": "The PodSecurityPolicy",
        "1.25": "The PodSecurityPolicy",
    }.items():
        assert best(store, text).startswith(start), text


def test_a_long_form_finds_its_acronym_in_another_document(store):
    ingest(store, "terms.md", "A hardware security module (HSM) is expensive.")
    store_text(store, "log.md", "The HSM was moved.")
    assert "log.md" in [each.document for each in search(store, "hardware security module")]


def test_operators_and_scripts_are_just_text(store):
    lines = ("The shredder is NEAR the door.", "容器运行时负责运行容器。", "Les données sont chiffrées.")
    store_text(store, "notes.txt", "\n\n".join(lines))
    for text in ('"shredder', "shredder AND", "NEAR(shredder", "-shredder*", "terms:shredder", "shredder' & !\\ \x00"):
        assert best(store, text) == "The shredder is NEAR the door."
    assert best(store, "什么是运行时？") == "容器运行时负责运行容器。"
    assert best(store, "DONNEES") == "Les données sont chiffrées."
    assert [search(store, text) for text in ("*", "'", "the", "§ ¶ ¤", "x" * 5000)] == [[]] * 5


def test_the_index_follows_a_replacement_a_copy_and_a_removal(store, tmp_path):
    store_text(store, "policy.md", POLICY)
    store_text(store, "policy.md", POLICY.replace("shredded", "quokkaburnt"))
    assert best(store, "shredded") is None
    copying.backup(store.database, tmp_path / "backup.db")
    backup = Store(str(tmp_path / "backup.db"))
    assert search(backup, "quokkaburnt") == search(store, "quokkaburnt") != []
    backup.database.close()
    library.remove(store, "policy.md")
    assert search(store, "quokkaburnt") == []
    with store.read() as tx:
        assert tx.db.scalar(select(func.count()).select_from(tables.sentences)) == 0
    if store.database.is_file:
        path = Path(store.database.label)
        stored = b"".join(each.read_bytes() for each in path.parent.glob(f"{path.name}*") if each.is_file())
        assert b"okkaburnt" not in stored
        assert b"hred" not in stored


def test_common_words_are_found_together_past_the_part_of_the_index_that_is_read(store, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_MATCHES", 20)
    filler = [f"The {thing} number {number} is fine." for number in range(60) for thing in ("valve", "pump")]
    store_text(store, "long.txt", "\n\n".join([*filler, "A valve feeds a pump.", "spring " * 900]))
    assert best(store, "valve pump") == "A valve feeds a pump."
    assert all(0 < len(each.text) < 1500 for each in search(store, "spring"))


@pytest.mark.databases("sqlite")
def test_bad_calls_are_explained(store):
    assert (run("search", " ").code, run("search", "x", "--limit", 0).code) == (1, 2)
    assert run("search", "anything", "--json")[:2] == (0, "")
