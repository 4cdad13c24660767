"""A new version, or a new reading, takes effect in one step, and accepted work survives it."""

from dataclasses import replace

import pytest

from relkg.domain.filters import Filter
from relkg.domain.verdicts import Choice
from relkg.workspace.documents import effects, inspection, library, missed, outcomes, swapping
from relkg.workspace.querying import searching
from relkg.workspace.review import corrections, decisions, history, queues
from tests.llm.scripted import extracting, faithful, finding, relation
from tests.llm.steps import again, chapters, queue, read
from tests.support import ANA, decide, derived_rows, graph, ingest, load, only, rebuilt_rows, record
from tests.updating.steps import failing_on

on_sqlite = pytest.mark.databases("sqlite")
ZETA, ORION = "Zeta REQUIRES Alpha", "Orion USES Vega"


def edges(store):
    rows = derived_rows(store)
    assert rows == rebuilt_rows(store)
    return {" ".join(row[name] for name in ("subject", "relation_type", "object")) for row in rows["edges"].values()}


def changed(store):
    """The queue, as (old quotes, new quotes)."""
    return [
        ([each.evidence for each in item.superseded], [each.evidence for each in item.evidence])
        for item in queues.items(store, "changed", Filter(), None)
    ]


def accepted(store, text):
    read(store, text)
    decide(store, ZETA, "accept")


def add_by_hand(store, text, sentence):
    start = text.index(sentence)
    missed.add_missed(store, "a.md", (start, start + len(sentence)), missed.Said("Zeta", "REQUIRES", "Alpha"), ANA)


def test_nobody_sees_a_new_version_until_it_is_whole(store, server):
    read(store, chapters(3))
    decide(store, "Zeta0 REQUIRES Alpha0", "accept")
    before, seen = derived_rows(store), []
    server.script = lambda request: seen.append(derived_rows(store)) or failing_on("Alpha2")(request)
    new = chapters(3).replace("Alpha0", "Gamma0").replace("Alpha1", "Gamma1").replace("Alpha2.", "Alpha2 too.")
    failed = read(store, new)
    assert seen and all(rows == before for rows in (*seen, derived_rows(store)))
    assert failed.status == "failed" and "1 of 3 passages" in failed.error and "earlier version stays" in failed.error
    assert searching.search(store, "Alpha0") and not searching.search(store, "Gamma0")

    server.script, server.requests = faithful, []
    assert again(store).status == "done"
    assert all("Alpha2" in request.text for request in server.requests)
    assert searching.search(store, "Gamma0") and not searching.search(store, "Alpha0")
    assert changed(store) == [(["Zeta0 requires Alpha0."], [])]
    assert "1 accepted edge went: Zeta0 requires Alpha0" in history.lines(store)[0].what


def test_a_swap_that_breaks_off_changes_nothing(store, monkeypatch):
    accepted(store, "Zeta requires Alpha.")
    before = derived_rows(store)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(outcomes, "auto_accept", lambda *_: 1 / 0)
        read(store, "Orion uses Vega.")
    assert (derived_rows(store), inspection.text_of(store, "a.md").text) == (before, "Zeta requires Alpha.")


@on_sqlite
def test_a_first_reading_shows_what_it_has_so_far(store, server):
    server.script = failing_on("Alpha1")
    assert (read(store, chapters(2)).status, set(graph(store))) == ("partial", {"Zeta0 REQUIRES Alpha0"})


def test_an_engine_that_finds_nothing_takes_no_decided_assertion(store, server):
    text = "Zeta requires Alpha. Orion uses Vega. Lyra is associated with Draco. Rigel uses Deneb."
    accepted(store, text)
    decide(store, "Lyra ASSOCIATED_WITH Draco", "retype", "USES")
    decide(store, ORION, "reject")
    assert effects.risk_of_rereading(store, ["a.md"]).in_words() == "No accepted edge will go."
    server.script = extracting()
    assert again(store, everything=True, model="another").status == "done"
    assert set(graph(store)) == {ZETA, ORION, "Lyra USES Draco"}
    read(store, f"# Stars\n\nIt was a calm night. {text}", model="another")
    assert (edges(store), changed(store)) == ({ZETA, "Lyra USES Draco"}, [])
    quote = graph(store)[ZETA].evidence[0]
    assert inspection.text_of(store, "a.md").text[quote.start : quote.end] == "Zeta requires Alpha."
    assert quote.heading == "Stars"


