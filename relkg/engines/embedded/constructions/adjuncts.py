"""Constructions in which a phrase beside the verb states the relation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.cues import Cue, Sense
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import child, children, is_among, is_passive, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Token

Cues = dict[str, list[Cue]]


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


def precondition(verb: Token, cues: Cues) -> Iterator[Link]:
    """To use Zeta, Alpha must be installed. To use Zeta, you must install Alpha."""
    if not is_among(verb, "readying_verbs") or not any(aux.lower_ == "must" for aux in verb.lefts):
        return
    needed = subject_of(verb) if is_passive(verb) else child(verb, "dobj")
    for aim in (*children(verb, "advcl", "xcomp"), *(children(needed, "relcl", "acl") if needed is not None else ())):
        goal = child(aim, "dobj")
        if needed is not None and goal is not None and is_among(aim, "light_verbs") and aim.tag_ == "VB":
            yield Link("precondition", goal, (Sense("REQUIRES"),), needed, (verb, *children(verb, "aux")))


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
