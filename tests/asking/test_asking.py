import pytest

from tests.support import decide, load, record, run


@pytest.fixture(autouse=True)
def facts(store):
    def twice(*triple, **more):
        return [record(source, *triple, **more) for source in "ab"]

    load(
        store,
        *twice("NIS2", "REQUIRES", "risk management"),
        *twice("access control", "PART_OF", "risk management"),
        *twice("access control", "USES", "LDAP"),
        *twice("Kafka", "REQUIRES", "ZooKeeper", is_negated=True),
        *twice("Grafana", "INTEGRATES_WITH", "Loki"),
        record("a", "NIS2", "REQUIRES", "audits"),
        record("a", "NIS2", "APPLIES_TO", "banks"),
        record("b", "NIS2", "APPLIES_TO", "banks", is_negated=True),
        record("a", "Kafka", "SUBTYPE_OF", "broker"),
        record("a", "Kafka", "USES", "Raft", is_negated=True),
        record("a", "MFA", "PREVENTS", "phishing", evidence="Multi-factor authentication (MFA) prevents phishing."),
    )


def ask(question):
    (found,) = run("ask", question, "--json").records
    return found


@pytest.mark.parametrize(
    ("question", "answer", "count"),
    [
        ("Does NIS2 require risk management?", "CONFIRMED", 1),
        ("is risk management required by nis2", "CONFIRMED", 1),
        ("NIS2 requires risk management?", "CONFIRMED", 1),
        ("Does risk management require NIS2?", "NO_EVIDENCE", 0),
        ("Does Kafka need ZooKeeper?", "REFUTED", 1),
        ("Does Kafka use Raft?", "UNCERTAIN", 1),
        ("Does NIS2 apply to banks?", "CONTESTED", 1),
        ("Are banks subject to NIS2?", "CONTESTED", 1),
        ("Is access control part of risk management?", "CONFIRMED", 1),
        ("Is Kafka a broker?", "UNCERTAIN", 1),
        ("Does Loki work with Grafana?", "CONFIRMED", 1),
        ("Does multi-factor authentication prevent phishing?", "UNCERTAIN", 1),
        ("What does NIS2 require?", "CONFIRMED", 2),
        ("What is required by NIS2?", "CONFIRMED", 2),
        ("What requires audits?", "UNCERTAIN", 1),
        ("Which laws apply to banks?", "CONTESTED", 1),
        ("To whom does NIS2 apply?", "CONTESTED", 1),
        ("What is access control part of?", "CONFIRMED", 1),
        ("What does access control use?", "CONFIRMED", 1),
        ("What does risk management include?", "CONFIRMED", 1),
        ("What are the parts of risk management?", "CONFIRMED", 1),
        ("What does Loki integrate with?", "CONFIRMED", 1),
        ("What is known about Kafka?", "REFUTED", 3),
        ("access control", "CONFIRMED", 2),
        ("How is NIS2 connected to LDAP?", "CONFIRMED", 3),
        ("How is NIS2 connected to audits?", "NO_EVIDENCE", 0),
    ],
)
def test_questions(question, answer, count):
    found = ask(question)
    assert (found["answer"], len(found["relations"])) == (answer, count)
    assert ("not evidence of absence" in found["sentence"]) == (answer == "NO_EVIDENCE")


def test_a_near_miss_is_suggested_and_not_assumed():
    found = ask("What does Kafak require?")
    assert (found["answer"], found["did_you_mean"], found["read_as"]) == (
        "NO_EVIDENCE",
        ["Kafka"],
        "Kafak → REQUIRES → ?",
    )


def test_a_confirmation_names_its_caveats_and_an_ending_is_history(store):
    decide(store, "NIS2 APPLIES_TO banks", "accept", scope="large ones")
    assert "banks (large ones) (according to Ana; a source dissents" in ask("Does NIS2 apply to banks?")["sentence"]
    decide(store, "NIS2 APPLIES_TO banks", "end")
    found = ask("Does NIS2 apply to banks?")
    assert (found["answer"], found["relations"], len(found["history"])) == ("NO_EVIDENCE", [], 1)


def test_a_question_that_is_not_understood_has_no_verdict_but_the_facts():
    found = ask("Does NIS2 hardly require risk management?")
    assert (found["understood"], found["answer"], found["reply"]) == (False, "UNCERTAIN", None)
    assert "NIS2 requires risk management" in found["headline"]
    assert found["relations"][0]["object"] == "risk management"
    assert run("ask", "Why is the sky blue today?").code == 0
    assert run("ask", " ").code == 1


def test_an_answer_carries_scope_exceptions_dates_and_unverified_quotes(store):
    qualifiers = {"context_hint": "on Windows", "exception": "unless it is offline", "since": "v1.2"}
    load(store, *(record(source, **qualifiers) for source in "ab"))
    decide(store, "Zeta REQUIRES Alpha", "accept")
    assert ask("Does Zeta require Alpha?")["headline"] == (
        "Yes. Confirmed: Zeta requires Alpha (on Windows), unless it is offline, since v1.2"
        " (according to Ana; its quotes are UNVERIFIED)."
    )
    assert ask("Is Zeta independent of Alpha?")["reply"] is None
