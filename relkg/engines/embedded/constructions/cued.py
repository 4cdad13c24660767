"""Constructions around a cue of the schema. Only `_refined` knows a relation type."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.concept_types import is_party
from relkg.engines.embedded.cues import Cue, Sense
from relkg.engines.embedded.lexicon import listed, stem
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import (
    child,
    children,
    complement,
    described_by,
    is_among,
    is_noun,
    is_passive,
    is_plural,
    members,
    objects_of,
    subject_of,
)

if TYPE_CHECKING:
    from spacy.tokens import Token

Words = tuple["Token", ...]


def links_at(token: Token, cues: dict[str, list[Cue]]) -> list[Link]:
    """The links of the cues that begin at a token. A longer cue hides the bare verb in it."""
    links: list[Link] = []
    seen: set[Words] = set()
    for cue, words in matches(token, cues):
        if words in seen:
            continue
        found = [link for construction in _CONSTRUCTIONS for link in construction(words, cue)]
        if found:
            seen.add(words)
            links += found
            if len(words) > 2 or (len(words) == 2 and not cue.ends_in_preposition):
                break
    return [_refined(link) for link in links] or list(reciprocal(token, cues))


def matches(token: Token, cues: dict[str, list[Cue]]) -> Iterator[tuple[Cue, Words]]:
    """Each cue that begins at a token, with its words in the tree."""
    for cue in () if word_of(token).is_name else cues.get(stem(token.text), ()):
        words = [token]
        for wanted in cue.stems[1:]:
            last = words[-1]
            nearby = [*last.rights, *token.rights, *token.doc[last.i + 1 : last.i + 2]]
            found = next((word for word in nearby if word.i > last.i and stem(word.text) == wanted), None)
            if found is None or (found.nbor(-1) != last and found.nbor(-1).lower_ in listed("preposition_holders")):
                break
            words.append(found)
        else:
            yield cue, tuple(words)


def active(words: Words, cue: Cue) -> Iterator[Link]:
    """Zeta requires Alpha."""
    verb = words[0]
    if cue.ends_in_preposition or verb.pos_ not in ("VERB", "AUX") or is_passive(verb):
        return
    subject = subject_of(verb)
    if subject is None or takes_clause(verb) or _is_noun_after_all(verb):
        return
    if verb.lower_ == "using" and verb.dep_ == "acl" and verb.head.dep_ == "pobj" and not is_plural(verb.head):
        return  # "Print from a laptop using Zeta" is not about the laptop.
    activities = [word for word in children(verb, "xcomp") if word.tag_ == "VBG" and word.i == verb.i + 1]
    if activities and child(verb, "dobj") is None and child(activities[0], "conj") is not None:
        return  # "prevents overriding or disabling X" is not about X.
    gives_up = is_among(verb, "stopping_verbs") or any(word.lower_ == "using" for word in activities)
    for target in objects_of(verb) or ([] if gives_up else activities):
        if target not in words and not _is_inside_gerund(target, verb):
            yield Link(_named("active", verb), subject, cue.senses, target, words)


def passive(words: Words, cue: Cue) -> Iterator[Link]:
    """Alpha is required by Zeta."""
    verb = words[0]
    if cue.ends_in_preposition or not is_passive(verb):
        return
    agent, patient = complement(verb, "by"), subject_of(verb)
    if agent is not None and patient is not None:
        yield Link("passive", agent, cue.senses, patient, (*words, agent.head))


def prepositional(words: Words, cue: Cue) -> Iterator[Link]:
    """Zeta depends on Alpha. Zeta is based on Alpha. We replaced Alpha with Zeta."""
    verb = words[0]
    if not cue.ends_in_preposition or verb.pos_ not in ("VERB", "AUX"):
        return
    if is_passive(verb) and is_among(verb, "shielding_verbs"):
        return
    left = subject_of(verb)
    if cue.passive and not is_passive(verb):
        left = child(verb, "dobj")
        if left is None and verb.tag_ in ("VBD", "VBN"):
            left = subject_of(verb)
    if left is not None and not cue.passive and not is_passive(verb) and len(words) == 2:
        moved = child(verb, "dobj") if cue.senses[0].symmetric else None  # "We connect Zeta to Alpha"
        left = moved if moved is not None and moved.i < words[-1].i else left
    for right in _objects(words[-1]):
        if left is not None:
            yield Link(_named("prepositional", verb), left, cue.senses, right, words)


def predicative(words: Words, cue: Cue) -> Iterator[Link]:
    """Zeta is compatible with Alpha. Zeta, a fork of Alpha, is fast."""
    if not cue.ends_in_preposition or words[0].pos_ in ("VERB", "AUX") or words[0].lower_ == "need":
        return
    left = described_by(words[0])
    if left is None and words[0].pos_ == "ADJ" and words[0].dep_ in ("advcl", "relcl", "acl", "conj", "ccomp"):
        left = subject_of(words[0])
    for right in _objects(words[-1]):
        if left is not None:
            yield Link("predicative", left, cue.senses, right, words)


def inverted(words: Words, cue: Cue) -> Iterator[Link]:
    """The successor to Alpha is Zeta. The components of Alpha include Zeta."""
    noun = words[0]
    if not cue.ends_in_preposition or not is_noun(noun) or noun.dep_ != "nsubj":
        return
    if stem(noun.head.text) in ("be", stem("include")):
        for left in children(noun.head, "attr", "dobj"):
            for right in _objects(words[-1]):
                yield Link("inverted", left, cue.senses, right, words)


def reciprocal(word: Token, cues: dict[str, list[Cue]]) -> Iterator[Link]:
    """Zeta and Alpha are compatible. Zeta and Alpha work together."""
    cue = next((cue for cue in cues.get(stem(word.text), ()) if cue.stems[1:] == ("with",)), None)
    if cue is None or not cue.senses[0].symmetric or children(word, "prep", "dobj"):
        return
    together = [adverb for adverb in word.rights if adverb.lower_ == "together"]
    subject = subject_of(word) if together or word.dep_ == "acomp" or word.lower_.startswith("inter") else None
    if subject is not None and len(both := members(subject)) == 2:
        yield Link("reciprocal", both[0], cue.senses, both[1], (word, *together))


_CONSTRUCTIONS = (active, passive, prepositional, predicative, inverted)


def _objects(preposition: Token) -> list[Token]:
    repeated = [other for other in children(preposition, "conj") if other.lower_ == preposition.lower_]
    return [noun for word in (preposition, *repeated) for noun in children(word, "pobj", "pcomp")]


def _is_noun_after_all(verb: Token) -> bool:
    """Such as "support" in "runtime support for Alpha"."""
    if verb.tag_ not in ("VB", "VBP") or verb.i + 1 == len(verb.doc):
        return False
    return verb.nbor().lower_ in ("for", "of", "is") and (verb.lower_ == "support" or verb.nbor().lower_ != "for")


def _is_inside_gerund(target: Token, verb: Token) -> bool:
    """Alpha in "prevents overriding the Alpha"."""
    between = verb.doc[verb.i + 1 : target.i]
    return len(between) > 1 and between[0].tag_ == "VBG" and any(word.tag_ == "DT" for word in between[1:])


def takes_clause(verb: Token) -> bool:
    """In "allows users to log in" and "prevents pods from starting" the object is not what is meant."""
    if is_among(verb, "clause_verbs"):
        after = [verb.doc[noun.i + 1 : noun.i + 2] for noun in children(verb, "dobj")]
        needs = verb.lemma_ in ("require", "need")
        if any(word.tag_ == "TO" for words in after for word in words) and not needs:
            return True
        aims = [word for word in children(verb, "xcomp") if word.lemma_ in ("run", "work", "function", "operate")]
        if needs and after and aims and child(aims[0], "dobj") is None:
            return False  # "Zeta requires Alpha to run"
        bids = any(aux.lower_ in ("shall", "should") for aux in verb.lefts)
        if verb.lemma_ == "require" and (bids or any(map(is_party, children(verb, "dobj")))):
            return any(word.tag_ == "TO" for word in verb.doc[verb.i :])  # "requires each bank ... to report"
        if any(word.i > verb.i and word.tag_ != "VBG" for word in children(verb, "xcomp", "ccomp")):
            return True
    if verb.lemma_ == "provide" and complement(verb, "with") is not None:
        return True
    return hindered_action(verb) is not None


def hindered_action(verb: Token) -> Token | None:
    """ "Starting" in "prevents pods from starting"."""
    after = (word for holder in (verb, *children(verb, "dobj")) for word in holder.rights)
    return next((action for word in after if word.lower_ == "from" for action in children(word, "pcomp")), None)


def _named(construction: str, verb: Token) -> str:
    """An understood subject is often misread, so it counts as a construction of its own."""
    if child(verb, "nsubj", "nsubjpass", "csubj") is not None:
        return construction
    if verb.dep_ == "conj":
        return f"{construction}_implied" if _named("", verb.head) == "_implied" else f"{construction}_attached"
    attached = verb.dep_ in ("acl", "relcl") and verb.tag_ != "VB"
    return f"{construction}_{'attached' if attached else 'implied'}"


def _refined(link: Link) -> Link:
    """Cues that their neighbours turn.

    Runtimes include Zeta. We like the shell that comes with Zeta. Zeta needs to use Alpha. Zeta only works with Alpha.
    """
    verb, kind = link.predicate[0], link.senses[0].type
    before = {word.lower_ for word in verb.lefts}
    if kind == "PART_OF" and verb.lemma_ == "include" and link.construction.startswith("active"):
        pointed = link.left.left_edge.lower_ in ("these", "those", "all")
        if is_plural(link.left) and not pointed and before.isdisjoint(("shall", "must", "should")):
            return replace(link, senses=(Sense("SUBTYPE_OF", reverse=True),))
    if verb.lemma_ in ("come", "ship") and verb.dep_ == "relcl" and word_of(link.right).is_name:
        return replace(link, senses=(Sense("PART_OF"),))
    if kind == "USES" and verb.dep_ == "xcomp" and is_noun(link.left) and verb.head.lemma_ in ("need", "have"):
        return replace(link, senses=(Sense("REQUIRES"),))
    if kind == "INTEGRATES_WITH" and verb.lemma_ == "work" and "only" in (*before, verb.nbor().lower_):
        return replace(link, senses=(Sense("REQUIRES"),))
    return link
