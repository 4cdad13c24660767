"""The duties of a passage as assertions, with each list read behind its lead-in."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from relkg.domain.duties.parties import is_party
from relkg.domain.duties.wording import enacting_start
from relkg.domain.records import Assertion, Concept, Extraction, Qualifiers
from relkg.domain.schema import ACTION
from relkg.domain.text import DocumentText, Passage
from relkg.engines.embedded.duties import phrases
from relkg.engines.embedded.duties.actions import Limits, main_verb, tidy
from relkg.engines.embedded.duties.clauses import clauses_of
from relkg.engines.embedded.duties.line import Line
from relkg.engines.embedded.duties.sentences import Duty, duties_in, may_bind, practice_in

MAX_WORDS = 30
_MAX_CHARACTERS = 4000
_CONFIDENCE = 0.9
_MARKER = re.compile(r"(?:‘?(?:\(\w{1,4}\)|\d{1,3}(?:\.\d+)+\.?|\d{1,3}[.)]|[a-z]\)|[-*•–—])\s+)*")
_ANNOUNCED_ACTIONS = re.compile(
    r" (?:do|have|perform|carry out|take|fulfil|be responsible for)(?: at least| all of| each of| any of)?"
    r" the following(?: \w+){0,2}$"
)
_ANNOUNCED_POWERS = re.compile(r" have(?: at least| all of)? the following(?: \w+){0,3} (?:powers|rights)$")
_SELF_LIFTING = re.compile(r"; (?:however, )?(?:this|that) (?:prohibition|obligation|requirement)\b.*")
_ILLUSTRATION = re.compile(
    r",? (?!including the following)(?:including|in particular|such as|taking into account|in order to"
    r"|with a view to)\b"
)
_UNKEPT_PROMISE = re.compile(r",? including the following$")
_BREAKS = (
    _ILLUSTRATION,
    re.compile(
        r",? (?:that|which|who|so that|in accordance with|pursuant to|(?:as )?referred to|with the \w+,? o[fr])\b"
    ),
    re.compile(r"[;,] |,? (?:in|on|for|from|by|with|to|under|through|due to|based on|as|and|or) "),
)
_line = lru_cache(maxsize=64)(Line)


@dataclass(frozen=True, slots=True)
class _Reading:
    """A sentence as it is read: by itself, or behind the lead-ins that it completes."""

    text: str
    start: int
    """Where its quote begins in the document."""
    own_from: int = 0
    """Biddings before this place in `text` give their duties to a lead-in."""
    ban: Duty | None = None
    """The lead-in's ban, if the sentence is one of the practices that it lists."""


