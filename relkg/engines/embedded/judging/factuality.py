"""What the clauses above a relation's own make of it: "it is a myth that", "if", "we confirmed that".

A relation is plainly affirmed only where every link from its clause up to the main one is known to pass truth on.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from relkg.engines.embedded.judging.clauses import (
    Clause,
    after,
    before,
    governors,
    is_command,
    is_content_clause,
    is_definite,
    phrase_start,
    stands_apart,
)
from relkg.engines.embedded.judging.mood import has_modal, is_unreal
from relkg.engines.embedded.judging.negation import denies
from relkg.engines.embedded.judging.truth import Truth
from relkg.engines.embedded.lexicon import listed, pattern
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import child, children, is_among

if TYPE_CHECKING:
    from spacy.tokens import Token


_PASSING_ROLES = ("conj", "appos", "amod", "compound", "nmod", "poss", "nsubj", "nsubjpass", "npadvmod", "dative")
_NOMINAL_ROLES = ("attr", "acomp", "oprd", "dobj", "prep", "pobj", "pcomp", "agent", "advmod", "xcomp")


def is_aside(clause: Clause) -> bool:
    """Whether it holds whatever the clause around it says, as "brokers such as Zeta" does."""
    word = clause.word
    if clause.type not in ("SUBTYPE_OF", "PART_OF", "VERSION_OF", "REPLACES"):
        return False
    if word.lower_ in listed("aside_words") or word.is_punct or word in clause.ends:
        return True
    if clause.type in ("SUBTYPE_OF", "VERSION_OF") and word.pos_ == "VERB" and not is_among(word, "kind_verbs"):
        return True  # In "Zeta does not run on tools like Alpha", the verb is about something else.
    return word.dep_ == "appos" or (word.pos_ == "ADP" and word.head in clause.ends)


def truth_of(clause: Clause) -> Truth:
    """What the links above the relation's own verb group make of it."""
    word, truth = governors(clause.word)[-1], Truth.PASSED
    if _is_supposed_by_word_order(word):
        return Truth.UNSAID
    while word.dep_ != "ROOT":
        link = _link(word)
        if link == truth == Truth.DENIED:
            return Truth.UNSAID
        truth = max(truth, link)
        if word.dep_ in ("relcl", "acl", "appos") and not is_content_clause(word):
            # "If the broker that uses Alpha fails" says that there is one. With "a broker", it does not.
            supposed = not is_definite(word.head) and any(map(_is_supposition, word.ancestors))
            return Truth.UNSAID if supposed else truth
        word = word.head
    return truth


def _is_supposition(word: Token) -> bool:
    marks = {mark.lower_ for mark in children(word, "mark")}
    if marks & listed("supposing_marks") or {"as", "though"} <= marks:
        return True
    if word.dep_ != "advcl":
        return False
    opening = next((token.lower_ for token in word.subtree if token.lower_ not in ("even", "only", ",")), "")
    return opening in listed("supposing_openers")


def _link(word: Token) -> Truth:
    marks = {mark.lower_ for mark in children(word, "mark")}
    if _is_supposition(word):
        return Truth.UNSAID
    if is_content_clause(word):
        return _framed(word.head, word)
    if word.dep_ in ("relcl", "acl"):
        if _may_not_exist(word.head) or _is_pictured(word):
            return Truth.UNSAID
        return Truth.HEDGED if _is_only_setting(word) else Truth.PASSED
    if word.dep_ == "advcl" and marks:
        return Truth.PASSED if marks & listed("passing_marks") else Truth.HEDGED
    if word.dep_ in ("advcl", "xcomp", "pcomp"):  # "may be used to prevent", "plans to do so by using"
        above = governors(word.head)
        if is_unreal(above):
            return Truth.UNSAID
        return Truth.HEDGED if word.i > word.head.i and word.tag_ != "VBN" and has_modal(above) else Truth.PASSED
    if word.dep_ in _PASSING_ROLES or word.dep_ in _NOMINAL_ROLES or word.dep_ in ("ccomp", "csubj", "csubjpass"):
        return Truth.PASSED
    return Truth.PASSED if word.pos_ != "VERB" or stands_apart(word) else Truth.HEDGED


