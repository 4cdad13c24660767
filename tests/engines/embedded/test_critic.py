from importlib.resources import files

import pytest

from relkg.domain.proposals import KIND_OF_FINDING
from relkg.domain.records import Assertion
from relkg.domain.schema import load_schema
from relkg.engines.embedded.critic import Critic
from relkg.engines.protocol import Brief
from relkg.reading import read_text
from tests.support import run, write_lines


def findings(text, *facts):
    document = read_text(text)
    kept = [Assertion(a, kind, b, 0.9, text, more.pop("wording", "uses"), **more) for a, kind, b, more in facts]
    found = Critic(Brief(document, load_schema())).reflect(document.passages[0], kept).findings
    assert all(finding.reason for finding in found)
    return [(finding.code, finding.new_type) for finding in found]


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("setup screenshot", "domain_knowledge"),
        ("30 days", "connectable"),
        ("my-bucket", "lasting_value"),
        ("next release", "lasting_value"),
        ("remaining fields", "self_explanatory"),
        ("minutes", "connectable"),
        ("priorities", "self_explanatory"),
        ("risk management", None),
        ("Next Generation Firewall", None),
    ],
)
def test_concepts_that_fail_a_test(name, test):
    assert findings(f"Zeta uses {name}.", ("Zeta", "USES", name, {})) == ([(test, "")] if test else [])


def test_a_term_that_the_document_defines_is_not_doubted():
    assert findings("‘event’ means any outage. Zeta uses events.", ("Zeta", "USES", "events", {})) == []


@pytest.mark.parametrize(
    ("text", "fact", "expected"),
    [
        ("TLS 1.2 replaces TLS 1.3.", ("TLS 1.2", "REPLACES", "TLS 1.3", {}), ("wrong_direction", "")),
        ("Zeta includes Zeta 2.1.", ("Zeta 2.1", "PART_OF", "Zeta", {}), ("wrong_relation_type", "VERSION_OF")),
        ("Fraud includes card fraud.", ("card fraud", "PART_OF", "Fraud", {}), ("wrong_relation_type", "SUBTYPE_OF")),
        (
            "Zeta is a login protocol.",
            ("Zeta", "SUBTYPE_OF", "login protocol", {"subject_type": "Product", "object_type": "Standard"}),
            ("wrong_concept_type", "Standard"),
        ),
    ],
)
def test_doubtful_facts(text, fact, expected):
    assert findings(text, fact) == [expected]


def test_the_vaguer_of_two_readings_of_one_phrase_is_redundant():
    facts = ("Zeta", "USES", "audits", {}), ("Zeta", "USES", "annual audits", {})
    assert findings("Zeta uses annual audits.", *facts) == [("nonexistent_relationship", "")]


def test_the_sample_has_every_kind_of_finding(store):
    assert run("ingest", str(files("relkg") / "sample")).code == 0
    found = {each["finding"] for each in run("queue", "proposals", "--json").records}
    assert found == {*KIND_OF_FINDING, "retraction"} - {"nonexistent_relationship"}


def test_a_word_that_the_document_capitalises_is_not_doubted():
    text = "Zeta uses Functions. We list the Functions, since all Functions matter."
    assert findings(text, ("Zeta", "USES", "Functions", {})) == []


def test_a_part_that_the_text_calls_a_part_is_not_retyped():
    fact = ("card fraud", "PART_OF", "fraud", {"wording": "part of"})
    assert findings("We treat card fraud as part of fraud.", fact) == []


def test_eval_scores_by_type_and_flag(tmp_path):
    def line(text, subject, kind, target, **flags):
        return {
            "id": text,
            "text": text,
            "relations": [{"subject": subject, "relation_type": kind, "object": target, **flags}],
        }

    lines = [
        line("Zeta does not require Alpha.", "Zeta", "REQUIRES", "Alpha", is_negated=True),
        line("Zeta uses Alpha.", "Alpha", "USES", "Zeta"),
        line("Nothing happens.", "Orion", "USES", "Vega"),
    ]
    scores = {
        row.pop("name"): row for row in run("eval", write_lines(tmp_path / "gold.jsonl", lines), "--json").records
    }
    assert scores["all"] == {"precision": 0.5, "recall": 0.3333, "f1": 0.4, "right": 1, "predicted": 2, "labelled": 3}
    assert (scores["REQUIRES"]["f1"], scores["USES"]["f1"], scores["is_negated"]["f1"]) == (1, 0, 1)