class DutyReader:
    def __init__(self, document: DocumentText) -> None:
        self._document, self._enacted = document, enacting_start(document)
        self._items: dict[int, list[int]] = defaultdict(list)
        for index, sentence in enumerate(document.sentences):
            begins_line = document.text[sentence.start - 1 : sentence.start] == "\n" or self._is_marked(index)
            if sentence.kind == "item" and sentence.lead_in is not None and begins_line:
                self._items[sentence.lead_in].append(index)

    def read(self, passage: Passage) -> Extraction:
        found = Extraction()
        for index in range(passage.first, passage.stop):
            for duty, start, end in self._duties(index):
                assertion = self._assertion(duty, start, end)
                found.assertions.append(assertion)
                kind = "Role" if is_party(duty.party) else "Concept"
                found.concepts += [Concept(assertion.subject, kind), Concept(assertion.object, ACTION)]
        return found

    def _is_marked(self, index: int) -> bool:
        text, start = self._document.text, self._document.sentences[index].start
        return bool(_MARKER.fullmatch(text, text.rfind("\n", 0, start) + 1, start))

    def _words(self, index: int) -> str:
        sentence = self._document.sentences[index]
        words = " ".join(self._document.text[sentence.start : sentence.end].split())
        words = words.rpartition(" | ")[2] if sentence.kind == "row" else words
        return re.sub(r"[;,.]?(?: and| or)?$", "", _MARKER.sub("", words, count=1))

    def _duties(self, index: int) -> list[tuple[Duty, int, int]]:
        sentence = self._document.sentences[index]
        if sentence.kind == "heading" or sentence.start < self._enacted or not (reading := self._reading(index)):
            return []
        duties = self._stated(reading, index)
        quoted = [(duty, reading.start, sentence.end) for duty in duties]
        if duties and (items := self._items.get(index)) and reading.text.endswith(":"):
            if self._items_are_duties(reading, index):
                handed_on = clauses_of(_line(reading.text))[-1].bidding.start
                return [each for each in quoted if each[0].at < handed_on]
            whole = _with_list(duties[-1], reading.text, list(map(self._words, items)))
            if whole.action == duties[-1].action:  # The items are conditions, and hold for the whole sentence.
                earlier = [
                    duty if duty.limits.conditions else replace(duty, limits=duty.limits + _last(whole))
                    for duty in duties[:-1]
                ]
                return [(duty, reading.start, sentence.end) for duty in (*earlier, whole)]
            if reading.start == sentence.start and sentence.kind != "item":
                quoted[-1] = (whole, reading.start, self._document.sentences[items[-1]].end)
        return quoted

    def _stated(self, reading: _Reading, index: int) -> list[Duty]:
        if reading.ban:
            line, limits = _line(_SELF_LIFTING.sub("", reading.text)), reading.ban.limits + Limits()
            return [replace(reading.ban, action=practice_in(line, (0, len(line.text)), limits), limits=limits)]
        if len(reading.text) > _MAX_CHARACTERS or not may_bind(reading.text):
            return []
        duties = duties_in(_line(reading.text), lambda: self._subject_before(index))
        return [duty for duty in duties if duty.at >= reading.own_from]

    def _subject_before(self, index: int) -> str | None:
        """The party of the nearest sentence before that has one, within the section."""
        for earlier in range(index - 1, max(index - 5, -1), -1):
            if self._document.sentences[earlier].kind == "heading":
                break
            words = self._words(earlier)
            if not may_bind(words):
                return None
            if duties := duties_in(_line(words)):
                return duties[0].party
        return None

    def _reading(self, index: int) -> _Reading | None:
        sentence, words = self._document.sentences[index], self._words(index)
        alone, lead = _Reading(words, sentence.start), sentence.lead_in
        if lead is None or lead >= index or index not in self._items[lead] or not (above := self._reading(lead)):
            return alone
        if not above.text.endswith(":") or above.ban or not may_bind(above.text):
            return alone
        if not self._items_are_duties(above, lead):
            is_supposed = _ends_in_condition(above.text) and not re.search(r"\b(?:shall|must)\b", words)
            return None if is_supposed else alone
        line = _line(above.text)
        last = clauses_of(line)[-1]
        if last.bidding.type == "PROHIBITS":
            return _Reading(words, above.start, ban=duties_in(line)[-1])
        stem = _ANNOUNCED_ACTIONS.sub("", _ANNOUNCED_POWERS.sub(" have the power to", above.text[:-1].rstrip(" ,")))
        if not stem.endswith("that") and may_bind(words) and _is_whole_sentence(words):
            return alone
        words = words if words[1:2].isupper() else words[:1].lower() + words[1:]
        has_aside = stem[last.bidding.end :].startswith(",") or _line(words).opens_aside(0, len(words))
        if stem.endswith(" to") or main_verb(_line(stem), replace(last, end=len(stem))) is None:
            words = words.removeprefix("to ")
        joint = ", " if has_aside and not words.startswith("to ") and not stem.endswith(" be") else " "
        return _Reading(f"{stem}{joint}{words}", above.start, last.bidding.start)

    def _items_are_duties(self, lead: _Reading, index: int) -> bool:
        """Whether each item is an action, a banned practice, or an object with a deadline of its own."""
        line = _line(lead.text)
        if lead.ban or not (clauses := clauses_of(line)):
            return False
        last, stem = clauses[-1], lead.text[:-1].rstrip(" ,")
        if last.bidding.type == "PROHIBITS":
            return "following" in line.words(*last.subject) and bool(duties_in(line))
        if main_verb(line, last) is None or re.search(r"\b(?:(?:ensure|provide) that|(?:shall|must) be)$", stem):
            return True
        if _ends_in_condition(lead.text):
            return False
        items = [self._words(item) for item in self._items[index]]
        if _ANNOUNCED_ACTIONS.search(stem) or _ANNOUNCED_POWERS.search(stem):
            return all(_begins_with_verb(item.removeprefix("to ")) for item in items[:2])
        return "following" not in stem and sum(bool(phrases.DEADLINE.search(item[:160])) for item in items) >= 2

    def _assertion(self, duty: Duty, start: int, end: int) -> Assertion:
        action, rest = _shortened(_UNKEPT_PROMISE.sub("", duty.action))
        conditions = duty.limits.conditions
        if rest and duty.type != "MUST":  # A ban or a permission would be too wide without the words that were cut.
            conditions = [f"…{rest}", *conditions]
        return Assertion(
            subject=_shortened(duty.party)[0],
            relation_type=duty.type,
            object=action,
            type_confidence=_CONFIDENCE,
            evidence=self._document.text[start:end],
            predicate_raw=duty.wording,
            qualifiers=Qualifiers(
                context_hint=_joined(conditions),
                exception=_joined(duty.limits.exceptions),
                deadline=_joined(duty.limits.deadlines),
                recipient=duty.recipient,
            ),
            is_negated=duty.is_negated,
            is_conditional=bool(conditions),
            start=start,
            end=end,
        )


