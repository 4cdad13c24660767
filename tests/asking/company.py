"""The graph that questions.txt and statements.txt are put to."""

from pathlib import Path

from relkg.workspace.graph import concepts
from relkg.workspace.review import curation
from tests.support import ANA, decide, load, record

VALIDATED = """Ana WORKS_AT Acme
Ben WORKS_AT Acme
Carla WORKS_AT Acme
Dev WORKS_AT Globex
Eva WORKS_AT Globex
Eva WORKS_AT Initech
Ana LOCATED_IN Lyon
Acme LOCATED_IN Berlin
Carla MANAGES Ana
Payments PART_OF Acme
Acme USES Kafka
Acme USES Jenkins
Ledger Service USES Kafka
Ledger Service USES PostgreSQL
Ledger Service REQUIRES Vault
Checkout REQUIRES Ledger Service
Storefront USES Checkout
Mailer USES Kafka
PostgreSQL SUBTYPE_OF database
Kafka SUBTYPE_OF message broker
Grafana INTEGRATES_WITH Loki
PCI DSS REQUIRES MFA
PCI DSS APPLIES_TO Checkout
MFA PREVENTS account takeover
retry storms CAUSES duplicate charges
fraud scoring PART_OF Checkout
coupon engine PART_OF Checkout
Argo REPLACES Jenkins
access control USES LDAP
Checkout REQUIRES encryption"""
DENIED = "Acme USES Redis\nGlobex USES Redis\nReporting USES Kafka\nPCI DSS APPLIES_TO Mailer\nMailer REQUIRES Vault"
ENDED = ("Ben WORKS_AT Acme", "Acme USES Jenkins", "coupon engine PART_OF Checkout")


def _triple(line):
    kind = next(word for word in line.split() if word.isupper() and (len(word) > 4 or word == "USES"))
    subject, _, target = line.partition(f" {kind} ")
    return subject, kind, target


def build(store):
    load(
        store,
        *(record(source, *_triple(line)) for line in VALIDATED.splitlines() for source in "ab"),
        *(record(source, *_triple(line), is_negated=True) for line in DENIED.splitlines() for source in "ab"),
        record("a", "Reporting", "USES", "Loki"),
        record("a", "Reporting", "REQUIRES", "Storefront"),
        record("a", "Storefront", "USES", "Redis"),
        record("b", "Storefront", "USES", "Redis", is_negated=True),
    )
    for name in ENDED:
        decide(store, name, "end")
    decide(store, "Checkout REQUIRES encryption", "accept", scope="for card numbers")
    curation.classify(store, concepts.named(store, "Ledger Service").key, "Component", ANA)


def table(name):
    """The rows of a table in this folder, whose columns are parted by bars."""
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines if line and not line.startswith("#")]
