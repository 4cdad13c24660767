"""Duties in a workspace: their queue, the reader's outline, corrections and the register."""

import csv
import hashlib
import io
import os

import pytest
from openpyxl import load_workbook

from relkg.domain.config import EngineOptions
from relkg.domain.duties.register import Selection
from relkg.domain.records import Qualifiers
from relkg.domain.verdicts import Choice, Shown, is_routine
from relkg.errors import RelkgError, StaleDecisionError
from relkg.workspace.documents import library, missed, reader
from relkg.workspace.querying import register
from relkg.workspace.review import decisions
from tests.support import ANA, BEN, decide, derived_rows, graph, ingest, load, rebuilt_rows, record, run, work

POLICY = """# Zoo Policy

## 1. Escapes

1.1 Keepers must report an escape to the warden within two hours.

1.2 Visitors must not feed the animals.

1.3 There must be a torch at every gate.

## 2. Records

2.1 Keepers must weigh the animals.

2.2 Visitors need not sign the book.
"""
REPORT, FEED = "Keepers MUST report an escape to the warden", "Visitors MUST_NOT feed the animals"
on_both_databases = pytest.mark.databases("sqlite", "postgres")


@pytest.fixture
def zoo(store):
    ingest(store, "zoo.md", POLICY)
    return store


def rows(store, **filters):
    entries = register.select(store, Selection(**filters)).entries
    return [(each.party, each.type, each.action, each.deadline) for each in entries]


def correct(store, name, *said, by=ANA, shown=None, **qualifiers):
    relation = graph(store)[name] if isinstance(name, str) else name
    choice = Choice(relation.id, "correct", shown=shown or Shown.of(relation))
    missed.correct_duty(store, choice, missed.Said(*said, Qualifiers(**qualifiers)), by)


@on_both_databases
def test_duties_wait_in_the_order_of_their_document_and_never_pool(zoo):
    ingest(zoo, "copy.md", POLICY.replace("Zoo", "Park").replace("must not feed", "may feed"))
    queued = run("queue", "duties", "--json").records
    actions = ["report an escape to the warden", "feed the animals", "weigh the animals", "sign the book"]
    assert [each["object"] for each in queued] == actions * 2
    assert all(len(each["evidence"]) == 1 for each in queued)
    assert run("queue", "merges", "--json").records == []


def test_a_manual_has_duties_only_on_request(store):
    ingest(store, "manual.md", "# Installing\n\nYou must restart the server. Operators must keep a copy.")
    assert rows(store, unreviewed=True) == []
    library.retry(store, "manual.md", EngineOptions(duties=True), everything=True)
    work(store)
    ingest(store, "manual.md", "# Installing\n\nOperators must keep a copy.")
    assert rows(store, unreviewed=True) == [("Operators", "must", "keep a copy", "")]


def test_the_outline_counts_what_is_left_and_resumes_for_each_reviewer(zoo):
    opened = reader.open_part(zoo, "zoo.md", "Ana")
    assert [(each.waiting, len(each.silent)) for each in opened.outline] == [(2, 1), (2, 0)]
    assert all(is_routine(each.relation) for each in opened.findings)
    decide(zoo, "Keepers MUST weigh the animals", "accept")
    assert [reader.open_part(zoo, "zoo.md", name).index for name in ("Ana", "Ben")] == [1, 0]


def test_a_batch_leaves_out_what_is_contested_or_guessed(store):
    load(
        store,
        record("a.md", "Plain", likelihood=0.9),
        record("a.md", "Guessed", likelihood=0.3),
        record("a.md", "Denied"),
        record("b.md", "Denied", is_negated=True),
    )
    assert [each.subject for each in graph(store).values() if is_routine(each)] == ["Plain"]


def test_a_verdict_outlives_renumbering_but_not_a_new_deadline(zoo):
    decide(zoo, REPORT, "accept")
    ingest(zoo, "zoo.md", POLICY.replace("1.1 Keepers", "1.1 Guides must wear a badge.\n\n1.2 Keepers"))
    assert rows(zoo) == [("Keepers", "must", "report an escape to the warden", "within two hours")]
    ingest(zoo, "zoo.md", POLICY.replace("two hours", "one hour"))
    assert rows(zoo) == []
    assert rows(zoo, unreviewed=True, deadline="hour")[0][3] == "within one hour"