def _last(duty: Duty) -> Limits:
    """The condition or exception that a list completes."""
    conditions, exceptions = duty.limits.conditions[-1:], duty.limits.exceptions[-1:]
    return Limits([each for each in conditions if ": " in each], [each for each in exceptions if ": " in each])


def _joined(parts: list[str]) -> str | None:
    return "; ".join(dict.fromkeys(parts)) or None


def _begins_with_verb(item: str) -> bool:
    line = _line(f"They shall {item[:1].lower()}{item[1:]}")
    first = line.tokens(len("They shall "), len(line.text))[:1]
    return bool(first) and line.is_verb(first[0])


def _is_whole_sentence(item: str) -> bool:
    first = item.partition(";")[0]
    clauses = clauses_of(_line(first))
    return bool(clauses) and clauses[0].bidding.is_strong and not _begins_with_verb(first)


def _ends_in_condition(lead: str) -> bool:
    tail = re.split(r"\b(?:shall|must|may)\b", lead)[-1]
    openers = [*phrases.CONDITION.finditer(tail), *phrases.EXCEPTION.finditer(tail)]
    return any(
        not phrases.STOCK_CONDITION.match(tail, each.start()) and "," not in tail[each.end() :] for each in openers
    )


def _with_list(duty: Duty, lead: str, items: list[str]) -> Duty:
    """A lead-in's duty, completed by items that are its conditions, its exceptions or its objects."""
    listing, limits = "; ".join(items), duty.limits + Limits()
    ending = tidy(lead)[-12:]
    for parts in (limits.exceptions, limits.conditions):
        if parts and ending.endswith(parts[-1][-12:]):
            parts[-1] = f"{parts[-1]}: {listing}"
            return replace(duty, limits=limits)
    if duty.type == "PROHIBITS":
        return replace(duty, limits=limits + Limits([listing]))
    return replace(duty, action=f"{duty.action}: {listing}")


def _shortened(action: str) -> tuple[str, str]:
    """An action cut to its greatest length at a joint of the sentence, and the words cut off if they narrow it."""
    words = action.split()
    if len(words) <= MAX_WORDS and len(action) < 280:
        return action, ""
    limit = min(len(" ".join(words[:MAX_WORDS])), 280)
    for joints, least in zip(_BREAKS, (0.25, 0.8, 0.4), strict=True):
        cuts = [each.start() for each in joints.finditer(action) if least * limit <= each.start() <= limit]
        if cuts := [at for at in cuts if action.count("(", 0, at) == action.count(")", 0, at)]:
            if joints is _ILLUSTRATION and action[cuts[-1]] == ",":
                return tidy(action[: cuts[-1]]) + "…", ""
            limit = cuts[-1]
            break
    return tidy(action[:limit]) + "…", action[limit:].strip(" ,;")
