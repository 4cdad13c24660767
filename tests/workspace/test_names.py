"""Which names are one concept."""

from relkg.exchange.glossary import read_glossary
from relkg.workspace import configuring
from relkg.workspace.graph import concepts
from relkg.workspace.review import curation
from tests.support import ANA, decide, derived_rows, graph, ingest, load, maturities, rebuilt_rows, record, run

LAW = """REGULATION (EU) 2031/77 OF THE EUROPEAN PARLIAMENT AND OF THE COUNCIL

of 13 June 2031

laying down rules on harbour cranes (Harbour Crane Act)

Article 1

This Regulation applies to port operators.
"""


def with_glossary(store, rows):
    terms = read_glossary("terms.csv", f"name,aliases,type\n{rows}".encode(), store.config().types) if rows else ()
    configuring.change(store, glossary=terms)


def test_a_glossary_parts_namesakes_and_decisions_follow_both_ways(store):
    load(store, record("a", "SWIFT", object="bank code"), record("b", "Swift", object="compiler"))
    decide(store, "SWIFT REQUIRES compiler", "accept")
    with_glossary(store, "SWIFT,,Organisation\nSwift,,Product")
    assert maturities(store) == {"SWIFT REQUIRES bank code": "CANDIDATE", "Swift REQUIRES compiler": "VALIDATED"}
    assert [concepts.named(store, name).type for name in ("SWIFT", "Swift", "swift")] == [
        "Organisation",
        "Product",
        "Product",
    ]
    assert run("queue", "merges", "--json").records == []

    ingest(store, "c.txt", "Swift uses LLVM. SWIFT uses XML.")
    assert {"Swift USES LLVM", "SWIFT USES XML"} <= graph(store).keys()
    decide(store, "SWIFT REQUIRES bank code", "retype", "USES")
    curation.rename(store, concepts.named(store, "Swift").key, "Swift language", ANA)
    assert (
        maturities(store)["SWIFT USES bank code"]
        == maturities(store)["Swift language REQUIRES compiler"]
        == "VALIDATED"
    )
    assert derived_rows(store) == rebuilt_rows(store)

    with_glossary(store, "")
    assert list(maturities(store).values()).count("VALIDATED") == 2


def test_an_acronym_and_its_seeming_plural_are_two_terms_and_no_merge_is_offered(store):
    with_glossary(store, "SARS,,Risk\nSAR,subject access request,Process")
    load(store, record("a", "SARS"), record("b", "SAR"), record("a", "securities"), record("b", "security"))
    assert len(graph(store)) == 4
    assert run("queue", "merges", "--json").records == []


def test_a_law_is_one_concept_under_its_title_number_and_initials(store):
    ingest(store, "law.txt", LAW)
    names = ("Harbour Crane Act", "Regulation (EU) 2031/77", "Regulation 2031/77", "HCA", "the HC Act", "EU HC Act")
    assert len({concepts.named(store, name).id for name in names}) == 1
    load(store, record("guide", "Regulation (EU) 2031/78"), record("guide", "HC"))
    assert len({concepts.named(store, name).id for name in ("HCA", "Regulation (EU) 2031/78", "HC")}) == 3
