"""What the reader shows of a finding."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from relkg.domain.relation import Evidence, Relation
from relkg.domain.schema import DUTY_TYPES, Schema
from relkg.domain.states import Flag, Maturity, Queue
from relkg.domain.text import DocumentText, Sentence
from relkg.domain.verdicts import AGREE, is_guess, is_routine
from relkg.ui.reader.desk import EXEMPTION
from relkg.ui.review import cards
from relkg.ui.text import Parts, highlighted, marked
from relkg.workspace.documents.reader import Finding

_MOST_QUOTES = 4
_DONE = {AGREE: "Accepted", "accept": "Accepted", "deny": "Confirmed", "reject": "Rejected", "end": "Ended"}
_WORD = re.compile(r"\w+")


def view(finding: Finding, text: DocumentText, sentences: Sequence[Sentence], schema: Schema) -> dict[str, Any]:
    relation, quote = finding.relation, finding.quotes[0]
    is_duty, waits, exceptions = relation.relation_type in DUTY_TYPES, relation.queue is not None, relation.exceptions
    details = {
        "To": relation.recipient,
        "By when": relation.deadline,
        "Condition" if is_duty else "Scope": relation.scope,
        "Exception": "\n".join(exceptions),
        "Since": relation.since,
        "Until": relation.until,
        "Note": relation.verdicts[-1].note if relation.verdicts else None,
    }
    values = {"subject": relation.subject, "object": relation.object, "scope": relation.scope}
    values |= {"recipient": relation.recipient, "deadline": relation.deadline}
    values["exception"] = ("\n" if is_duty else "; ").join(exceptions)
    is_doubted, card = waits and not is_routine(relation), cards.of_relation(relation, schema)
    return {
        "id": relation.id,
        "shown": card["shown"],
        "relation": [part for part in card["sentence"] if part[1] != "qualifier"],
        "details": [(name, words) for name, words in details.items() if words],
        "locator": quote.locator,
        "waits": waits,
        "routine": is_routine(relation),
        "state": "waiting" if waits else "rejected" if relation.answer == "NO_EVIDENCE" else "accepted",
        "stateWords": _state_in_words(relation),
        "doubt": _doubt(relation) if is_doubted else "",
        "elsewhere": _elsewhere(finding),
        "verdicts": [_button(each) for each in card["verdicts"]],
        "effect": card["effect"],
        "marks": dict(_marks(finding.quotes, text, sentences)),
        "isDuty": is_duty,
        "type": EXEMPTION if relation.relation_type == "MUST" and relation.is_denial else relation.relation_type,
        "values": {name: value or "" for name, value in values.items()},
    }


def _button(verdict: dict[str, Any]) -> dict[str, Any]:
    action, keys = verdict["event"]["action"], f"{verdict['key']} {verdict.get('also', '')}".strip()
    return {"keys": keys, "label": verdict["label"], "action": action, "done": _DONE.get(action, "Decided")}


def _state_in_words(relation: Relation) -> str:
    if relation.queue:
        return "To review"
    if relation.verdicts and relation.decided_by:
        return f"{_DONE[relation.verdicts[-1].outcome]} by {relation.decided_by}"
    return "Validated by its sources" if relation.maturity is Maturity.VALIDATED else "Decided with its opposite"


def _doubt(relation: Relation) -> str:
    if Flag.QUESTIONED in relation.flags and relation.queue is not Queue.CONFLICTING:
        return "A proposal questions it; see Proposals, under Review."
    if is_guess(relation) and not relation.against:
        return "The engine is unsure that the text says this."
    reason = relation.reasons[0] if relation.reasons else "it is in doubt"
    return f"{reason[:1].upper()}{reason[1:]}."


def _elsewhere(finding: Finding) -> list[dict[str, Any]]:
    """What other places say against it, and then for it."""
    relation, here = finding.relation, {quote.id for quote in finding.quotes}
    sides = {"Against": relation.against, "Was": relation.superseded, "Except": relation.excepting}
    sides["Also"] = relation.supporting
    quotes = [(stance, quote) for stance, some in sides.items() for quote in some if quote.id not in here]
    return [
        {"stance": stance, "parts": highlighted(quote), "citation": quote.citation}
        for at, (stance, quote) in enumerate(quotes)
        if stance == "Against" or at < _MOST_QUOTES
    ]


def _marks(quotes: list[Evidence], text: DocumentText, sentences: Sequence[Sentence]) -> Iterator[tuple[int, Parts]]:
    """The sentences that a finding is quoted from, with its words marked. List items in between are passed over."""
    for quote in quotes:
        inside = [at for at, s in enumerate(sentences) if s.start < (quote.end or 0) and (quote.start or 0) < s.end]
        for at in inside:
            sentence, words = sentences[at], text.text[sentences[at].start : sentences[at].end]
            if at in (inside[0], inside[-1]) or sentence.lead_in is None or ": " in quote.object:
                is_duty = quote.relation_type in DUTY_TYPES
                yield at, _duty_marked(quote, words) if is_duty else highlighted(replace(quote, evidence=words))


def _duty_marked(duty: Evidence, sentence: str) -> Parts:
    """A duty's action is seldom one stretch of its sentence, so runs of its words are looked for."""
    words, spans = list(_WORD.finditer(sentence)), []
    folded = [word[0].lower() for word in words]
    phrases = {"object": duty.object, "deadline": duty.qualifiers.deadline or "", "wording": duty.predicate_raw}
    for role, phrase in {**phrases, "subject": duty.subject}.items():
        wanted = _WORD.findall(phrase.lower())
        for at, _, size in SequenceMatcher(None, folded, wanted, autojunk=False).get_matching_blocks():
            if size and size >= min(len(wanted), 2 if role == "object" else 4):
                spans.append((words[at].start(), words[at + size - 1].end(), role))
                folded[at : at + size] = [""] * size
    return marked(sentence, spans)
