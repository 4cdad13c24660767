"""The server's side of the reader. It takes numbered events, each exactly once, as the review card's desk does."""

from __future__ import annotations

from dataclasses import dataclass, field

from relkg.domain.records import Qualifiers
from relkg.domain.schema import DUTY_TYPES
from relkg.ui.review.desk import Desk, Event, choice_of
from relkg.workspace.documents import missed
from relkg.workspace.review import queues
from relkg.workspace.review.decisions import Author

EXEMPTION = "NEED_NOT"
"""The form's name for a denied MUST."""


@dataclass
class ReaderDesk(Desk):
    opened: dict[str, int] = field(default_factory=dict)
    """By document, the index of the part that is open."""

    def _apply(self, event: Event) -> int | None:
        by, action = Author(self.reviewer, event.get("note", "")), event["action"]
        choices = [choice_of({**item, "action": action}) for item in event.get("items", ())]
        if action == "open":
            self.opened[event["document"]] = event["index"]
            return None
        if action == "undo":
            return super()._apply(event)
        if action not in ("add", "correct"):
            return queues.decide(self.store, choices, by)
        values, kind = event["values"], event["relation_type"]
        if action == "correct" and kind not in (*DUTY_TYPES, EXEMPTION):
            changed = {name: values[name] for name in event["changed"] if name in ("subject", "object", "scope")}
            changed |= {"exceptions": values["exception"]} if "exception" in event["changed"] else {}
            return queues.decide(self.store, [choice_of({**event, **event["items"][0], **changed})], by)
        timed = {name: values[name] for name in ("deadline", "recipient") if kind in (*DUTY_TYPES, EXEMPTION)}
        said = missed.Said(
            values["subject"],
            "MUST" if kind == EXEMPTION else kind,
            values["object"],
            Qualifiers(context_hint=values["scope"], exception=values["exception"], **timed),
            is_negated=kind == EXEMPTION,
        )
        if action == "correct":
            return missed.correct_duty(self.store, choices[0], said, by)
        span = (event["start"], event["end"])
        return missed.add_missed(self.store, event["document"], span, said, by, opening=event["opening"])
