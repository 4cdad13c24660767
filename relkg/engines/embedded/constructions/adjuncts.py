"""Constructions in which a phrase beside the verb states the relation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.cues import Cue, Sense
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import (
    child,
    children,
    complement,
    described_by,
    is_among,
    is_noun,
    is_passive,
    phrase_head,
    subject_of,
)

if TYPE_CHECKING:
    from spacy.tokens import Token

Cues = dict[str, list[Cue]]


def instrument(word: Token, cues: Cues) -> Iterator[Link]:
    """Backups are encrypted using AES. Zeta fetches images by using HTTPS."""
    if word.lower_ != "using" or (word.dep_ == "xcomp" and _follows_verb(word) and not is_passive(word.head)):
        return
    verb = word.head.head if word.head.lower_ == "by" else word.head
    if verb.dep_ == "dobj":
        verb = verb.head
    if _follows_verb(word) and child(verb, "auxpass") is None and _takes_gerund(verb):
        return
    user = subject_of(verb) if verb.pos_ == "VERB" and verb != word else None
    if user is not None and child(word, "nsubj", "aux") is None:
        for tool in children(word, "dobj", "pobj"):
            yield Link("instrument", user, (Sense("USES"),), tool, (verb, word))


def _follows_verb(word: Token) -> bool:
    """As in "stopped using" and "gave up using"."""
    return all(between.dep_ == "prt" for between in word.doc[word.head.i + 1 : word.i]) and word.head.i < word.i


def _takes_gerund(verb: Token) -> bool:
    """The parser may take "the lab considered using" for "the lab, considered by using"."""
    return verb.lemma_ == "rule" or any(is_among(verb, name) for name in ("intending_words", "denying_verbs"))


def channel(via: Token, cues: Cues) -> Iterator[Link]:
    """Zeta fetches images via HTTPS. Zeta talks to Alpha over gRPC."""
    tool = child(via, "pobj") if via.lower_ in ("via", "through", "over") else None
    if tool is None or (via.lower_ == "over" and not word_of(tool).is_name):
        return
    verb = next((word for word in via.ancestors if word.pos_ == "VERB"), None)
    user = subject_of(verb) if verb is not None else None
    if verb is not None and user is not None and (via.lower_ == "via" or word_of(tool).is_name):
        yield Link("channel", user, (Sense("USES"),), tool, (verb, via))


def allowance(verb: Token, cues: Cues) -> Iterator[Link]:
    """Zeta lets you schedule backups. Zeta allows rolling upgrades to proceed."""
    action = child(verb, "ccomp", "xcomp") if is_among(verb, "allowing_verbs") and not is_passive(verb) else None
    subject = subject_of(verb) if action is not None else None
    if action is None or subject is None or action.i < verb.i or action.tag_ == "VBG":
        return
    enabled = child(action, "dobj")
    if enabled is None and not children(action, "prep", "ccomp", "xcomp", "conj"):
        enabled = child(action, "nsubj", "nsubjpass")
    if enabled is not None:
        name = "allowance" if is_among(action, "light_verbs") or enabled.i < action.i else "allowed_action"
        yield Link(name, subject, (Sense("ENABLES"),), enabled, (verb,))


def purpose(verb: Token, cues: Cues) -> Iterator[Link]:
    """To run Zeta, you need Alpha."""
    subject, needed = child(verb, "nsubj"), child(verb, "dobj")
    if verb.lemma_ not in ("need", "require") or subject is None or subject.lower_ not in ("you", "we"):
        return
    if needed is None and (action := child(verb, "xcomp")) is not None and is_among(action, "light_verbs"):
        needed = child(action, "dobj")
    for aim in (*children(verb, "advcl", "xcomp"), *(children(needed, "relcl") if needed is not None else ())):
        goal = child(aim, "dobj") or complement(aim, "with")
        infinitive = any(aux.tag_ == "TO" for aux in aim.lefts)
        if needed is not None and goal is not None and goal != needed and infinitive and is_among(aim, "light_verbs"):
            yield Link("purpose", goal, (Sense("REQUIRES"),), needed, (verb,))


def precondition(verb: Token, cues: Cues) -> Iterator[Link]:
    """To use Zeta, Alpha must be installed. To use Zeta, you must install Alpha."""
    if not is_among(verb, "readying_verbs") or not any(aux.lower_ == "must" for aux in verb.lefts):
        return
    needed = subject_of(verb) if is_passive(verb) else child(verb, "dobj")
    for aim in (*children(verb, "advcl", "xcomp"), *(children(needed, "relcl", "acl") if needed is not None else ())):
        goal = child(aim, "dobj")
        if needed is not None and goal is not None and is_among(aim, "light_verbs") and aim.tag_ == "VB":
            yield Link("precondition", goal, (Sense("REQUIRES"),), needed, (verb, *children(verb, "aux")))


def availability(available: Token, cues: Cues) -> Iterator[Link]:
    """Zeta is only available with Alpha."""
    if available.lower_ != "available" or not 0 < available.i < len(available.doc) - 3:
        return
    only = next((word for word in (available.nbor(-1), available.nbor()) if word.lower_ == "only"), None)
    preposition = available.doc[max(available.i, only.i if only is not None else 0) + 1]
    subject, needed = described_by(available), child(preposition, "pobj")
    if only is not None and subject is not None and needed is not None and preposition.lower_ in ("with", "on", "in"):
        yield Link("availability", subject, (Sense("REQUIRES"),), needed, (available, only, preposition))


def reason(due: Token, cues: Cues) -> Iterator[Link]:
    """The outage was due to a memory leak. We saw data loss due to a memory leak."""
    if not any(_opens(due, phrase) for phrase in ("due to", "because of", "owing to")):
        return
    effect: Token | None = due.nbor(-1)
    if not is_noun(due.nbor(-1)):
        occurs = due.head.lemma_ in ("be", "occur", "arise", "happen") and child(due.head, "attr") is None
        effect = subject_of(due.head) if occurs else None
    if effect is not None:
        yield Link("reason", phrase_head(due.nbor(2)), (Sense("CAUSES"),), effect, (due, due.nbor()))


def substitution(instead: Token, cues: Cues) -> Iterator[Link]:
    """Zeta now loads Alpha instead of Beta."""
    if not _opens(instead, "instead of"):
        return
    new, old = instead.nbor(-1), phrase_head(instead.nbor(2))
    if new.text == "," and new.i:
        new = new.nbor(-1)
    if is_noun(new) and is_noun(old):
        yield Link("substitution", new, (Sense("REPLACES"),), old, (instead, instead.nbor()))


def necessity(without: Token, cues: Cues) -> Iterator[Link]:
    """Zeta cannot run without Alpha. Zeta is not available without Alpha. Zeta works without Beta."""
    verb, needed = without.head, child(without, "pobj")
    verb = verb.head if verb.dep_ == "acomp" else verb
    if without.lower_ != "without" or needed is None:
        return
    if child(verb, "neg") is None and verb.lemma_ not in ("work", "run", "operate", "function"):
        return
    subject = subject_of(verb)
    obtainable = any(word.lower_ in ("available", "possible", "usable") for word in children(verb, "acomp"))
    if subject is not None and (obtainable or is_among(verb, "working_verbs")):
        yield Link("necessity", subject, (Sense("REQUIRES"),), needed, (verb, without, *children(verb, "aux", "neg")))


def possibility(possible: Token, cues: Cues) -> Iterator[Link]:
    """Zeta makes remote access possible."""
    verb = possible.head
    if possible.lower_ != "possible" or verb.lemma_ != "make" or is_passive(verb):
        return
    subject, enabled = subject_of(verb), possible.nbor(-1) if possible.i else possible
    if subject is not None and is_noun(enabled):
        yield Link("possibility", subject, (Sense("ENABLES"),), enabled, (verb, possible))


def _opens(token: Token, phrase: str) -> bool:
    """Whether the two-word phrase begins here, with words on both sides of it."""
    tree = token.doc
    return 0 < token.i < len(tree) - 2 and f"{token.lower_} {token.nbor().lower_}" == phrase
