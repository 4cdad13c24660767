import re
from pathlib import Path

import pytest

from benchmarks.not_facts import measure
from relkg.domain.schema import load_schema
from relkg.engines.embedded.candidates import Candidate
from relkg.engines.embedded.engine import EmbeddedEngine
from relkg.engines.embedded.judging import Judge
from relkg.engines.embedded.parser import Parser
from relkg.engines.embedded.units import units_of
from relkg.engines.protocol import Brief
from relkg.reading import read_document


def judged(text, subject="Zeta", kind="USES", target="Alpha", *, implied=False):
    """What the judge says of two bare spans, as any finder could give them."""
    document = read_document("note.md", text.encode())
    one, other = (re.search(re.escape(name), document.text).span() for name in (subject, target))
    parser = Parser(Brief(document, load_schema()))
    units = (unit for at in range(len(document.sentences)) for unit in units_of(document, at))
    for parsed in parser.parse(unit for unit in units if unit.pieces[0][0] <= max(one, other)[0] < unit.pieces[-1][1]):
        return (Judge(parser).implied if implied else Judge(parser).judge)(parsed, Candidate(one, kind, other))
    return None


def verdict(said):
    if said is None:
        return "nothing"
    stance = said.stance
    return "ending" if stance.ending else "denial" if stance.negated else "hedged" if stance.hedged else "fact"


VERDICTS = {
    "fact": [
        "We confirmed that Zeta uses Alpha.",
        "The audit found that Zeta uses Alpha.",
        "Do not forget that Zeta uses Alpha.",
        "Because Zeta uses Alpha, it is slow.",
        "Zeta never fails to use Alpha.",
        "Zeta not only uses Alpha but also runs fast.",
        "Zeta, which uses Alpha, does not run on Windows.",
        "Zeta uses Alpha. No other database works.",
        "Zeta is a scheduler. It uses Alpha.",
        "There is no doubt that Zeta uses Alpha.",
        "According to the manual, Zeta uses Alpha.",
        "Contrary to the rumour, Zeta uses Alpha.",
        "Zeta does not use Beta, only Alpha.",
    ],
    "hedged": [
        "A blog claims that Zeta uses Alpha.",
        "Zeta is rumoured to use Alpha.",
        "The vendor boasts that Zeta uses Alpha.",
        "Zeta allegedly uses Alpha.",
        "According to an insider, Zeta uses Alpha.",
        "Under the mayor's plan, Zeta uses Alpha.",
        "Zeta used Alpha.",
        "Alpha was the first store used by Zeta.",
        "Beta allows Zeta to use Alpha.",
    ],
    "denial": [
        "It is a myth that Zeta uses Alpha.",
        "We ruled out that Zeta uses Alpha.",
        "At no point does Zeta use Alpha.",
        "Zeta refuses to use Alpha.",
        "Not for a moment does Zeta use Alpha.",
        "Zeta uses Alpha. Actually, no, it doesn't.",
        "Every service but Zeta uses Alpha.",
        "Zeta uses Beta instead of Alpha.",
        "Zeta compresses files without using Alpha.",
        "Does Zeta use Alpha? No.",
        "We thought that Zeta uses Alpha. We were wrong.",
        "| Claim | True? |\n|---|---|\n| Zeta uses Alpha | No |\n",
        "Common myths:\n\n- Zeta uses Alpha.\n",
    ],
    "ending": [
        "Zeta no longer uses Alpha.",
        "Zeta stopped using Alpha.",
        "Zeta previously used Alpha.",
        "Zeta used to use Alpha.",
        "Zeta migrated from Alpha to Beta.",
        "Zeta has dropped Alpha.",
        "Back then, Zeta used Alpha.",
        "Zeta has ended its use of Alpha.",
    ],
    "nothing": [
        "We found no evidence that Zeta uses Alpha.",
        "Nobody has disproved that Zeta uses Alpha.",
        "Zeta plans to use Alpha.",
        "Our tests failed to show that Zeta uses Alpha.",
        "Verify that Zeta uses Alpha.",
        "Under the proposal, Zeta uses Alpha.",
        "Zeta will use Alpha next year.",
        "Suppose Zeta uses Alpha.",
        "In our toy example, Zeta uses Alpha.",
        "Zeta is not a tool that uses Alpha.",
        "Unlike Zeta, Beta uses Alpha through a proxy.",
        "Zeta would have used Alpha.",
        "Open question: does Zeta use Alpha",
        'Type "Zeta uses Alpha" into the box.',
        "Zeta has not stopped using Alpha.",
        "Zeta calls Beta. It uses Alpha.",
        "Zeta, which uses Alpha, is being deprecated.",
    ],
}


@pytest.mark.parametrize(("expected", "text"), [(kind, text) for kind, texts in VERDICTS.items() for text in texts])
def test_what_counts_as_said(expected, text):
    assert verdict(judged(text)) == expected


