from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from relkg.domain.records import Term
from relkg.domain.schema import load_schema
from relkg.engines.embedded.engine import EmbeddedEngine
from relkg.engines.protocol import Brief
from relkg.errors import RelkgError
from relkg.reading import read_document, read_text


def extract(text, custom="", **options):
    document = read_document("note.md", text.encode()) if "\n" in text else read_text(text)
    engine = EmbeddedEngine(Brief(document, load_schema(custom), **options))
    found = [engine.extract(passage) for passage in document.passages]
    for extraction in found:
        for claim in extraction.assertions:
            assert claim.evidence == document.text[claim.start : claim.end]
            assert claim.predicate_raw
            assert 0 < claim.likelihood < 1
    return found


def assertions(text, **options):
    return [claim for extraction in extract(text, **options) for claim in extraction.assertions]


def triples(text, **options):
    return "; ".join(f"{a.subject} {a.relation_type} {a.object}" for a in assertions(text, **options))


def concept_types(text, **options):
    return {concept.name: concept.type for found in extract(text, **options) for concept in found.concepts}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zeta requires Alpha.", "Zeta REQUIRES Alpha"),
        ("containerd replaces dockershim.", "containerd REPLACES dockershim"),
        ("TLS 1.3 supersedes TLS 1.2.", "TLS 1.3 REPLACES TLS 1.2"),
        ("C++ uses RAII.", "C++ USES RAII"),
        ("Node.js uses libuv.", "Node.js USES libuv"),
        ("Service A requires Service B.", "Service A REQUIRES Service B"),
        ("Rate limiting prevents brute-force attacks.", "Rate limiting PREVENTS brute-force attacks"),
        ("Smoking causes cancer.", "Smoking CAUSES cancer"),
        ("Alpha is required by Zeta.", "Zeta REQUIRES Alpha"),
        ("Zeta uses Alpha, Beta and Gamma.", "Zeta USES Alpha; Zeta USES Beta; Zeta USES Gamma"),
        ("Zeta, which depends on Alpha, is fast.", "Zeta REQUIRES Alpha"),
        ("We saw a memory leak caused by Zeta.", "Zeta CAUSES memory leak"),
        ("Zeta is part of Alpha.", "Zeta PART_OF Alpha"),
        ("Zeta consists of Alpha and Beta.", "Alpha PART_OF Zeta; Beta PART_OF Zeta"),
        ("Zeta is a message broker.", "Zeta SUBTYPE_OF message broker"),
        ("Zeta, a fork of Alpha, is fast.", "Zeta VERSION_OF Alpha"),
        ("We like message brokers such as Zeta.", "Zeta SUBTYPE_OF message brokers"),
        ("We tested Zeta and other message brokers.", "Zeta SUBTYPE_OF message brokers"),
        ("Message brokers include Zeta.", "Zeta SUBTYPE_OF Message brokers"),
        ("‘Smart meter’ means an electronic device.", "Smart meter SUBTYPE_OF electronic device"),
        ("Zeta is compatible with Alpha.", "Zeta INTEGRATES_WITH Alpha"),
        ("Zeta enables single sign-on.", "Zeta ENABLES single sign-on"),
        ("Credit unions are subject to the Zeta Act.", "Zeta Act APPLIES_TO Credit unions"),
        ("This Regulation applies to payment providers.", "This Regulation APPLIES_TO payment providers"),
        ("Grid operators shall keep an incident log.", "Grid operators REQUIRES incident log"),
        ("Alpha was removed in favour of Zeta.", "Zeta REPLACES Alpha"),
        ("We replaced Alpha with Zeta.", "Zeta REPLACES Alpha"),
        ("Zeta is associated with Alpha.", "Zeta ASSOCIATED_WITH Alpha"),
        ("🙂 The Zeta Access Layer (ZAL) uses Alpha.", "Zeta Access Layer USES Alpha"),
        ("Zeta cannot run without Alpha.", "Zeta REQUIRES Alpha"),
        ("Zeta only works with Alpha.", "Zeta REQUIRES Alpha"),
        ("Zeta makes Alpha possible.", "Zeta ENABLES Alpha"),
        ("Zeta and Alpha work together.", "Zeta INTEGRATES_WITH Alpha"),
        ("Backups are encrypted using AES.", "Backups USES AES"),
        ("The Zeta project supports the FTP and SFTP protocols.", "Zeta ENABLES FTP; Zeta ENABLES SFTP"),
        ("The edge firewall blocks inbound SSH connections.", "edge firewall PREVENTS inbound SSH connections"),
        ("Banks shall have in place, inter alia, a recovery plan.", "Banks REQUIRES recovery plan"),
        ("This function requires Alpha.", ""),
        ("Article 5 of the Zeta Act applies to credit unions.", "Zeta Act APPLIES_TO credit unions"),
        ("Does Zeta require Alpha?", ""),
        ("If Zeta requires Alpha, call us.", ""),
        ("Zeta, Alpha and Beta are on the agenda.", ""),
        ("Article 12 requires Annex III.", ""),
        ("You need Zeta.", ""),
        ("2.4 Section 2.1 does not apply to incidents that the team has already announced.", ""),
    ],
)
def test_relations(text, expected):
    assert triples(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("To run Zeta, you need Alpha.", "Zeta REQUIRES Alpha"),
        ("Zeta is only available with Alpha.", "Zeta REQUIRES Alpha"),
        ("Message brokers, especially Zeta, are fast.", "Zeta SUBTYPE_OF Message brokers"),
        ("We run a message broker, Zeta.", "Zeta SUBTYPE_OF message broker"),
        ("Alpha will be removed in a future release in favor of Zeta.", "Zeta REPLACES Alpha"),
        ("The outage was due to a memory leak.", "memory leak CAUSES outage"),
        (
            "The kernel has two main components: the scheduler and the network stack.",
            "scheduler PART_OF kernel; network stack PART_OF kernel",
        ),
    ],
)
def test_the_encoder_finds_what_no_pattern_does(text, expected):
    assert triples(text) == expected


