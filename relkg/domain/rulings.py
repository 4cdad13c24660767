"""The standing decisions, folded into what they mean for any assertion, present or future."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, NamedTuple

from relkg.domain.aliases import Aliases
from relkg.domain.decisions import Amendment, ConceptChange, Dismissal, Entry, Outcome, Undo, Verdict, undone_batches
from relkg.domain.names import digest, name_key, storable
from relkg.domain.namesakes import Namesakes, shared_key
from relkg.domain.records import Concept, Term
from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.states import SetAside
from relkg.domain.triples import KeyedAssertion, Pair, Placed, Triple, pair_of

VERBS = {
    Outcome.ACCEPT: "accepted",
    Outcome.DENY: "confirmed the denial of",
    Outcome.REJECT: "rejected",
    Outcome.END: "ended",
}


class Ruling(NamedTuple):
    """A verdict that stands on a relation, and the entry that says who gave it."""

    verdict: Verdict
    entry: Entry

    def in_words(self, what: str = "it", *, with_scope: bool = False) -> str:
        scope = f" ({self.verdict.scope})" if with_scope and self.verdict.scope else ""
        return f"{self.entry.reviewer} {VERBS[self.verdict.outcome]} {what}{scope}"


def disagree(rulings: Iterable[Ruling]) -> bool:
    """Whether these verdicts differ in their outcome, scope or exceptions."""
    return len({(each.verdict.outcome, each.verdict.scope, each.verdict.exceptions) for each in rulings}) > 1


@dataclass(frozen=True)
class Edit:
    """Every amendment to one assertion."""

    live: bool | None = None
    triple: Triple | None = None
    flags: tuple[tuple[str, bool], ...] = ()


class Rulings:
    def __init__(
        self,
        schema: Schema,
        log: tuple[Entry, ...] = (),
        acronyms: Iterable[tuple[str, str]] = (),
        glossary: tuple[Term, ...] = (),
    ) -> None:
        self.namesakes = Namesakes(glossary)
        entries = self._carried_over(_in_force(log))
        self.schema = schema
        self.aliases = Aliases(glossary, acronyms, (e.act for e in entries if isinstance(e.act, ConceptChange)))
        self.verdicts: dict[Triple, tuple[Ruling, ...]] = {}
        """The latest comes last. There are several where a merge has joined relations that were decided apart."""
        self.stated: dict[Triple, str] = {}
        """Relations that stay without evidence, and when each was first stated."""
        self.vouched: set[Triple] = set()
        """Those of the stated relations that were stated to hold."""
        self.redirects: dict[Triple, Triple] = {}
        self.edits: dict[str, Edit] = {}
        self.banned: set[str] = set()
        self.removed: dict[str, frozenset[str]] = {}
        self.closed: dict[str, Entry] = {}
        self.names: dict[str, str] = {self.key_of(term.name): term.name for term in glossary}
        self.types: dict[str, str] = {self.key_of(term.name): term.type for term in glossary}
        self.typed: dict[str, Concept] = {}
        """Names from decisions, for concepts that no document spells."""
        self.told_apart = {
            pair_of(*map(self.root, pair))
            for key in self.namesakes.spellings
            for pair in combinations(self.namesakes.meanings(key), 2)
        }
        """Concepts that are not to be proposed for a merge."""
        self._redirected_to: dict[Triple, frozenset[Triple]] = {}
        self._verdict_entries: dict[int, Entry] = {}
        self._last_far_reaching = 0
        """The last batch that did more than judge relations. A later one can be undone without folding again."""
        self._replaced: dict[tuple[int, Triple], tuple[Ruling, ...]] = {}
        """By a verdict's number and relation, the verdicts that stood there before it."""
        self._extends: dict[Triple, tuple[Ruling, ...]] | None = None
        self._rejudged: set[Triple] = set()
        """The verdicts that these were copied from, if they were, and the relations on which they may differ."""
        self._fold(entries)
        self._index()

    def extended(self, entries: Sequence[Entry]) -> Rulings | None:
        """The rulings after these further entries, or None if one of them can change what earlier ones mean."""
        if any(isinstance(entry.act, ConceptChange) for entry in entries):
            return None
        later = copy(self)
        vars(later).update({name: value.copy() for name, value in vars(self).items() if isinstance(value, dict | set)})
        later._extends, later._rejudged = self.verdicts, set()
        for entry in self._carried_over(entries):
            if not isinstance(entry.act, Undo):
                later._fold([entry])
            elif not later._take_back(entry.act.batch):
                return None
        if later._last_far_reaching != self._last_far_reaching:
            later._index()
        return later

    def _take_back(self, batch: int) -> bool:
        """Undo a batch of plain verdicts that nothing later rests on. Gives False if it is any other batch."""
        entries: list[Entry] = []
        while (following := self._verdict_entries.get(batch + len(entries))) and following.batch == batch:
            entries.append(following)
        if batch <= self._last_far_reaching or not entries:
            return False
        for entry in reversed(entries):
            assert isinstance(entry.act, Verdict)
            del self._verdict_entries[entry.id]
            for triple in self._judged_by(entry.act):
                if self.verdicts.pop(triple)[-1].entry is not entry:
                    return False
                if earlier := self._replaced.pop((entry.id, triple), None):
                    self.verdicts[triple] = earlier
                self._rejudged.add(triple)
        return True

    def _carried_over(self, entries: Iterable[Entry]) -> list[Entry]:
        acts = ((entry, self.namesakes.carried_over(entry.act)) for entry in entries)
        return [entry if act is entry.act else replace(entry, act=act) for entry, act in acts]

    def _fold(self, entries: Sequence[Entry]) -> None:
        self.closed |= {entry.proposal: entry for entry in entries if entry.proposal}
        merges = ((e.id, e.act) for e in entries if isinstance(e.act, ConceptChange) and e.act.action == "merge")
        merged_at = {key: number for number, merge in merges for key in merge.keys}
        for entry in entries:
            if not _only_judges(entry):
                self._last_far_reaching = entry.batch
            if isinstance(entry.act, Verdict):
                self._fold_verdict(entry.act, entry)
            elif isinstance(entry.act, Amendment):
                self._fold_amendment(entry.act)
            elif isinstance(entry.act, ConceptChange):
                self._fold_concept_change(entry.act, merged_later=merged_at.get(entry.act.keys[0], 0) > entry.id)
            elif isinstance(entry.act, Dismissal) and (entry.proposal or "").startswith("m_"):
                self.told_apart.add(pair_of(*map(self.root, entry.act.keys)))

    def root(self, key: str) -> str:
        return self.aliases.roots.get(key, key)

    def key_of(self, name: str) -> str:
        """The key of the concept that a name stands for."""
        return self.root(self.namesakes.key_of(storable(name)))

    def canonical(self, triple: Triple) -> Triple:
        """The triple under its concepts' keys. A symmetric one has them in alphabetical order."""
        subject, target = self.root(triple.subject), self.root(triple.object)
        if subject > target and self.schema.is_symmetric(triple.type):
            subject, target = target, subject
        return Triple(subject, triple.type, target)

    def destination(self, triple: Triple) -> Triple:
        """The relation that an assertion of this triple belongs to, after merges and redirects."""
        triple = self.canonical(triple)
        return self.redirects.get(triple, triple)

    def opposites(self, triple: Triple) -> list[Triple]:
        found = {self.canonical(triple._replace(type=other)) for other in self.schema.opposites(triple.type)}
        if (kind := self.schema.relations.get(triple.type)) and kind.one_way:
            found.add(triple.reversed())
        return sorted(found)

    def dismissal_of_ending(self, triple: Triple) -> Dismissal | None:
        entry = self.closed.get(digest("p", "end", triple.id)) if self.closed else None
        return entry.act if entry and isinstance(entry.act, Dismissal) else None

    def place(self, assertion: KeyedAssertion) -> Placed:
        if self.namesakes.spellings:
            subject = self.namesakes.key_of(assertion.subject, assertion.subject_key)
            target = self.namesakes.key_of(assertion.object, assertion.object_key)
            assertion = assertion._replace(subject_key=subject, object_key=target)
        said = Triple(assertion.subject_key, assertion.relation_type, assertion.object_key)
        live = assertion.set_aside is None
        if edit := self.edits.get(assertion.id):
            said = edit.triple or said
            live = live if edit.live is None or assertion.set_aside is SetAside.SUPERSEDED else edit.live
            flags: dict[str, Any] = dict(edit.flags)
            if said.type != assertion.relation_type:
                flags |= {"alt_type": None, "alt_type_confidence": None}
            assertion = assertion._replace(**flags)
        if said.type not in self.schema.relations:
            said = said._replace(type=FALLBACK)
        triple = self.destination(said)
        flipped = self.schema.is_symmetric(triple.type) and self.root(said.subject) == triple.object
        return Placed(assertion, triple, live and not self._hides(assertion, triple), flipped)

    def would_show(self, item: Placed) -> bool:
        """Whether no decision stands against an assertion that is set aside."""
        edit = self.edits.get(item.assertion.id)
        return not (edit and edit.live is False) and not self._hides(item.assertion, item.triple)

    def _hides(self, assertion: KeyedAssertion, triple: Triple) -> bool:
        removed = bool(self.removed) and any(assertion.document_id in self.removed.get(key, ()) for key in triple.pair)
        return removed or not self.shows(triple)

    def shows(self, triple: Triple) -> bool:
        return triple.subject != triple.object and self.banned.isdisjoint(triple.pair)

    def origins(self, pair: Pair) -> tuple[set[Pair], set[str]]:
        """Where to look for the assertions placed in a pair: stored key pairs, and amended assertions."""
        said = {pair, *self._redirected_pairs.get(pair, ())}
        members = self.aliases.members
        stored = {pair_of(a, b) for one, other in said for a, b in product(members(one), members(other))}
        if self.namesakes.spellings:
            stored = {pair_of(*map(shared_key, each)) for each in stored}
        return stored, {assertion for each in said for assertion in self._amended.get(each, ())}

    def pairs_of(self, stored: Pair) -> list[Pair]:
        """The pairs of concepts to which the assertions stored under two keys belong, unless a decision moves them."""
        if self.aliases.roots.keys().isdisjoint(stored) and not self.namesakes.spellings:
            return [stored]
        return [pair_of(*map(self.root, keys)) for keys in product(*map(self.namesakes.meanings, stored))]

    def decided_pairs(self) -> list[Pair]:
        """The pairs that may have relations though no assertion was stored under them."""
        return sorted({*self._amended, *self._redirected_pairs, *self._stated_in})

    def stated_in(self, pair: Pair) -> list[Triple]:
        return self._stated_in.get(pair, [])

    def rejudged_since(self, old: Rulings) -> set[Triple] | None:
        """The relations whose verdicts may differ, if these rulings were extended straight from the old ones."""
        return self._rejudged if self._extends is old.verdicts else None

    def _fold_verdict(self, verdict: Verdict, entry: Entry) -> None:
        self._learn(verdict.concepts)
        self._verdict_entries[entry.id] = entry
        moves = {self.canonical(a): self.canonical(b) for a, b in zip(verdict.sources, verdict.triples, strict=False)}
        for source, target in moves.items():
            if source != target:
                self._redirect(source, target, verdict)
        if verdict.stated:
            self.stated.setdefault(self.canonical(verdict.triples[0]), entry.made_at)
            if verdict.outcome is Outcome.ACCEPT:
                self.vouched.add(self.canonical(verdict.triples[0]))
        if author := self._verdict_entries.get(verdict.carried or entry.id):
            for triple in self._judged_by(verdict):
                if triple in self.verdicts:
                    self._replaced[entry.id, triple] = self.verdicts[triple]
                self.verdicts[triple] = (*self._unreplaced(triple, verdict, verdict.triples), Ruling(verdict, author))
                if self._extends is not None:
                    self._rejudged.add(triple)

    def _judged_by(self, verdict: Verdict) -> Iterable[Triple]:
        """The relations that a verdict is on. A merge may have brought one under another's redirect."""
        return dict.fromkeys(
            self.redirects[each] if self._is_emptied(each) else each for each in map(self.canonical, verdict.triples)
        )

    def _is_emptied(self, triple: Triple) -> bool:
        """Whether a redirect has taken everything away from this relation."""
        return triple in self.redirects and triple not in self.stated and not self._redirected_to.get(triple)

    def _unreplaced(self, triple: Triple, verdict: Verdict, named: Iterable[Triple]) -> list[Ruling]:
        """A verdict replaces those that name the relation by the same keys. Any other was given before a merge."""
        earlier = self.verdicts.get(triple)
        if not earlier:
            return []
        if verdict.carried and named is verdict.triples:
            return [each for each in earlier if each.entry.id != verdict.carried]
        keys = {(each.type, each.pair) for each in named}
        return [
            each
            for each in earlier
            if each.entry.id not in verdict.replaces
            and keys.isdisjoint((own.type, own.pair) for own in each.verdict.triples)
        ]

    def _redirect(self, source: Triple, target: Triple, verdict: Verdict) -> None:
        """Whatever has reached `source` by this point of the log goes on to `target`."""
        arrivals = self._redirected_to.pop(source, frozenset())
        if source not in self.redirects:
            arrivals |= {source}
        self.redirects.update(dict.fromkeys(arrivals, target))
        self._redirected_to[target] = arrivals.union(self._redirected_to.get(target, ()))
        if unseen := self._unreplaced(source, verdict, verdict.sources):
            self.verdicts[target] = (*self.verdicts.get(target, ()), *unseen)
        self.verdicts.pop(source, None)
        self._rejudged |= {source, target}
        if source in self.stated:
            self.stated.setdefault(target, self.stated.pop(source))
        if source in self.vouched:
            self.vouched = self.vouched - {source} | {target}

    def _fold_amendment(self, amendment: Amendment) -> None:
        self._learn(amendment.concepts)
        if amendment.action == "split" and amendment.triple:
            parted = {*map(self.root, amendment.was.pair)} ^ {*map(self.root, amendment.triple.pair)}
            self.told_apart.update(pair_of(*pair) for pair in combinations(parted, 2))
        edit, moved = self.edits.get(amendment.assertion, Edit()), amendment.triple
        if moved:
            meanings = self.namesakes.meanings
            moved = Triple(meanings(moved.subject)[0], moved.type, meanings(moved.object)[0])
        if amendment.action in ("strike", "restore"):
            edit = replace(edit, live=amendment.action == "restore")
        self.edits[amendment.assertion] = replace(edit, triple=moved or edit.triple, flags=edit.flags + amendment.flags)

    def _fold_concept_change(self, change: ConceptChange, *, merged_later: bool) -> None:
        """A concept that is later merged into another takes that one's name and type, and not the reverse."""
        roots = set(map(self.root, change.keys))
        root = self.root(change.keys[0])
        if change.name and not merged_later and (change.action == "rename" or root not in self.names):
            self.names[root] = change.name
        if change.type and not merged_later:
            self.types[root] = change.type
        if change.action == "ban":
            self.banned |= roots
        elif change.action == "remove":
            for key in roots:
                self.removed[key] = self.removed.get(key, frozenset()).union(change.documents)
            self.stated = {triple: at for triple, at in self.stated.items() if roots.isdisjoint(triple.pair)}
            self.vouched &= self.stated.keys()
            self.verdicts = {
                triple: rulings
                for triple, rulings in self.verdicts.items()
                if roots.isdisjoint(triple.pair) or rulings[-1].verdict.outcome is not Outcome.ACCEPT
            }

    def _learn(self, concepts: Iterable[Concept]) -> None:
        for concept in concepts:
            self.typed.setdefault(self.key_of(concept.name), concept)

    def _index(self) -> None:
        self._redirected_pairs: dict[Pair, set[Pair]] = defaultdict(set)
        self._amended: dict[Pair, set[str]] = defaultdict(set)
        self._stated_in: dict[Pair, list[Triple]] = defaultdict(list)
        for source, target in self.redirects.items():
            self._redirected_pairs[target.pair].add(source.pair)
        for assertion, edit in self.edits.items():
            if edit.triple:
                self._amended[self.canonical(edit.triple).pair].add(assertion)
        for triple in self.stated:
            if self.shows(triple):
                self._stated_in[triple.pair].append(triple)


def _only_judges(entry: Entry) -> bool:
    """Whether it is a verdict that moves nothing, states nothing and answers no proposal."""
    act = entry.act
    return isinstance(act, Verdict) and not (act.sources or act.stated or act.concepts or act.carried or entry.proposal)


def _in_force(log: tuple[Entry, ...]) -> list[Entry]:
    """The standing entries. A change to a concept lets go of the aliases that an undone merge or rename gave it."""
    undone, let_go, entries = undone_batches(log), set[str](), []
    for entry in log:
        act = entry.act
        if isinstance(act, ConceptChange):
            if entry.batch in undone:
                let_go.update(act.keys if act.action == "merge" else [name_key(act.name)] * (act.action == "rename"))
            elif not let_go.isdisjoint(act.keys[1:]):
                entry = replace(
                    entry, act=replace(act, keys=(act.keys[0], *(k for k in act.keys[1:] if k not in let_go)))
                )
        if entry.batch not in undone and not isinstance(act, Undo):
            entries.append(entry)
    return entries