@pytest.mark.parametrize(
    ("text", "qualifiers"),
    [
        ("Zeta does not use Alpha on Windows.", {"context_hint": "on Windows"}),
        ("In test mode, Zeta does not use Alpha.", {"context_hint": "in test mode"}),
        ("Zeta uses Alpha unless the data are encrypted.", {"exception": "unless the data are encrypted"}),
        ("Zeta has used Alpha since 25 May 2018.", {"since": "25 May 2018"}),
        ("Zeta used Alpha until March 2024.", {"until": "March 2024"}),
        ("As of v3.0, Zeta does not use Alpha.", {"until": "v3.0"}),
        # A scope would make an exception of each of these, and hide the dispute.
        ("In fact, Zeta does not use Alpha at all.", {}),
        ("In our tests, Zeta did not use Alpha in any configuration.", {}),
        ("Zeta does not use Alpha and runs on Linux.", {}),
        ("On closer inspection, Zeta does not use Alpha, for security reasons.", {}),
        ("According to the audit, Zeta does not use Alpha, which surprised us.", {}),
    ],
)
def test_qualifiers(text, qualifiers):
    assert judged(text).qualifiers.given() == qualifiers


@pytest.mark.parametrize(
    ("rest", "scope"),
    [
        (" used solely for research.", "used solely for research"),
        (" or AI models, including their output, developed for research.", "developed for research"),
        (":\n\n(a) in schools;\n\n(b) at sea.\n", "(a) in schools; (b) at sea"),
    ],
)
def test_a_carve_out_keeps_its_words(rest, scope):
    said = judged(f"The Zeta Act does not apply to AI systems{rest}", "Zeta Act", "APPLIES_TO", "AI systems")
    assert (verdict(said), said.object.name, said.qualifiers.context_hint) == ("denial", "AI systems", scope)


@pytest.mark.parametrize(
    ("text", "scope"),
    [("Most brokers use Alpha.", "for most brokers"), ("The fee applies to brokers that use Alpha.", "in some cases")],
)
def test_what_holds_of_only_some_is_conditional(text, scope):
    said = judged(text, "brokers")
    assert (said.stance.conditional, said.qualifiers.context_hint) == (True, scope)


def test_a_wider_name_is_a_kind_of_a_narrower_only_within_a_scope():
    assert judged("Brokers are classified as risky brokers.", "Brokers", "SUBTYPE_OF", "risky brokers") is None
    said = judged("Brokers used for trading are risky brokers.", "Brokers", "SUBTYPE_OF", "risky brokers")
    assert said.qualifiers.context_hint == "Brokers used for trading"


@pytest.mark.parametrize("kind", ["broker", "proxy"])
def test_a_term_that_means_one_thing_or_another_is_a_kind_of_neither(kind):
    assert judged("‘relay’ means a broker or a proxy.", "relay", "SUBTYPE_OF", kind) is None


def test_the_evidence_takes_in_the_denial():
    text = "Zeta uses Alpha. No, that is wrong."
    assert text[slice(*judged(text).evidence)] == text


def test_an_announced_removal_does_not_support_the_present():
    said = judged("Alpha, a component of Zeta, was deprecated in v1.2 and removed in v1.4.", "Alpha", "PART_OF", "Zeta")
    assert (verdict(said), said.qualifiers.until) == ("ending", "v1.4")


def test_names():
    assert judged("Zeta leads to fewer errors.", kind="CAUSES", target="errors").object.name == "fewer errors"
    assert judged("Zeta uses the Alpha.", target="the Alpha").object.name == "Alpha"
    assert judged("Zeta uses a store (Alpha 2, mostly).", target="Alpha 2").object.name == "Alpha 2"
    assert judged("Zeta requires March 2024.", kind="REQUIRES", target="March 2024") is None


def test_a_migration_ends_the_use_of_the_old():
    (said,) = judged("Ledgerly migrated from Alpha to Zeta in 2023.", kind="REPLACES", implied=True)
    assert (said.subject.name, said.type, said.object.name) == ("Ledgerly", "USES", "Alpha")
    assert (verdict(said), said.qualifiers.until) == ("ending", "2023")


def test_few_sentences_that_state_no_fact_give_one():
    false, missed, lines, denied = measure(Path(__file__).parents[3] / "benchmarks/data/not-facts.jsonl")
    assert len(false) <= 0.08 * lines
    assert len(missed) <= 0.4 * denied


def test_a_sentence_that_seems_to_state_opposites_states_neither():
    document = read_document("note.md", b"The court may reduce or increase the fine.")
    found = EmbeddedEngine(Brief(document, load_schema())).extract(document.passages[0]).assertions
    assert not {"CAUSES", "PREVENTS"} & {said.relation_type for said in found}


def test_a_denial_does_not_reach_a_name_inside_its_object():
    assert judged("Zeta does not apply to research on Alpha.", kind="APPLIES_TO") is None
