"""A workspace that a released version wrote opens whole.

`released/0001.sqlite` holds the sample corpus and every kind of decision, as commit 62e0060 stored them.
`released/0001.json` is what that version showed of it. Neither file may ever change.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from relkg import Workspace
from relkg.domain.config import EngineOptions
from relkg.workspace.documents import inspection, library
from relkg.workspace.review import history
from tests.support import work, write_lines

RELEASED = Path(__file__).parent / "released"
SHOWN = json.loads((RELEASED / "0001.json").read_text(encoding="utf-8"))
PARTED = {"SAR", "SARS", "securities"}
"""These had the keys of their seeming singulars, and so have other ids now."""


def unparted(rows):
    return [row for row in rows if row[1] not in PARTED]


@pytest.fixture(params=["as opened", "rebuilt"])
def old(request, tmp_path):
    with Workspace(shutil.copy(RELEASED / "0001.sqlite", tmp_path / "old.db")) as workspace:
        if request.param == "rebuilt":
            workspace.consolidate()
        yield workspace


def test_it_has_the_same_quotes(old):
    found = (each.evidence for document in old.documents() for each in inspection.findings(old._store, document.name))
    assert sorted([each.id, each.evidence, each.context_hint] for each in found) == SHOWN["quotes"]


def test_it_has_the_same_relations(old):
    assert unparted(SHOWN["relations"]) == unparted(
        [r.id, r.subject, r.relation_type, r.object, r.maturity, r.decided_by, sorted(e.id for e in r.evidence)]
        for r in old.relations()
    )


def test_it_has_the_same_decisions(old):
    lines = reversed(history.lines(old._store))
    assert [[each.number, each.batch, each.action, each.reviewer, each.note] for each in lines] == SHOWN["decisions"]


def test_its_text_can_be_searched(old):
    assert "Kafka" in old.search("What uses Kafka?")[0].sentence


def test_it_has_the_same_edges(old, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        rows = db.execute("SELECT id, subject, relation_type, object, scope FROM edges ORDER BY id")
        assert unparted(map(list, rows)) == unparted(SHOWN["edges"])


def test_it_offers_a_rereading_that_keeps_its_decisions(tmp_path):
    with Workspace(shutil.copy(RELEASED / "0001.sqlite", tmp_path / "old.db")) as workspace:
        store, decided = workspace._store, {r.id: r.decided_by for r in workspace.relations() if r.decided_by}
        offered = library.read_by_older_engine(store)
        assert offered == library.retryable(store, everything=True) != []
        for name in offered:
            library.retry(store, name, EngineOptions(), everything=True)
        work(store)
        assert library.read_by_older_engine(store) == []
        assert {r.id: r.decided_by for r in workspace.relations() if r.decided_by} == decided != {}


def test_it_is_read_without_being_upgraded_when_it_is_read_only(tmp_path):
    saved = Path(shutil.copy(RELEASED / "0001.sqlite", tmp_path / "saved.db"))
    saved.chmod(0o400)
    with Workspace(saved) as workspace:
        assert {each.subject for each in workspace.relations("VALIDATED")} >= PARTED
    assert (list(tmp_path.iterdir()), saved.read_bytes()) == ([saved], (RELEASED / "0001.sqlite").read_bytes())


def test_verdicts_follow_the_names_that_are_now_told_apart(old):
    parted = {each.subject: (each.maturity, each.decided_by) for each in old.relations() if each.subject in PARTED}
    assert parted == dict.fromkeys(PARTED, ("VALIDATED", "first"))


def test_its_quotes_gain_their_locators(old):
    (relation,) = old.ask("Does the Ledger Service use Kafka?").relations
    assert relation.evidence[0].locator == "Ledger"


def test_what_it_held_can_be_imported_again_without_change(old, tmp_path):
    quotes = [item.to_dict() for each in old.relations() for item in each.evidence if item.document == "feed"]
    report = old.import_file(write_lines(tmp_path / "feed.jsonl", quotes))
    assert (report.kept, report.known) == (0, len(quotes))


def test_a_retyped_denial_loses_its_edge_and_an_overruled_one_keeps_it(tmp_path):
    with closing(sqlite3.connect(tmp_path / "denials.db")) as db:
        db.executescript((RELEASED / "0001-denials.sql").read_text(encoding="utf-8"))
    with Workspace(tmp_path / "denials.db") as workspace:
        assert {(r.subject, r.relation_type, r.maturity, r.decided_by) for r in workspace.relations()} == {
            ("lamp", "USES", "NEGATED", "Ana"),
            ("heater", "REQUIRES", "VALIDATED", "Ana"),
        }