@on_sqlite
def test_a_reading_that_fails_leaves_the_earlier_one(store, server):
    read(store, chapters(2))
    before, server.script = derived_rows(store), failing_on("Alpha1")
    assert "earlier reading stays" in again(store, everything=True, model="another").error
    assert derived_rows(store) == before
    server.script = extracting()
    assert (again(store, model="another").status, set(graph(store))) == ("done", {"Zeta0 REQUIRES Alpha0"})


@on_sqlite
def test_a_reading_may_add_to_an_accepted_assertion_but_not_take_from_it(store, server):
    accepted(store, "Zeta requires Alpha unless it is offline.")
    server.script = extracting(relation(1, "Zeta", "REQUIRES", "Alpha", "requires", exception="unless it is offline"))
    again(store, everything=True, model="better")
    server.script = faithful
    again(store, everything=True, model="worse")
    assert (only(store).exceptions, changed(store)) == (["unless it is offline"], [])


@on_sqlite
@pytest.mark.parametrize(
    ("new", "is_changed"),
    [
        ("Zeta requires Alpha v1.6.0, as ever.", False),
        ("Orion uses Vega.\n\n7. As ever Zeta requires Alpha v1.6.0.", False),
        ("Zeta requires Alpha v2.0.0.", True),
        ("Zeta requires Alpha v1.6.0 on legacy nodes only.", True),
        ("Zeta requires Alpha v1.6.0 three times.", True),
    ],
)
def test_an_acceptance_is_of_the_claim_that_was_seen(store, new, is_changed):
    accepted(store, "Zeta requires Alpha v1.6.0.")
    read(store, new)
    assert (edges(store), changed(store)) == ({ZETA}, [(["Zeta requires Alpha v1.6.0."], [new])] * is_changed)


def test_the_queue_shows_what_was_accepted_until_someone_looks(store):
    first, second, third = (f"Zeta requires Alpha {number}." for number in (1, 2, 3))
    accepted(store, first)
    read(store, second)
    read(store, third)
    assert changed(store) == [([first], [third])]
    read(store, first)
    assert changed(store) == []
    for old, new in [(first, second), (second, first), (first, second)]:
        read(store, new)
        assert changed(store) == [([old], [new])]
        decide(store, ZETA, "accept")
        assert changed(store) == []
    decisions.undo(store, ANA)
    assert (edges(store), changed(store)) == ({ZETA}, [([first], [second])])
    library.remove(store, "a.md")
    assert graph(store) == {}


def test_an_accepted_edge_goes_when_its_quote_becomes_a_denial(store, server):
    accepted(store, "Zeta requires Alpha.")
    server.script = extracting(relation(1, "Zeta", "REQUIRES", "Alpha", "require", negated=True))
    read(store, "Zeta does not require Alpha.")
    assert (edges(store), changed(store)) == (set(), [(["Zeta requires Alpha."], ["Zeta does not require Alpha."])])


@on_sqlite
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Zeta requires Alpha.", "It is a myth that Zeta requires Alpha."),
        ("Zeta needs these:\n\n- Beta\n- Alpha", "Zeta needs none of these:\n\n- Beta\n- Alpha"),
        ("# Zeta\n\nIt requires Alpha.", "# Orion\n\nIt requires Alpha."),
    ],
)
def test_the_same_words_in_another_frame_are_not_the_same_sentence(store, server, old, new):
    def last_sentence(request):
        return extracting(relation(max(request.sentences, default=1), "Zeta", "REQUIRES", "Alpha"))(request)

    server.script = last_sentence
    accepted(store, old)
    server.script = extracting()
    read(store, new)
    assert (edges(store), len(changed(store))) == (set(), 1)


@on_sqlite
def test_a_sentence_that_moves_to_another_document_needs_no_second_look(store):
    accepted(store, "Zeta requires Alpha. Orion uses Vega.")
    read(store, "Orion uses Vega.")
    read(store, "Zeta requires Alpha.", "b.md")
    assert (edges(store), changed(store)) == ({ZETA}, [])


