import pytest

from relkg.domain.schema import load_schema
from relkg.engines.embedded.concept_types import concept_type
from relkg.engines.embedded.finder import Finder
from relkg.engines.embedded.judging import Judge
from relkg.engines.protocol import Brief
from relkg.reading import read_document


def stated(text):
    """What the judge makes of each match, before any cut-off."""
    document = read_document("note.md", text.encode())
    finder = Finder(Brief(document, load_schema()))
    read = [each for passage in document.passages for each in finder.read(passage)]
    judged = (Judge(finder.parser).judge(parsed, match.candidate) for parsed, matches in read for match in matches)
    return [(said, said.stance) for said in judged if said]


def facts(text):
    lines = (f"{c.subject.name} {'not ' * s.negated}{c.type} {c.object.name}" for c, s in stated(text))
    return "; ".join(dict.fromkeys(lines))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Upgrade Zeta, which requires Alpha.", "Zeta REQUIRES Alpha"),
        ("The remaining worker nodes require Alpha.", "worker nodes REQUIRES Alpha"),
        ("Zeta is a built-in component of Alpha.", "Zeta PART_OF Alpha"),
        ("The zorblat component of Alpha uses Beta.", "zorblat USES Beta"),
        ("Zeta version 1.4 requires Alpha v2.0.", "Zeta 1.4 REQUIRES Alpha 2.0"),
        ("The Zeta v1.4 release requires Alpha.", "Zeta 1.4 REQUIRES Alpha"),
        ("Zeta prevents overriding the Alpha profile.", "Zeta PREVENTS overriding the Alpha profile"),
        ("Zeta requires batching.", "Zeta REQUIRES batching"),
        ("A small shim (zorblat) is part of Zeta.", "zorblat PART_OF Zeta"),
        ("Zeta uses a module called zorblat.", "Zeta USES zorblat"),
        ("Zeta is fast. This tool requires Alpha.", "Zeta REQUIRES Alpha"),
        (
            "Zeta governs the design and use of robots.",
            "Zeta APPLIES_TO design of robots; Zeta APPLIES_TO use of robots",
        ),
        ("Banks shall have mechanisms to detect fraud.", "Banks REQUIRES mechanisms to detect fraud"),
        ("The event MPM is based on the worker MPM.", "event MPM USES worker MPM"),
        ("A foreign key constraint needs a unique index.", "foreign key constraint REQUIRES unique index"),
        ("Zeta needs direct access to Alpha.", "Zeta REQUIRES direct access to Alpha"),
        ("Zeta needs 512 MB of memory.", "Zeta REQUIRES memory"),
        ("The next release of Zeta uses Alpha.", "Zeta USES Alpha"),
        ("Zeta is a set of design patterns.", "Zeta SUBTYPE_OF set of design patterns"),
        ("That Directive applies to credit unions.", ""),
    ],
)
def test_names(text, expected):
    assert facts(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zeta's dependency on Alpha is new.", "Zeta REQUIRES Alpha"),
        ("Zeta support for Alpha is new.", "Zeta ENABLES Alpha"),
        ("The compatibility between Zeta and Alpha is good.", "Zeta INTEGRATES_WITH Alpha"),
        ("Zeta fetches images via HTTPS.", "Zeta USES HTTPS"),
        ("Zeta lets you use rolling upgrades.", "Zeta ENABLES rolling upgrades"),
        ("We switched from Alpha to Zeta.", "Zeta REPLACES Alpha"),
        ("Zeta: a message broker for small teams.", "Zeta SUBTYPE_OF message broker"),
        (
            "We test message brokers (Zeta or Alpha).",
            "Zeta SUBTYPE_OF message brokers; Alpha SUBTYPE_OF message brokers",
        ),
        ("Each smart meter shall be accompanied by a safety sheet.", "smart meter REQUIRES safety sheet"),
        ("Banks shall, by the end of each year, publish a risk report.", "Banks REQUIRES risk report"),
        ("The Act of 2020 requires banks to keep an incident log.", "banks REQUIRES incident log"),
        ("Alpha is deprecated; use Zeta instead.", "Zeta REPLACES Alpha"),
        ("Zeta (formerly Alpha) is fast.", "Zeta REPLACES Alpha"),
        ("To use Zeta, Alpha must be installed.", "Zeta REQUIRES Alpha"),
        ("Zeta has built-in support for compression.", "Zeta ENABLES compression"),
        ("Support for Alpha was dropped in Zeta 3.0.", "Zeta not ENABLES Alpha"),
        ("Zeta no longer ships with Alpha.", "Alpha not PART_OF Zeta"),
        ("We list backup agents for Zeta that require Alpha.", "backup agents REQUIRES Alpha"),
        ("Zeta, like Alpha, is a message broker.", "Zeta SUBTYPE_OF message broker"),
        (
            "‘Carrier’ means a railway or an airline.",
            "railway SUBTYPE_OF Carrier; airline SUBTYPE_OF Carrier",
        ),
        ("The Zeta Act applies neither to banks nor to them.", "Zeta Act not APPLIES_TO banks"),
        ("The Zeta Act applies without prejudice to the Alpha Act.", ""),
        ("Regulators shall require banks to reply.", ""),
        ("Banks may close an account where:\n\n(a) the customer no longer needs credit cards.\n", ""),
        ("By using Zeta, you can prevent data loss.", "Zeta PREVENTS data loss"),
        ("Zeta is not available without Alpha.", "Zeta REQUIRES Alpha"),
        ("Zeta can be used with Alpha.", "Zeta INTEGRATES_WITH Alpha"),
        ("Find agents that depend on Alpha.", ""),
        ("Remove zorblat from Zeta.", ""),
        ("Zorblat was not removed from Zeta.", ""),
    ],
)
def test_constructions(text, expected):
    assert facts(text) == expected