@pytest.mark.parametrize("name", ["Zeta", "zorblat", "kube-proxy", "Go", "Spark", "NIS2", "Acme Cloud", "etcd"])
@pytest.mark.parametrize(
    ("cue", "kind"),
    [
        ("blocks", "PREVENTS"),
        ("needs", "REQUIRES"),
        ("triggers", "CAUSES"),
        ("works with", "INTEGRATES_WITH"),
    ],
)
def test_short_sentences_survive_any_name(name, cue, kind):
    assert triples(f"{name} {cue} Alpha.") == f"{name} {kind} Alpha"
    assert triples(f"Alpha {cue} {name}.") == f"Alpha {kind} {name}"


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("Zeta does not require Alpha.", (True, False, False)),
        ("Zeta doesn’t require Alpha.", (True, False, False)),
        ("Zeta no longer uses Alpha.", (True, False, False)),
        ("Zeta has dropped support for Alpha.", (True, False, False)),
        ("Zeta never uses Alpha.", (True, False, False)),
        ("Zeta uses neither Alpha nor Beta.", (True, False, False)),
        ("Neither Zeta nor Beta uses Alpha.", (True, False, False)),
        ("Zeta is incompatible with Alpha.", (True, False, False)),
        ("Zeta not only uses Alpha but also runs fast.", (False, False, False)),
        ("Zeta may require Alpha.", (False, True, False)),
        ("It is possible that Zeta requires Alpha.", (False, True, False)),
        ("Zeta is not able to use Alpha.", (True, False, False)),
        ("Banks shall apply strong authentication where the payer is abroad.", (False, False, True)),
        ("Without prejudice to the treaty, the Zeta Act applies to credit unions.", (False, False, False)),
        ("If auditing is on, Zeta requires Alpha.", (False, False, True)),
    ],
)
def test_flags(text, flags):
    assert {(a.is_negated, a.is_hedged, a.is_conditional) for a in assertions(text)} == {flags}


def test_scope_and_condition_become_the_hint():
    (scoped,) = assertions("NIS2 requires risk management for essential entities.")
    assert (scoped.object, scoped.context_hint) == ("risk management", "for essential entities")
    assert assertions("Zeta requires Alpha when auditing is on.")[0].context_hint == "when auditing is on"