def test_a_fix_follows_its_quote_through_small_edits(store):
    read(store, "Zeta requires Alpha at the quay. Orion uses Vega at sea.")
    struck = corrections.strike(store, graph(store)[ZETA].evidence[0].id, ANA)
    corrections.set_flag(store, graph(store)[ORION].evidence[0].id, "is_hedged", True, ANA)
    for word in ("old", "new"):
        read(store, f"Zeta requires Alpha at the {word} quay. Orion uses Vega at {word} sea.")
        again(store, everything=True)
        assert (list(graph(store)), only(store).hedged_ratio) == ([ORION], 1)
    decisions.undo(store, ANA, struck)
    assert graph(store)[ZETA].evidence[0].evidence == "Zeta requires Alpha at the new quay."
    decisions.redo(store, ANA, struck)
    read(store, "The pilots have found after many trials that Zeta requires Alpha to dock.")
    assert list(graph(store)) == [ZETA]


@on_sqlite
def test_a_dismissed_proposal_stays_dismissed_after_a_small_edit(store, server):
    server.script = finding((ZETA, "nonexistent_relationship"))
    read(store, "Zeta requires Alpha at the quay.")
    queues.decide(store, [Choice(queue(store)[0].id, "dismiss")], ANA)
    read(store, "Zeta requires Alpha at the old quay.")
    assert (list(graph(store)), queue(store)) == ([ZETA], [])


def test_a_relation_added_by_hand_goes_with_its_sentence_and_returns_with_it(store):
    sentence = "Zeta runs well with Alpha beside it."
    read(store, sentence)
    add_by_hand(store, sentence, sentence)
    read(store, f"Orion uses Vega. {sentence}")
    assert (edges(store), changed(store)) == ({ZETA}, [])
    read(store, "Zeta runs badly with Alpha beside it.")
    read(store, "Zeta runs badly with Alpha beside it. Orion uses Vega.")
    assert changed(store) == [([sentence], ["Zeta runs badly with Alpha beside it."])]
    read(store, "Zeta never runs with Alpha beside it.")
    assert (edges(store), changed(store)) == (set(), [([sentence], [])])
    read(store, sentence)
    assert (edges(store), changed(store)) == ({ZETA}, [])
    assert [str(edge) for edge in library.remove(store, "a.md").edges.accepted_lost] == [ZETA]
    assert graph(store) == {}
    assert history.lines(store)[0].what.startswith("An erased document: Edges: 0 gained, 1 lost")


def test_an_import_does_not_follow_its_sentence_into_a_denial(store):
    sentence = "In every region that we serve at present, Zeta does depend on Alpha for its storage."
    read(store, sentence)
    load(store, record("a.md", evidence=sentence))
    decide(store, ZETA, "accept")
    read(store, sentence.replace("does", "does not"))
    assert (edges(store), changed(store)) == (set(), [([sentence], [])])
    read(store, sentence)
    assert (edges(store), changed(store)) == ({ZETA}, [])


@on_sqlite
def test_a_duty_keeps_its_verdict_when_its_clause_is_renumbered(store):
    def policy(*clauses):
        numbered = (f"{number}. {clause}" for number, clause in enumerate(clauses, 1))
        return "# Records Policy\n\n" + "\n\n".join(numbered)

    others = ["Managers must approve each request.", "Visitors must not enter the vault.", "Staff must wear badges."]
    ingest(store, "a.md", policy("Employees must report incidents within 24 hours.", *others))
    (name,) = (name for name in graph(store) if "report" in name)
    decide(store, name, "accept")
    ingest(store, "a.md", policy(*others, "Employees must report incidents within 24 hours."))
    assert (edges(store), changed(store)) == ({name}, [])
    ingest(store, "a.md", policy(others[0], "Employees must report incidents within 72 hours.", *others[1:]))
    assert (graph(store)[name].deadline, len(changed(store))) == ("within 72 hours", 1)


@on_sqlite
@pytest.mark.parametrize("is_accepted", [False, True])
def test_reading_again_takes_a_better_text_unless_that_loses_an_accepted_sentence(store, monkeypatch, is_accepted):
    swap = swapping.swap

    def by_an_older_reader(tx, found, text, *more):
        swap(tx, found, replace(text, text=text.text.replace("Gamma", "Alpha")), *more)

    with monkeypatch.context() as patch:
        patch.setattr(swapping, "swap", by_an_older_reader)
        read(store, "Zeta requires Gamma.")
    if is_accepted:
        decide(store, ZETA, "accept")
    again(store, everything=True)
    assert list(graph(store)) == [ZETA if is_accepted else "Zeta REQUIRES Gamma"]