def test_a_header_is_the_cue_of_its_column():
    text = "| Name | Depends on | Replacement | Size |\n|---|---|---|---|\n| Beta | Zeta, Go | Gamma | Large |\n"
    expected = "Beta REQUIRES Zeta; Beta REQUIRES Go; Gamma REPLACES Beta"
    assert facts(text + "| Delta | none | - | 3 |\n") == expected


@pytest.mark.parametrize(
    ("text", "negated", "qualifiers"),
    [
        ("Zorblat is a component of Zeta version 1.3 and earlier.", False, {"context_hint": "in Zeta 1.3 and earlier"}),
        ("Zorblat was introduced in Zeta v1.1.", False, {"since": "Zeta 1.1"}),
        ("Zorblat was removed from Zeta in v1.4.", True, {"until": "v1.4"}),
        ("Zorblat was removed in the Zeta 1.4 release.", True, {"until": "Zeta 1.4"}),
        ("We regret the removal of Zorblat from Zeta.", True, {}),
        ("As of v1.4, Zeta no longer has Zorblat.", True, {"until": "v1.4"}),
        ("(Zeta no longer includes Zorblat.)", True, {}),
    ],
)
def test_a_part_and_its_ending_have_the_same_names(text, negated, qualifiers):
    ((found, stance),) = stated(text)
    assert (found.subject.name, found.type, found.object.name) == ("Zorblat", "PART_OF", "Zeta")
    assert (stance.negated, stance.ending, stance.hedged) == (negated, negated, False)
    assert found.qualifiers.given() == qualifiers


def test_a_planned_removal_ends_nothing():
    assert facts("We plan to remove Zorblat from Zeta.") == ""


def test_a_protocol_keeps_its_version():
    assert facts("TLS 1.3 removes RSA.") == "RSA not PART_OF TLS 1.3"


def test_a_defined_term_is_kept_whole():
    assert facts("Zeta prevents major incidents.") == "Zeta PREVENTS incidents"
    found, _ = stated("# Zeta\n\n‘major incident’ means an outage. Zeta prevents major incidents.")[-1]
    assert found.object.name == "major incidents"
    assert (found.object.standing.defined, found.object.standing.repeats) == (True, 2)
    assert found.subject.standing.in_heading


@pytest.mark.parametrize(
    ("name", "kind"), [("Maria Zorb", "Person"), ("Mozilla", "Organisation"), ("SAML", "Standard")]
)
def test_not_every_name_is_a_product(name, kind):
    ((found, _),) = stated(f"Zeta relies on {name}.")
    assert concept_type(found.object, load_schema(), {}, name) == kind


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Smoking causes lung cancer and heart disease.", "Smoking CAUSES lung cancer; Smoking CAUSES heart disease"),
        ("Zeta requires a security and privacy policy.", "Zeta REQUIRES security and privacy policy"),
        ("Data loss is caused by audit logging.", "audit logging CAUSES Data loss"),
        ("Zeta is the successor to access control.", "Zeta REPLACES access control"),
        ("Access control was replaced by Zeta.", "Zeta REPLACES Access control"),
        ("Zeta has been superseded by Alpha.", "Alpha REPLACES Zeta"),
        ("Inflation results in lower purchasing power.", "Inflation CAUSES lower purchasing power"),
        ("Support for Alpha was removed from Zeta.", "Zeta not ENABLES Alpha"),
        (
            "Zeta requires operators to implement risk management.",
            "Zeta REQUIRES risk management; operators REQUIRES risk management",
        ),
    ],
)
def test_what_the_parser_is_apt_to_misread(text, expected):
    assert set(facts(text).split("; ")) == set(expected.split("; "))
