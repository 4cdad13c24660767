"""Small files that were once misread, each with what it must give."""

import json
from pathlib import Path

import pytest

from relkg.reading import read_document
from tests.support import graph, ingest, run

FOLDER = Path(__file__).parent / "faults"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_file_is_read_as_its_author_sees_it(case, request):
    data = (FOLDER / case["file"]).read_bytes()
    text = read_document(case["file"], data).text
    assert [words for words in case.get("text_must_contain", []) if words not in text] == [], text
    assert [words for words in case.get("text_must_not_contain", []) if words in text] == [], text
    if "relations_must_contain" in case:
        store = request.getfixturevalue("store")
        ingest(store, case["file"], data)
        assert set(case["relations_must_contain"]) <= set(graph(store))
        assert set(case.get("relations_must_not_contain", [])).isdisjoint(graph(store))


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("struck-pdf-a.pdf", "Struck-out text was left out (page 1)."),
        ("struck-office-a.xlsx", "Struck-out text was left out (cell A3"),
        ("docx-hidden-a.docx", "Hidden text was left out (near “The kiln requires a vent hood.”)."),
        ("pptx-hidden-slide-a.pptx", "A hidden slide was left out (slide 2)."),
        ("checkbox-a.docx", "Text beside unticked boxes was left out (near “disk encryption”)."),
    ],
)
def test_the_document_says_what_was_left_out_and_where(name, note):
    (found,) = read_document(name, (FOLDER / name).read_bytes()).left_out
    assert found.startswith(note)


def test_ingest_says_what_was_left_out():
    result = run("ingest", FOLDER / "struck-pdf-a.pdf")
    assert result.code == 0
    assert "struck-pdf-a.pdf: Struck-out text was left out (page 1)." in result.err


def test_an_item_far_down_a_list_is_quoted_without_the_items_between(store):
    names = [f"{first}{second}" for first in ("Zo", "Ka", "Vu", "Mi", "Re", "Ta") for second in "bdklmnp"]
    ingest(store, "list.md", "Orbit requires:\n\n" + "\n".join(f"- {name}ix" for name in names))
    quotes = {name: relation.evidence[0].evidence for name, relation in graph(store).items()}
    assert len(quotes) == len(names)
    assert quotes["Orbit REQUIRES Zodix"] == "Orbit requires:\nZobix\nZodix"
    assert quotes["Orbit REQUIRES Tapix"] == "Orbit requires: … Tapix"