def test_only_close_types_have_an_alternative():
    clear = assertions("Zeta requires Alpha. Zeta supports incremental backups.")
    close = assertions("Zeta relies on Beta. The Card Gateway implements 3-D Secure.")
    assert [each.alt_type for each in clear] == [None, None]
    assert [{each.relation_type, each.alt_type} for each in close] == [{"REQUIRES", "USES"}, {"USES", "ENABLES"}]
    assert all(each.type_confidence - each.alt_type_confidence < 0.15 for each in close)


def test_pronoun_stands_for_the_previous_subject():
    text = "Zeta is fast. It requires Alpha."
    (claim,) = assertions(text)
    assert (claim.subject, claim.cross_sentence, claim.evidence) == ("Zeta", True, text)


def test_items_are_read_with_their_lead_in():
    text = "Grid operators shall have:\n\n(a) an incident log;\n\n(b) a recovery plan.\n"
    assert triples(text) == "Grid operators REQUIRES incident log; Grid operators REQUIRES recovery plan"
    last = assertions(text)[-1].evidence
    assert last.startswith("Grid operators")
    assert last.endswith("recovery plan.")


def test_a_lead_in_that_is_whole_does_not_reach_into_its_items():
    assert triples("Here are the notes for Zeta:\n\n- Alpha uses Beta\n- Gamma\n") == "Alpha USES Beta"


def test_an_excepted_member_of_a_list_is_denied():
    found = {a.object: a.is_negated for a in assertions("Zeta requires Alpha but not Beta.")}
    assert found == {"Alpha": False, "Beta": True}


def test_sentences_in_table_cells():
    assert triples("| Name | Note |\n|---|---|\n| Beta | Zeta requires Alpha. |\n") == "Zeta REQUIRES Alpha"


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ('reading = "reports to"', "Zeta reports to Alpha."),
        ('reading = "x"\ncues = ["reported to"]', "Zeta reports to Alpha."),
        ('reading = "is funded by"', "Zeta is funded by Alpha."),
        ('reading = "is funded by"', "Alpha funds Zeta."),
        ('reading = "x"\nreverse_cues = ["audits"]', "Zeta was audited by Alpha last year."),
        ('reading = "is a subsidiary of"', "Zeta, a subsidiary of Alpha, is small."),
        ('reading = "is accountable to"', "Zeta is accountable to Alpha."),
        ('reading = "hosts"\ncues = ["runs on"]', "Since the big meeting in town last spring, Zeta runs on Alpha."),
        ('reading = "has a contract with"', "Zeta has a contract with Alpha."),
    ],
)
def test_own_type_needs_no_code(fields, text):
    assert triples(text, custom=f"[relations.OWN]\n{fields}") == "Zeta OWN Alpha"


def test_concepts_are_typed():
    found = concept_types("The Zeta Act applies to cloud providers. zorblat prevents data loss.")
    assert found == {
        "Zeta Act": "Standard",
        "cloud providers": "Role",
        "zorblat": "Product",
        "data loss": "Risk",
    }


def test_an_acronym_has_the_type_of_its_long_form():
    found = concept_types("We met the Grid Safety Authority (GSA). The GSA regulates Zeta.")
    assert found["GSA"] == "Organisation"


def test_glossary_protects_names_and_can_be_the_whole_catalogue():
    glossary = (Term("Know Your Customer", "Process", ("KYC",)), Term("proof of address", "Data"))
    text = "KYC requires proof of address and Zeta."
    assert len(assertions(text, glossary=glossary)) == 2
    assert triples(text, glossary=glossary, glossary_only=True) == "Know Your Customer REQUIRES proof of address"
    assert concept_types(text, glossary=glossary)["proof of address"] == "Data"


def test_other_languages_point_to_the_llm_engine():
    with pytest.raises(RelkgError, match="--engine llm"):
        EmbeddedEngine(Brief(replace(read_text("Zeta exige Alpha."), language="fr"), load_schema()))


def test_batches_and_threads_do_not_change_the_result():
    document = read_text("\n\n".join(f"Zeta{n} is a very fast message broker. It requires Alpha." for n in range(100)))
    brief = Brief(document, load_schema())
    with ThreadPoolExecutor(3) as pool:
        apart = list(pool.map(lambda passage: EmbeddedEngine(brief).extract(passage), document.passages))
    assert len(apart) > 1
    assert apart == list(map(EmbeddedEngine(brief).extract, document.passages))
