from itertools import permutations

import pytest

from relkg.domain.filters import Filter
from relkg.domain.verdicts import Choice
from relkg.workspace import configuring
from relkg.workspace.documents import library
from relkg.workspace.review import decisions, proposals
from tests.support import ANA, derived_rows, ingest, maturities, rebuilt_rows, run


@pytest.fixture(autouse=True)
def ends_as_a_rebuild_would(store):
    yield
    assert derived_rows(store) == rebuilt_rows(store)


def endings(store):
    return [each for each in proposals.best_first(store, Filter()) if each.kind == "end_relation"]


@pytest.mark.parametrize(
    ("fact", "ending"),
    [
        ("Zeta requires Alpha.", "Zeta no longer requires Alpha."),
        ("Zeta uses Alpha.", "Zeta has stopped using Alpha."),
        ("Alpha is part of Zeta.", "Alpha was removed from Zeta."),
        ("Zeta uses Alpha.", "Alpha was removed from Zeta."),
    ],
)
def test_a_newer_document_proposes_the_ending_with_both_quotes(store, fact, ending):
    ingest(store, "2023-01-05-news.txt", ending)
    ingest(store, "2020-01-05-guide.txt", fact)
    (proposal,) = endings(store)
    assert [item.evidence for item in proposal.evidence] == [ending, fact]
    assert "ENDED" not in maturities(store).values()
    assert run("decide", proposal.id, "accept").code == 0
    assert list(maturities(store).values()) == ["ENDED"]
    decisions.undo(store, ANA)
    proposals.decide(store, [Choice(proposal.id, "dismiss")], ANA)
    assert endings(store) == []
    decisions.undo(store, ANA)
    assert len(endings(store)) == 1


def test_a_plain_denial_proposes_no_ending(store):
    ingest(store, "a.txt", "Zeta requires Alpha.")
    ingest(store, "b.txt", "Zeta does not require Alpha.")
    assert endings(store) == []


def test_another_item_of_a_quoted_list_ends_nothing(store):
    ingest(store, "a.txt", "The Zeta Act applies to credit unions.")
    ingest(store, "b.md", "The Zeta Act does not apply to:\n\n(a) retired persons;\n\n(b) credit unions.\n")
    assert "CONFLICTING" in maturities(store).values()
    assert endings(store) == []


def test_an_older_document_retires_nothing_until_its_date_is_corrected(store):
    ingest(store, "2024-02-02-guide.txt", "Zeta requires Alpha.")
    ingest(store, "2019-02-02-news.txt", "Zeta no longer requires Alpha.")
    assert endings(store) == []
    assert run("date", "2019-02-02-news.txt", "2025-01-01").code == 0
    ingest(store, "2019-02-02-news.txt", "Listen. Zeta no longer requires Alpha.")
    assert "dated 2025-01-01" in endings(store)[0].reason
    library.remove(store, "2019-02-02-news.txt")
    assert endings(store) == []


@pytest.mark.parametrize("order", list(permutations([(2018, "Initech"), (2021, "Hooli"), (2024, "Globex")]))[::2])
def test_the_newest_employer_retires_the_others_in_any_order(store, order):
    configuring.change(store, people=True)
    for year, employer in order:
        ingest(store, f"{year}-06-01-staff.txt", f"Ana works at {employer}.")
    assert sorted(each.before for each in endings(store)) == ["Ana works at Hooli", "Ana works at Initech"]


def test_documents_are_not_read_for_people_unless_asked(store):
    assert ingest(store, "staff.txt", "Ana works at Initech.").assertions == 0