def test_an_accepted_duty_gains_an_exception_that_a_new_version_makes_elsewhere(zoo):
    decide(zoo, REPORT, "accept")
    ingest(zoo, "zoo.md", POLICY + "\n2.3 Section 1.1 does not apply to birds.\n")
    (entry,) = register.select(zoo, Selection(unreviewed=True, words="escape")).entries
    assert entry.exception == "2.3: Section 1.1 does not apply to birds."


@on_both_databases
def test_a_duty_is_corrected_again_and_again_and_undone(zoo):
    correct(zoo, REPORT, "Keepers", "MUST", "report an escape to the warden", deadline="within 2 hours")
    assert rows(zoo) == [("Keepers", "must", "report an escape to the warden", "within 2 hours")]
    correct(zoo, REPORT, "head keeper", "MAY", "report an escape", by=BEN)
    assert rows(zoo) == [("head keeper", "may", "report an escape", "")]
    decisions.undo(zoo, BEN)
    assert rows(zoo) == [("Keepers", "must", "report an escape to the warden", "within 2 hours")]
    correct(zoo, REPORT, "head keeper", "MAY", "report an escape")
    correct(zoo, "head keeper MAY report an escape", "Keepers", "MUST", "report an escape to the warden")
    assert rows(zoo) == [("Keepers", "must", "report an escape to the warden", "")]
    assert derived_rows(zoo) == rebuilt_rows(zoo)


def test_nobody_is_overruled_unseen_by_a_correction_or_an_addition(zoo):
    before = graph(zoo)[FEED]
    decide(zoo, FEED, "reject", by=BEN)
    with pytest.raises(StaleDecisionError, match="Ben"):
        correct(zoo, before, "Visitors", "MUST_NOT", "feed the birds")
    span = before.evidence[0].start, before.evidence[0].end
    with pytest.raises(StaleDecisionError, match=r"Ben.*look at it again"):
        missed.add_missed(zoo, "zoo.md", span, missed.Said("Visitors", "MUST_NOT", "feed the animals"), ANA)
    assert rows(zoo) == []


def test_an_added_duty_carries_the_exceptions_of_other_provisions(store):
    ingest(store, "zoo.md", POLICY + "\n2.3 Section 1.3 does not apply in summer.\n")
    (gap,) = reader.open_part(store, "zoo.md", "Ana").outline[0].silent
    missed.add_missed(store, "zoo.md", (gap.start, gap.end), missed.Said("warden", "MUST", "provide torches"), ANA)
    (entry,) = register.select(store, Selection()).entries
    assert (entry.citation, entry.exception) == ("Zoo Policy, 1.3", "2.3: Section 1.3 does not apply in summer.")
    assert reader.open_part(store, "zoo.md", "Ana").outline[0].silent == []


def test_the_register_is_filtered(zoo):
    def actions(**filters):
        return [row[2].split()[0] for row in rows(zoo, unreviewed=True, **filters)]

    assert actions(parties=("the keeper",)) == ["report", "weigh"]
    assert actions(types=("MUST_NOT", "need not")) == ["feed", "sign"]
    assert actions(types=("MUST",), with_deadline=True) == ["report"]
    assert actions(words="escape or book") == ["report", "sign"]
    with pytest.raises(RelkgError, match="choose from must"):
        actions(types=("SHOULD",))


def test_the_command_writes_accepted_duties_with_their_basis(zoo, tmp_path):
    decide(zoo, REPORT, "accept", by=decisions.Author("Ana", "=1+1"))
    decide(zoo, FEED, "reject")
    assert (
        run("duties", "-o", tmp_path / "duties.xlsx").err == "1 row; 2 more unreviewed, which --unreviewed includes.\n"
    )
    duties, basis = load_workbook(tmp_path / "duties.xlsx")
    assert (duties.max_row, duties.freeze_panes, duties.auto_filter.ref) == (2, "A2", "A1:N2")
    assert (duties["M2"].value, duties["M2"].data_type, duties["M2"].alignment.wrap_text) == ("=1+1", "s", True)
    assert list(basis.values)[-1] == ("zoo.md", hashlib.sha256(POLICY.encode()).hexdigest(), None, 1, 2)

    listed = csv.DictReader(io.StringIO(run("duties", "--unreviewed", "--format", "csv").out.lstrip("\ufeff")))
    assert [(row["citation"], row["verdict"]) for row in listed] == [
        ("Zoo Policy, 1.1", "accepted"),
        ("Zoo Policy, 2.1", "UNREVIEWED"),
        ("Zoo Policy, 2.2", "UNREVIEWED"),
    ]
    assert run("duties", "-o", os.environ["RELKG_DB"], "--format", "csv").code == 1
