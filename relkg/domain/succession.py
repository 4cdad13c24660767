"""What becomes of a document's assertions when a new version, or a new reading, takes the place of the last.

- A new assertion that is an old one again, or after a small edit, is its heir, and inherits the fixes made to it.
- An old assertion that a decision rests on stays for as long as its sentence does, whatever the new reading found.
- Where nothing stands of the affirmations that a reviewer accepted, they are kept as superseded, to be shown beside
  the new ones.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rapidfuzz.distance import Levenshtein

from relkg.domain.cases import was_accepted
from relkg.domain.duties.identity import action_key, is_action_key, plain_key
from relkg.domain.edits import Edits, holds, is_small_edit, limits_in, quoted_words, substance_of
from relkg.domain.quotes import Span
from relkg.domain.rulings import Rulings
from relkg.domain.states import SetAside
from relkg.domain.stored import ADDED_BY_REVIEWER, IMPORTED, NOT_EXTRACTED, StoredAssertion, place_in
from relkg.domain.triples import Placed, Triple

_SENTENCE_GONE = "A new version has changed or dropped its sentence."
_UNPLACED: dict[str, Any] = dict.fromkeys(("passage", "start", "end"))
_MARK = "~"
"""In the id of a superseded assertion, it parts the id that it had from the number of the verdict that saw it."""


def rests_on(item: Placed, rulings: Rulings) -> bool:
    """Whether a verdict that stands was given with this assertion in view."""
    document = item.assertion.document_id
    verdicts = (ruling.verdict for ruling in rulings.verdicts.get(item.triple, ()))
    return item.live and any(document in each.seen_for or document in each.seen_against for each in verdicts)


@dataclass(frozen=True)
class Succession:
    edits: Edits
    rulings: Rulings
    fixed: Collection[str]
    """Ids of the assertions that a reviewer has struck, restored or amended, or answered a proposal about."""

    def settle(
        self, earlier: Sequence[StoredAssertion], fresh: Sequence[StoredAssertion], found: Mapping[str, StoredAssertion]
    ) -> tuple[list[StoredAssertion], dict[str, str]]:
        """All that the document now asserts and, for each fresh assertion that is among it, its id there.

        `found` has, by id, the imported assertions whose quotes have been looked for in the text for the first time.
        """
        superseded = [each for each in earlier if each.set_aside is SetAside.SUPERSEDED]
        current = [each for each in earlier if each.set_aside is not SetAside.SUPERSEDED]
        moved = {old.id: new for old in current if (new := self._moved(old))}
        heirs = self._heirs([each for each in current if each.engine not in NOT_EXTRACTED], fresh, moved)
        successors = {
            old.id: new
            for old in current
            if (new := found.get(old.id) or self._successor(old, heirs.get(old.id), moved.get(old.id)))
        }
        now = {each.id: each for each in successors.values()}
        ids = {heir.id: successors[old].id for old, heir in heirs.items() if successors[old] is not moved.get(old)}
        taken, renumbered = {heir.id for heir in heirs.values()}, self._renumbered(now.values())
        for new in (each for each in fresh if each.id not in taken):
            given = now.get(new.id)
            if not given or (given.set_aside and not new.set_aside and not self._place(given).live):
                now[new.id] = replace(new, object_key=f"{new.object_key}+") if new.object_key in renumbered else new
                ids[new.id] = new.id
        for returned in filter(None, map(self._returned, superseded)):
            now.setdefault(returned.id, returned)
        return [*now.values(), *self._superseded(current, superseded, successors, now.values())], ids

    def loses_any(self, earlier: Iterable[StoredAssertion]) -> bool:
        """Whether the new text lacks the sentence of an assertion that no reading may drop."""
        kept = (each for each in earlier if each.engine in NOT_EXTRACTED or rests_on(self._place(each), self.rulings))
        return any(each.start is not None and not self._moved(each) for each in kept)

    def _place(self, assertion: StoredAssertion) -> Placed:
        return self.rulings.place(assertion.keyed())

    def _moved(self, old: StoredAssertion) -> StoredAssertion | None:
        """The assertion at its place in the new text, if its sentence is still there."""
        span = self.edits.quote_now(old, _span(old)) if old.start is not None else None
        return span and self._at(old, span)

    def _at(self, old: StoredAssertion, span: Span) -> StoredAssertion:
        text = self.edits.new.text
        quoted = replace(old, evidence=text.quote(*span), start=span[0], end=span[1])
        return replace(quoted, **place_in(text, quoted))

    def _heirs(
        self, earlier: list[StoredAssertion], fresh: Sequence[StoredAssertion], moved: Mapping[str, StoredAssertion]
    ) -> dict[str, StoredAssertion]:
        """By the old one's id: the same assertion, else the same thing said in the same or in an edited sentence."""
        unclaimed = {each.id: each for each in fresh}
        heirs = {old.id: unclaimed.pop(old.id) for old in earlier if old.id in unclaimed}
        saying = defaultdict(list)
        for new in unclaimed.values():
            saying[self._said(new)].append(new)
        matches = [
            (distance, old.id, new.id)
            for old in earlier
            if old.id not in heirs
            for new in saying.get(self._said(old), ())
            if (distance := self._distance(old, new, moved.get(old.id))) is not None
        ]
        for _, old_id, new_id in sorted(matches):
            if old_id not in heirs and new_id in unclaimed:
                heirs[old_id] = unclaimed.pop(new_id)
        return heirs

    def _said(self, assertion: StoredAssertion) -> tuple[Triple, bool]:
        triple = Triple(assertion.subject_key, assertion.relation_type, plain_key(assertion.object_key))
        return self.rulings.canonical(triple), assertion.is_negated

    def _distance(self, old: StoredAssertion, new: StoredAssertion, moved: StoredAssertion | None) -> int | None:
        """In words. None if the new one is not from the old one's sentence."""
        if old.start is None or new.start is None:
            return None
        if moved:
            return 0 if self.edits.new.covering(_span(moved))[1] == self.edits.new.covering(_span(new))[1] else None
        before, after = quoted_words(old.evidence), quoted_words(new.evidence)
        return 1 + Levenshtein.distance(before, after) if is_small_edit(before, after) else None

    def _successor(
        self, old: StoredAssertion, heir: StoredAssertion | None, moved: StoredAssertion | None
    ) -> StoredAssertion | None:
        if old.engine in NOT_EXTRACTED:
            return old if old.start is None else moved or self._after_edit(old)
        is_decided = old.id in self.fixed or rests_on(self._place(old), self.rulings)
        if heir is None:
            return moved if is_decided else None
        if is_decided and moved:
            is_weaker = self._reads_the_same(old, moved) and _says_less(heir, old)
            if is_weaker or (heir.set_aside and not old.set_aside):
                return moved
        is_same = (moved and self._reads_the_same(old, moved)) or substance_of(old.keyed()) == substance_of(
            heir.keyed()
        )
        return replace(
            heir,
            id=old.id if old.id in self.fixed else heir.id,
            object_key=old.object_key if is_action_key(old.object_key) else heir.object_key,
            created_at=old.created_at if is_same else heir.created_at,
        )

    def _reads_the_same(self, old: StoredAssertion, moved: StoredAssertion) -> bool:
        """Whether nothing has changed around an unchanged sentence, so that any difference is the engine's."""
        return self.edits.old.surroundings(_span(old)) == self.edits.new.surroundings(_span(moved))

    def _after_edit(self, old: StoredAssertion) -> StoredAssertion | None:
        """No engine vouches for what was imported or added by hand, so it follows only an edit that looks harmless."""
        if not self.edits.unchanged(_span(old)) and (span := self.edits.edited(_span(old))):
            old_text, new_text = self.edits.old, self.edits.new
            before = quoted_words(old_text.text.quote(*old_text.whole(_span(old))))
            after = quoted_words(new_text.text.quote(*new_text.whole(span)))
            phrases = (each for each in (old.subject, old.predicate_raw, old.object) if holds(before, each))
            if limits_in(before) == limits_in(after) and all(holds(after, each) for each in phrases):
                return self._at(old, new_text.whole(span))
        is_import = old.engine == IMPORTED.engine
        return replace(old, **_UNPLACED, set_aside=SetAside.FAILED_GATE, why=_SENTENCE_GONE) if is_import else None

    def _renumbered(self, carried: Iterable[StoredAssertion]) -> set[str]:
        """The keys that duties have brought from other provisions, and that the duties now there must not share."""
        duties = (each for each in carried if is_action_key(each.object_key))
        text = self.edits.new.text
        return {each.object_key for each in duties if each.object_key != action_key(each, each.document_id, text)}

    def _returned(self, superseded: StoredAssertion) -> StoredAssertion | None:
        """A superseded assertion as it was, if its sentence has come back."""
        span = self.edits.new.find_whole(superseded.evidence)
        if not span or self.edits.old.find_whole(superseded.evidence):
            return None
        set_aside = SetAside.ADDED_BY_REVIEWER if superseded.engine == ADDED_BY_REVIEWER.engine else None
        why = superseded.why if set_aside else None
        return replace(self._at(superseded, span), id=_own_id(superseded), set_aside=set_aside, why=why)

    def _superseded(
        self,
        current: list[StoredAssertion],
        superseded: list[StoredAssertion],
        successors: Mapping[str, StoredAssertion],
        now: Iterable[StoredAssertion],
    ) -> Iterator[StoredAssertion]:
        def by_relation(some: Iterable[StoredAssertion], wanted: Callable[[Placed], bool]) -> dict[Triple, list]:
            groups = defaultdict(list)
            for each in some:
                if (item := self._place(each)).triple in self.rulings.verdicts and wanted(item):
                    groups[item.triple].append(each)
            return groups

        affirming = by_relation(now, lambda item: item.live and not item.assertion.is_negated)
        accepted = by_relation(current, lambda item: item.live and was_accepted(item, self.rulings))
        waiting = by_relation(superseded, lambda item: was_accepted(item, self.rulings))
        for compared in by_relation(superseded, lambda item: not was_accepted(item, self.rulings)).values():
            yield from compared  # Undoing the later verdict brings them back into view.
        for triple in sorted(accepted.keys() | waiting.keys()):
            entry = self.rulings.verdicts[triple][-1].entry
            in_time = [each for each in accepted[triple] if each.created_at <= entry.made_at]
            seen = waiting[triple] or in_time or accepted[triple]
            if not any(self._stands(each, successors.get(each.id), affirming[triple]) for each in seen):
                yield from waiting[triple] or (self._as_superseded(each, entry.id) for each in seen)

    def _stands(self, seen: StoredAssertion, successor: StoredAssertion | None, now: list[StoredAssertion]) -> bool:
        """Whether an affirmation that a reviewer saw is among those that the new version makes."""
        if successor in now and (moved := self._moved(seen)) and self._reads_the_same(seen, moved):
            return True
        edit = self.rulings.edits.get(_own_id(seen))
        if seen.engine in NOT_EXTRACTED or (edit and "is_negated" in dict(edit.flags)):
            # A person said that these words affirm it, and no engine can say so of others.
            words = quoted_words(seen.evidence)
            now = [each for each in now if each.id != _own_id(seen) or quoted_words(each.evidence) == words]
        return substance_of(self._place(seen).assertion) in {substance_of(self._place(each).assertion) for each in now}

    def _as_superseded(self, old: StoredAssertion, verdict: int) -> StoredAssertion:
        """With whole sentences as its quote, and with its fixes worked in, since those stay with the old id."""
        changes: dict[str, Any] = _UNPLACED | {"id": f"{old.id}{_MARK}{verdict}", "set_aside": SetAside.SUPERSEDED}
        if old.start is not None:
            changes["evidence"] = self.edits.old.text.quote(*self.edits.old.whole(_span(old)))
        if edit := self.rulings.edits.get(old.id):
            changes |= dict(edit.flags)
            if edit.triple:
                changes |= dict(zip(("subject_key", "relation_type", "object_key"), edit.triple, strict=True))
                changes |= self._names(old, edit.triple)
        return replace(old, **changes)

    def _names(self, old: StoredAssertion, triple: Triple) -> dict[str, str]:
        known = {key: concept.name for key, concept in self.rulings.typed.items()}
        known |= {self.rulings.root(old.subject_key): old.subject, self.rulings.root(old.object_key): old.object}
        ends = ("subject", "object")
        return {end: known.get(self.rulings.root(getattr(triple, end)), getattr(old, end)) for end in ends}


def _own_id(assertion: StoredAssertion) -> str:
    return assertion.id.partition(_MARK)[0]


def _span(assertion: StoredAssertion) -> Span:
    return assertion.start or 0, assertion.end or 0


def _says_less(new: StoredAssertion, old: StoredAssertion) -> bool:
    """Whether it lacks a caution or a qualifier that the old one had."""
    cautions = ("is_hedged", "is_conditional", "is_ending", *old.qualifiers.given())
    return any(getattr(old, name) and getattr(new, name) != getattr(old, name) for name in cautions)
