"""Duties that the model reads go the same way as the embedded engine's."""

from relkg.domain.duties.register import Selection
from relkg.workspace.querying import register
from tests.llm.steps import read
from tests.support import graph

LAW = """Article 1
Escapes

1. The keeper shall without delay report the escape, within two days of noticing it, to the warden.

2. Paragraph 1 shall not apply to birds.

3. Member States shall ensure that operators submit to the warden:

(a) within 24 hours, a first warning;

(b) a final report within one month.

4. The sale of cubs shall be prohibited.
"""


def test_duties_are_cited_and_carry_the_exceptions_of_other_provisions(store, server):
    def reply(request):
        def duty(words, subject, kind, action, **details):
            return {
                "sentences": [number for number, text in request.sentences.items() if any(w in text for w in words)],
                **{"subject": subject, "subject_type": "Role", "type": kind, "object": action},
                **{"object_type": "Action", "wording": "shall", "grade": 3, "flags": []},
                "details": [{"field": name, "value": value} for name, value in details.items()],
            }

        through = "Member States shall ensure that"
        return {
            "relations": [
                duty(["keeper"], "keeper", "MUST", "report the escape to the warden", deadline="within two days"),
                duty(["keeper"], "keeper", "REQUIRES", "report"),
                duty(
                    [through, "final"], "operators", "MUST", "submit to the warden a final report", context_hint=through
                ),
                duty(["cubs"], "This Regulation", "PROHIBITS", "sale of cubs"),
                duty(["keeper"], "keeper", "MUST", "pay a fine of a thousand crowns"),
            ]
        }

    server.script = reply
    read(store, LAW, "Zoo Regulation.txt", reflexion=False)
    entries = register.select(store, Selection(unreviewed=True)).entries
    assert [(each.citation.rpartition(", ")[2], each.action, each.deadline, each.exception) for each in entries] == [
        (
            "Article 1(1)",
            "report the escape to the warden",
            "within two days",
            "Article 1(2): Paragraph 1 shall not apply to birds.",
        ),
        ("Article 1(3)(b)", "submit to the warden a final report", "", ""),
        ("Article 1(4)", "sale of cubs", "", ""),
    ]
    assert entries[1].condition == "through national law"
    assert len(graph(store)) == 3
