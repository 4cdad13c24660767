"""When a relation began, and whether and when it ended."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from relkg.engines.embedded.judging.clauses import (
    Clause,
    after,
    before,
    governors,
    helpers,
    is_content_clause,
    phrase_start,
)
from relkg.engines.embedded.lexicon import listed, pattern, stem
from relkg.engines.embedded.parsing import word_of, written
from relkg.engines.embedded.syntax import child, children, is_among, is_noun, is_passive, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Token

TIMELESS_TYPES = ("SUBTYPE_OF", "VERSION_OF", "REPLACES")
"""What was removed is still a kind of what it was, and has still been replaced."""


def ending_word(clause: Clause) -> Token | None:
    """The word that says that the relation is over: "stopped", "no longer", "previously", "removed"."""
    if clause.type == "PREVENTS" and is_among(clause.word, "allowing_verbs"):
        return None  # What is no longer allowed is prevented from now on.
    chain = governors(clause.word)
    for word in helpers(chain):
        former = word.lower_ in listed("past_adverbs") and clause.type not in ("REPLACES", "CAUSES") and is_past(clause)
        if former or word.lower_ in ("longer", "anymore"):
            return word
    for lower, word in pairwise(chain):
        habit = word.lower_ == "used" and lower.tag_ == "VB" and _is_habit(word)
        stops = is_among(word, "stopping_verbs") and word.pos_ == "VERB" and _is_activity(lower)
        if habit or stops:
            return word
    if pattern("stopped").search(before(clause.word, 3)) or pattern("any_more").search(after(clause.word, 12)):
        return clause.word
    if clause.type not in TIMELESS_TYPES and is_past(clause) and _is_put_in_the_past(clause):
        return clause.word
    if clause.type in (*TIMELESS_TYPES, "CAUSES", "PREVENTS"):
        return None
    if pattern("given_up").search(before(phrase_start(clause.object), 6)):
        return chain[-1]
    left = clause.type != "PART_OF" and pattern("leaving").search(before(phrase_start(clause.object), 2))
    if left and is_among(clause.word, "moving_verbs"):
        return clause.word
    lost = clause.subject if clause.type == "PART_OF" else clause.object
    removal = removal_of(lost, clause.word) or (removal_of(clause.word, clause.word) if is_noun(clause.word) else None)
    return removal if removal is not None and (clause.type == "PART_OF" or removal in chain) else None


def _is_activity(word: Token) -> bool:
    return word.dep_ == "xcomp" or (word.dep_ == "dobj" and word.lower_ in listed("relation_nouns"))


def _is_habit(used: Token) -> bool:
    """Whether it is "Zeta used to need Alpha", and not "a tool used to block spam"."""
    is_main = used.head.dep_ == "ROOT" and not any(word.tag_ in ("VBZ", "VBP", "MD") for word in used.doc)
    fragment = not word_of(used.doc[-1]).text or used.doc[0].lower_ in ("a", "an")
    misread = used.dep_ == "acl" and is_noun(used.head) and is_main and not fragment
    return after(used, 1) == "to" and (misread or (not is_passive(used) and before(used, 1) != ","))


def is_past(clause: Clause) -> bool:
    chain = governors(clause.word)
    group = [*chain, *(word for word in helpers(chain) if word.lower_ in listed("auxiliaries"))]
    if any(word.tag_ in ("VBZ", "VBP", "MD") and word.lower_ not in ("has", "have") for word in group):
        return False
    return any(word.tag_ in ("VBD", "VBN") for word in group)


def _is_put_in_the_past(clause: Clause) -> bool:
    if clause.type in ("CAUSES", "PREVENTS") or governors(clause.word)[-1].dep_ == "acl":
        return False  # An event does not end by lying in the past.
    return bool(pattern("past_opening").search(before(clause.word)) or pattern("past_tail").match(after(clause.word)))


def is_of_another_time(clause: Clause) -> bool:
    """Whether it may not hold now, though nothing ends it: "Zeta used Alpha", "The planned Zeta uses Alpha"."""
    verb = governors(clause.word)[-1]
    if clause.type in TIMELESS_TYPES:
        return False
    if verb.dep_ == "acl" and verb.head.dep_ == "attr":  # "Alpha was the first store used by Zeta"
        return verb.head.head.tag_ == "VBD" and clause.type not in ("CAUSES", "PREVENTS")
    if (subject := child(verb, "nsubj")) is None:
        return False
    if any(word.lower_ in listed("coming_adjectives") for word in subject.lefts):
        return True
    tenses = {word.tag_ for word in (verb, *children(verb, "aux"))}
    if clause.type in ("CAUSES", "PREVENTS") or "VBD" not in tenses or is_among(verb, "releasing_verbs"):
        return False
    is_main = verb.dep_ == "ROOT" or (verb.dep_ in ("conj", "ccomp") and not is_content_clause(verb))
    return is_main and verb in (clause.word, clause.word.head)


def removal_of(noun: Token, near: Token) -> Token | None:
    """The nearest word with which the sentence says that this thing was, or will be, taken away."""
    opening = before(phrase_start(noun), 4)
    for word in sorted(noun.doc, key=lambda word: abs(word.i - near.i)):
        if word.lower_ in listed("removal_nouns"):
            named = word.i == noun.i + 1 or (word.i == noun.i + 2 and noun.nbor().tag_ == "POS")
            if named or (0 < noun.i - word.i < 8 and re.search(rf"{word.lower_} of(?: the)?$", opening)):
                return word
        elif word != noun and _removes(word) and _is_among_things(noun, _removed_by(word)):
            return word
    return None


def _removes(word: Token) -> bool:
    phrasal = f"{stem(word.text)}-{after(word, 1)}" in listed("removing_phrases")
    return (phrasal or is_among(word, "removing_verbs")) and not word_of(word).is_name and not is_noun(word)


def _removed_by(verb: Token) -> Token | None:
    if verb.dep_ == "amod":
        return verb.head
    target = child(verb, "dobj")
    if target is None and (is_passive(verb) or verb.tag_ == "VBN" or verb.lemma_ == "go"):
        target = subject_of(verb)
    if target is not None and target.lower_ in ("it", "they", "them"):
        return next((word for word in verb.doc[: target.i] if word.dep_.startswith("nsubj") and is_noun(word)), target)
    return target


def _is_among_things(noun: Token, thing: Token | None) -> bool:
    """Whether the noun is the thing, or is in its list or its name, or the thing is the "support for" it."""
    while thing is not None and noun != thing:
        if noun.dep_ in ("conj", "appos", "compound"):
            noun = noun.head
        elif noun.dep_ == "pobj" and noun.head.head.lower_ in listed("relation_nouns"):
            noun = noun.head.head
        else:
            return False
    return thing is not None


def is_being_retired(clause: Clause) -> bool:
    """Whether the sentence announces the end of either name. It then supports nothing about the present."""
    if clause.type in TIMELESS_TYPES:
        return False
    for end in clause.ends:
        word = removal_of(end, end) if word_of(end).is_name or clause.type == "PART_OF" else None
        if word is not None and word not in clause.predicate and not is_instruction(word):
            return True
    deprecated = (word for word in clause.word.doc if word.lower_.startswith("deprecat"))
    return any(_is_among_things(end, _removed_by(word)) for word in deprecated for end in clause.ends)


def is_instruction(verb: Token) -> bool:
    """Such as "Remove Alpha from Zeta" and "Old entries are removed from the cache", which announce nothing."""
    if is_noun(verb):
        return False
    chain = governors(verb)
    subject = child(chain[-1], "nsubj", "nsubjpass")
    if chain[-1].tag_ == "VB" and (subject is None or subject.lower_ == "you"):
        return True
    return any(aux.lower_ in ("can", "must", "should", "shall") for word in chain for aux in children(word, "aux"))


def until_of(clause: Clause, ending: Token | None) -> str | None:
    """The date or version nearest after the word that ends the relation, or else one that opens the sentence."""
    if ending is None:
        found = pattern("until").search(_own_words(clause.word))
    else:
        found = pattern("ended_at").search(_own_words(ending)) or pattern("ended_at").search(_opening(ending))
        if not found and (release := child(ending, "nsubj")) is not None:  # "The v1.25 release removes"
            found = pattern("release").fullmatch(written(list(release.subtree)))
    return found and found["time"]


def since_of(clause: Clause) -> str | None:
    name = "began_at" if is_among(clause.word, "releasing_verbs") else "since"
    found = pattern(name).search(_own_words(clause.word)) or pattern(name).search(_opening(clause.word))
    return found and found["time"]


def _own_words(word: Token) -> str:
    """The words from this one to the end of its clause."""
    return pattern("clause_end").split(written(list(word.doc[word.i :])), maxsplit=1)[0]


def _opening(word: Token) -> str:
    """The phrase before the first comma, if the word comes after it."""
    opening, comma, _ = written(list(word.doc[: word.i])).partition(",")
    return opening if (comma or word.i < 8) and len(opening.split()) <= 9 else ""


def is_announced(clause: Clause, ending: Token, *, negated: bool) -> bool:
    """Whether the ending is itself stated: not denied, and no instruction."""
    if ending.lower_ in ("longer", "anymore") or pattern("any_more").search(after(clause.word, 12)):
        return True
    if ending == clause.word and "only" in (before(ending, 1), after(ending, 1)):
        return False  # What has ended is that it "only worked with" it.
    if ending.pos_ != "VERB" or ending == clause.word:
        return not negated and (ending != clause.word or not is_instruction(ending))
    return not is_instruction(ending) and not any(word.dep_ == "neg" for word in helpers(governors(ending)))


def is_awaited(clause: Clause) -> bool:
    """Whether a denial is a "not yet"."""
    return any(word.lower_ in ("yet", "still") for word in clause.word.doc)


def is_release(clause: Clause) -> bool:
    return is_among(clause.word, "releasing_verbs")
