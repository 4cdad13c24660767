from dataclasses import replace

import pytest

from relkg.domain.gate import Gate, once_each, over_share
from relkg.domain.records import Assertion, Concept, Extraction, Term
from relkg.domain.schema import load_schema
from relkg.domain.thresholds import Thresholds
from relkg.reading import read_text

GOOD = Assertion("Zeta", "REQUIRES", "Alpha", 0.9, "Zeta requires Alpha.", "requires")


def gate(text=None, **more):
    return Gate(load_schema(), Thresholds(), document=text and read_text(text), **more)


def admit(through=None, **changes):
    return (through or gate()).admit_given([replace(GOOD, **changes)])[0]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"relation_type": "LIKES"}, "not a type"),
        ({"type_confidence": 0.69}, "confidence"),
        ({"type_confidence": 1.01}, "confidence"),
        ({"type_confidence": float("nan")}, "confidence, 0,"),
        ({"predicate_raw": " "}, "empty"),
        ({"evidence": ""}, "empty"),
        ({"object": "the zetas"}, "subject is the object"),
        *[({"relation_type": kind, "is_negated": True}, "denied") for kind in ("PART_OF", "SUBTYPE_OF", "VERSION_OF")],
        *[({"object": name}, "structural") for name in ("Article 12", "Annex III", "Recital 28", "Article 5(1)(a)")],
        *[({"subject": name}, "pronoun") for name in ("It", "they")],
        *[({"object": name}, "generic") for name in ("Market", "Health", "the system")],
        ({"object": "--"}, "no name"),
        ({"object": "x" * 400}, "too long"),
        ({"evidence": "We bought Zeta, Beta and Alpha."}, "share a list"),
        ({"predicate_raw": "and"}, "share a list"),
        ({"predicate_raw": "includes", "evidence": "Zeta includes Alpha."}, "only PART_OF"),
    ],
)
def test_what_fails_is_set_aside_with_its_reason(changes, reason):
    assert reason in admit(**changes).why


@pytest.mark.parametrize(
    "changes",
    [
        {"type_confidence": 0.7},
        {"type_confidence": 0.1 + 0.6},
        {"type_confidence": 1},
        {"is_negated": True},
        {"subject": "WHO"},
        {"relation_type": "PART_OF", "predicate_raw": "includes", "evidence": "Alpha includes Zeta."},
        {"relation_type": "INTEGRATES_WITH", "evidence": "Zeta and Alpha work together."},
    ],
)
def test_what_passes(changes):
    assert admit(**changes).set_aside is None


def test_an_end_outside_the_catalogue_costs_only_its_own_assertion():
    found = Extraction([Concept("Zeta", "Product"), Concept("Alpha")], [replace(GOOD, object="Beta"), GOOD])
    bad, good = gate().admit(found)
    assert "catalogue" in bad.why
    assert (good.set_aside, good.assertion.subject_type) == (None, "Product")


def test_an_alternative_equal_to_the_type_is_cleared():
    cleared = admit(alt_type="REQUIRES", alt_type_confidence=0.8).assertion
    assert (cleared.alt_type, cleared.alt_type_confidence) == (None, None)
    assert admit(alt_type="USES", alt_type_confidence=0.8).assertion.alt_type == "USES"


@pytest.mark.parametrize(
    "quote",
    ['zeta  requires Alpha for its "nightly" builds.', "Zeta requires Alpha ... builds."],
)
def test_a_near_quote_becomes_the_documents_own_words(quote):
    sentence = "Zeta requires Alpha for its “nightly” builds."
    through = gate(f"Good news 🎉 for 数据 teams. {sentence} Nothing else does.")
    kept = admit(through, evidence=quote, start=0, end=5).assertion
    assert kept.evidence == through.document.text[kept.start : kept.end] == sentence


@pytest.mark.parametrize("quote", ["Alpha is vital to Zeta.", "Zeta requires Alpha for all of its nightly builds."])
def test_an_invented_quote_is_set_aside(quote):
    through = gate("Zeta requires Gamma for all of its nightly builds.")
    assert "not in the document" in admit(through, evidence=quote).why


def test_the_glossary_rescues_a_generic_word():
    assert admit(gate(glossary=[Term("Market")]), object="Market").set_aside is None


@pytest.mark.parametrize(("title", "subject"), [("Data Act", "Data Act"), ("", "This Regulation")])
def test_a_self_reference_resolves_to_the_title(title, subject):
    gated = admit(gate(title=title), subject="This Regulation")
    assert (gated.set_aside, gated.assertion.subject) == (None, subject)


def test_a_self_reference_within_a_name_resolves_too():
    gated = admit(gate(title="Data Act"), object="infringements of this Regulation")
    assert gated.assertion.object == "infringements of the Data Act"


@pytest.mark.parametrize(
    ("kind", "evidence", "demoted"),
    [
        ("APPLIES_TO", "Zeta governs Alpha.", False),
        ("APPLIES_TO", "Zeta was seen near Alpha.", True),
        ("INTEGRATES_WITH", "Zeta interoperates with Alpha.", False),
        ("INTEGRATES_WITH", "Zeta was seen near Alpha.", True),
        ("APPLIES_TO", "Zeta 는 모든 Alpha 에 적용되는 규정입니다.", False),
    ],
)
def test_two_types_need_a_cue(kind, evidence, demoted):
    kept = admit(relation_type=kind, evidence=evidence).assertion
    assert (kept.relation_type, kept.suggested_type) == (("ASSOCIATED_WITH", kind) if demoted else (kind, None))


@pytest.mark.parametrize(("typed", "excess"), [(0, "bc"), (7, "bc"), (8, "c"), (12, "")])
def test_the_least_confident_associations_go_over_a_fifth(typed, excess):
    assert over_share([("c", 0.7), ("a", 0.9), ("b", 0.8)], typed, Thresholds()) == set(excess)


def test_equal_assertions_count_once_and_a_passing_one_wins():
    same = [admit(type_confidence=0.5), admit(), admit(subject="ZETA", evidence="zeta  requires Alpha.")]
    others = [admit(is_negated=True), admit(evidence="Zeta needs Alpha.")]
    assert once_each(same + others) == [same[1], *others]
