"""Whatever happened, and in whichever order, the derived rows are those of a rebuild."""

import random

import pytest

from relkg.domain.decisions import Amendment, ConceptChange, standing
from relkg.domain.names import document_id, name_key
from relkg.domain.triples import Triple
from relkg.domain.verdicts import ACTIONS
from relkg.errors import RelkgError
from relkg.store import assertions
from relkg.workspace.documents import imports, library, outcomes
from relkg.workspace.review import decisions
from tests.support import ANA, Follower, act, decide, derived_rows, graph, ingest, load, rebuilt_rows, record

NAMES = ["Kafka", "KAFKA", "Zeta", "Zetas", "CA", "Certificate Authority", "Competent Agency"]
TYPES = ["REQUIRES", "PART_OF", "ENABLES", "PREVENTS", "INTEGRATES_WITH", "ASSOCIATED_WITH"]
DEFINITIONS = ["", "", " See the Certificate Authority (CA).", " See the Competent Agency (CA)."]
DOCUMENTS = ["a", "b", "c", "x.txt", "y.txt"]


def some_records(rng, document):
    for _ in range(rng.randint(2, 6)):
        subject, target = rng.sample(NAMES, 2)
        flags = {flag: rng.random() < 0.15 for flag in ("is_negated", "is_hedged", "is_conditional")}
        confidence, kind = rng.choice([0.6, 0.72, 0.9, 0.95]), rng.choice(["Concept", "Product", "Role"])
        made = record(document, subject, rng.choice(TYPES), target, type_confidence=confidence, subject_type=kind)
        yield made | flags | {"evidence": made["evidence"] + rng.choice(DEFINITIONS + [""] * 10)}


def some_text(rng):
    verbs = ["requires", "is part of", "prevents", "does not require", "is associated with"]
    facts = (f" {rng.choice(verbs)} ".join(rng.sample(NAMES, 2)) + "." for _ in range(4))
    return " ".join(facts) + rng.choice(DEFINITIONS)


def some_key(rng):
    return name_key(rng.choice(NAMES))


def import_some(store, rng):
    load(store, *some_records(rng, rng.choice(DOCUMENTS[:4])))


def add_or_replace(store, rng):
    ingest(store, rng.choice(DOCUMENTS[3:]), some_text(rng))


def remove(store, rng):
    library.remove(store, rng.choice(DOCUMENTS))


def judge(store, rng):
    if names := sorted(graph(store)):
        action = rng.choice(ACTIONS)
        subject = rng.choice([*NAMES, "Omega"]) if action == "correct" else None
        decide(store, rng.choice(names), action, rng.choice(TYPES) if action == "retype" else None, subject=subject)


def change_concept(store, rng):
    details = {
        "merge": {"into": some_key(rng)},
        "rename": {"name": rng.choice([*NAMES, "Omega", "Sigma"])},
        "classify": {"type": "Risk"},
        "remove": {"documents": tuple(map(document_id, rng.sample(DOCUMENTS, 2)))},
        "ban": {},
    }
    action = rng.choice([*details, "merge"])
    act(store, ConceptChange(action=action, keys=(some_key(rng),), **details[action]))


def amend(store, rng):
    with store.read() as tx:
        stored = assertions.keyed_in(tx.db, map(document_id, DOCUMENTS))
    if stored:
        said = rng.choice(sorted(stored, key=lambda each: each.id))
        details = {
            "strike": {},
            "restore": {},
            "flag": {"flags": (("is_negated", not said.is_negated),)},
            "amend": {"triple": Triple(some_key(rng), rng.choice(TYPES), some_key(rng))},
        }
        action, was = rng.choice(list(details)), Triple(said.subject_key, said.relation_type, said.object_key)
        act(store, Amendment(action=action, assertion=said.id, was=was, **details[action]))


def undo(store, rng):
    with store.read() as tx:
        batches = [entry.batch for entry in standing(tx.snapshot.log)]
    decisions.undo(store, ANA, rng.choice([None, *batches]))


def cells(tables):
    rows = (row for table in tables.values() for row in table.values())
    return {(row["id"], len(row), column, repr(value)) for row in rows for column, value in row.items()}


STEPS = [import_some] * 3 + [judge] * 3 + [change_concept, amend, undo] * 2 + [add_or_replace, remove]


@pytest.mark.parametrize("seed", range(8))
def test_updates_equal_a_rebuild(store, seed):
    rng, history, follower = random.Random(seed), [], Follower(store)
    for step in [import_some] * 3 + rng.choices(STEPS, k=35):
        try:
            step(store, rng)
        except RelkgError:
            history.append(f"refused {step.__name__}")
        else:
            history.append(step.__name__)
        assert cells(derived_rows(store)) ^ cells(rebuilt_rows(store)) == set(), history
        follower.catch_up()
    assert sum(name.startswith("refused") for name in history) < len(history) / 2


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_documents_does_not_matter(store, monkeypatch, seed):
    for module in (imports, outcomes):
        monkeypatch.setattr(module, "now", lambda: "2030-01-01T00:00:00Z")
    rng, results = random.Random(seed), []
    contents = {name: some_text(rng) if "." in name else list(some_records(rng, name)) for name in DOCUMENTS}
    for _ in range(3):
        for name in rng.sample(DOCUMENTS, len(DOCUMENTS)):
            if "." in name:
                ingest(store, name, contents[name])
            else:
                load(store, *contents[name])
        results.append(derived_rows(store))
        for name in DOCUMENTS:
            library.remove(store, name)
        assert not any(derived_rows(store).values())
    assert results[0]["relations"]
    assert results[0] == results[1] == results[2]
