import pytest

from relkg.reading import read_document, read_text

LAW = """\
Whereas:

(1) Ferries carry many people.

(2) Harbours should be safe.

HAVE ADOPTED THIS REGULATION:

CHAPTER I

Article 1

Duties of masters

1. A master shall keep a log.

The log shall be legible.

2. A master shall:

(g) sound the horn;

(h) check the following:

(i) the anchor;

(ii) the winch;

(i) count the passengers.

Infants count too.

(j) lock the ramp.

Point (g) shall not apply at night.

Article 2

Amendments

The Harbour Act is amended as follows:

(1) paragraph 3 is replaced by the following:

‘3. Pilots shall be sober.

4. Tugs shall be lit.’;

(2) paragraph 9 is deleted.

Done at Brussels, 1 May 2024.

ANNEX III

4. Cargo:

(a) livestock;

5. Inspections

5.1. Inspectors shall come yearly.

6. Records are public.

Section B

1. Barges are exempt.
"""
POLICY = """\
# Site policy

Read this first.

## 5. Visitors

Visitors are welcome.

5.2 The Front Desk must:

(a) check identity; and

(b) issue a badge.

5.3 Guests must carry:

- a helmet

## Getting there

1. Take the tram.

## Leaving

1. Return the badge.
"""


@pytest.mark.parametrize(
    ("words", "locator"),
    [
        ("Harbours should", "Recital 2"),
        ("keep a log", "Article 1(1)"),
        ("legible", "Article 1(1)"),
        ("the winch", "Article 1(2)(h)(ii)"),
        ("count the passengers", "Article 1(2)(i)"),
        ("Infants", "Article 1(2)(i)"),
        ("at night", "Article 1(2)"),
        ("Tugs", "Article 2(1)"),
        ("paragraph 9", "Article 2(2)"),
        ("Brussels", None),
        ("livestock", "Annex III(4)(a)"),
        ("Inspectors", "Annex III(5.1)"),
        ("Records", "Annex III(6)"),
        ("Barges", "Annex III, Section B(1)"),
    ],
)
def test_a_law_is_cited_by_its_provisions(words, locator):
    document = read_text(LAW)
    assert document.locator_at(document.text.index(words)) == locator


@pytest.mark.parametrize(
    ("words", "locator"),
    [
        ("Read this", "Site policy"),
        ("welcome", "5. Visitors"),
        ("Front Desk", "5.2"),
        ("issue a badge", "5.2(b)"),
        ("helmet", "5.3"),
        ("tram", "Getting there"),
    ],
)
def test_a_policy_is_cited_by_its_clauses_or_else_its_headings(words, locator):
    document = read_document("policy.md", POLICY.encode())
    assert document.locator_at(document.text.index(words)) == locator


def test_a_quote_from_a_lead_in_to_an_item_is_cited_by_the_item():
    document = read_text(LAW)
    at = document.text.index
    assert document.locator_of(at("A master shall:"), at("horn")) == "Article 1(2)(g)"
    assert document.locator_of(at("Ferries"), at("be safe")) == "Recital 1"


def test_sections_cover_the_text():
    document = read_text(LAW)
    assert "".join(document.text[section.start : section.end] for section in document.sections) == document.text
    titles = [section.title for section in document.sections if section.kind in ("recital", "article")]
    assert titles == ["Recital 1", "Recital 2", "Article 1 Duties of masters", "Article 2 Amendments"]
    assert read_text("").sections == () and read_text("").locator_at(0) is None


def test_what_comes_before_the_first_heading_stands_under_the_title():
    document = read_document("post.md", b"---\ntitle: Moving on\n---\n\nZeta uses Alpha.\n\n## Why\n\nIt is fast.\n")
    start = document.text.index("Zeta")
    assert document.locator_of(start, start + 4) == "Moving on"