def _framed(head: Token, clause: Token) -> Truth:
    """What "it is a myth that", "we confirmed that" or "the idea that … is wrong" makes of a clause."""
    holders = governors(head)
    if holders[-1].dep_ in ("nsubj", "nsubjpass", "acl", "relcl"):  # "The idea is wrong", "no reason to think"
        holders.append(holders[-1].head)
    roles = ("attr", "acomp", "advmod", "prt", "neg", "oprd", "dobj", "nsubj", "nsubjpass", "det", "amod", "aux")
    near = [word for holder in holders for word in children(holder, *roles) if word != clause]
    frame = [*holders, *near, *(word for noun in near for word in children(noun, "det", "amod", "neg", "advmod"))]
    negated = any(denies(word) or word.lower_ in listed("doubting_words") for word in frame)
    wording = " ".join(word.lower_ for word in sorted(set(frame), key=lambda word: word.i))
    if pattern("beyond_doubt").search(before(clause)):
        return Truth.PASSED
    if any(is_among(word, "refuting_words") for word in frame) or re.search(r"\brul\w+ (?:\w+ )?out\b", wording):
        return Truth.UNSAID if negated or has_modal(holders) else Truth.DENIED
    if any(is_among(word, "presupposing_words") for word in (head, *children(head, "acomp", "attr"))):
        return Truth.PASSED
    if clause.tag_ in ("VB", "VBG", "VBN") and child(clause, "mark") is None and is_among(head, "passing_verbs"):
        # "Lets Zeta use Alpha" is one verb group.
        return Truth.DENIED if negated else Truth.HEDGED if has_modal(holders) else Truth.PASSED
    if negated:
        return Truth.DENIED if re.search(r"\b(?:true|correct|case)\b", wording) else Truth.UNSAID
    said = [head, *children(head, "acomp", "attr", "oprd"), *children(head, "dobj")]
    if head.lemma_ == "be":
        said += children(head, "nsubj")
    if any(is_among(word, "supposing_words") for word in (*said, *holders)) or before(head, 2) in ("let's", "let us"):
        return Truth.UNSAID
    if head.lower_ in listed("checking_words") and is_command(holders[-1]) and not has_modal(holders):
        return Truth.UNSAID
    if is_among(head, "deciding_verbs") and has_modal(holders):
        return Truth.UNSAID  # "The board may decide that"
    known = any(is_among(word, "confirming_words") for word in said) and not has_modal(holders)
    return Truth.PASSED if known and not any(is_among(w, "reporting_words") for w in said) else Truth.HEDGED


def _is_supposed_by_word_order(verb: Token) -> bool:
    """The parser often misses where an if-clause begins."""
    if verb.doc[0].lower_ in listed("supposing_marks") and not any(word.text == "," for word in verb.doc):
        return True
    if verb.dep_ in ("relcl", "acl"):  # It also takes "if Zeta used Alpha" for a description of Zeta.
        return verb.tag_ in ("VBN", "VBD") and before(phrase_start(verb.head), 1) in listed("supposing_marks")
    return bool(pattern("supposing").search(before(verb)))


def _is_only_setting(verb: Token) -> bool:
    """The days when Zeta used Alpha. The idea of Zeta using Alpha. A plan in which Zeta uses Alpha."""
    first, noun = verb.left_edge, verb.head
    setting = first.lower_ in ("where", "when", "whereby") or (first.pos_ == "ADP" and after(first, 1) == "which")
    if setting and before(first, 1) != "," and not word_of(noun).is_name and noun.dep_ != "attr":
        return True
    above = [noun, *noun.ancestors][:3]
    return (setting or verb.tag_ == "VBG") and any(is_among(word, "unreal_words") for word in above)


def _is_pictured(verb: Token) -> bool:
    """Imagine Zeta using Alpha. Zeta is not something that uses Alpha."""
    noun = verb.head
    if noun.dep_ == "attr":
        return any(map(denies, children(noun.head, "neg")))
    above = noun.head.head if noun.dep_ == "pobj" and noun.head.lower_ in ("of", "about") else noun.head
    active = verb.dep_ == "acl" and child(verb, "agent", "aux") is None and noun.dep_ in ("dobj", "pobj")
    return active and is_among(above, "picturing_verbs")


def _may_not_exist(noun: Token) -> bool:
    """Find pods that use Alpha. Picture a plant that uses Alpha. There is no tool that uses Alpha."""
    if is_definite(noun):
        return False
    verb = noun.head.head if noun.dep_ == "pobj" else noun.head
    sought = is_among(verb, "seeking_verbs") and (child(verb, "nsubj") is None or verb.tag_ == "VBG")
    imagined = noun.dep_ in ("dobj", "pobj", "appos", "ROOT") and (
        is_among(verb, "supposing_words") or is_unreal([verb]) or noun.doc[0].lower_ in ("picture", "imagine")
    )
    wished = noun.dep_ == "attr" and any(is_among(word, "supposing_words") for word in children(verb, "nsubj"))
    return sought or imagined or wished or any(word.lower_ == "no" for word in noun.lefts)
