"""Whether a sentence affirms a relation, denies it, only reports it, or does not say it at all.

A relation is plainly affirmed only where every link from its clause up to the main one is known to pass truth on.
"""

from __future__ import annotations

import re
from enum import IntEnum
from itertools import pairwise
from typing import TYPE_CHECKING

from relkg.engines.embedded.judging.clauses import Clause, after, before, complemented, governors, phrase_start
from relkg.engines.embedded.lexicon import listed, pattern, stem
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import child, children, is_among, is_noun, is_passive, is_plural

if TYPE_CHECKING:
    from spacy.tokens import Token


class Truth(IntEnum):
    """What one link does to the clause under it. Of several links, the highest decides."""

    PASSED = 0
    HEDGED = 1
    DENIED = 2
    UNSAID = 3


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
        if word.dep_ in ("relcl", "acl", "appos") and not _is_content_clause(word):
            # "If the broker that uses Alpha fails" says that there is one. With "a broker", it does not.
            supposed = not _is_definite(word.head) and any(map(_is_supposition, word.ancestors))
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
    if _is_content_clause(word):
        return _framed(word.head, word)
    if word.dep_ in ("relcl", "acl"):
        return Truth.UNSAID if _may_not_exist(word.head) else Truth.PASSED
    if word.dep_ == "advcl" and marks:
        return Truth.PASSED if marks & listed("passing_marks") else Truth.HEDGED
    if word.dep_ in ("advcl", "xcomp", "pcomp"):  # "may be used to prevent", "plans to do so by using"
        above = governors(word.head)
        if _is_unreal(above):
            return Truth.UNSAID
        return Truth.HEDGED if word.i > word.head.i and _has_modal(above) else Truth.PASSED
    if word.dep_ in _PASSING_ROLES or word.dep_ in _NOMINAL_ROLES or word.dep_ in ("ccomp", "csubj", "csubjpass"):
        return Truth.PASSED
    return Truth.PASSED if word.pos_ != "VERB" or _stands_apart(word) else Truth.HEDGED


def _is_content_clause(word: Token) -> bool:
    """Whether it is a that-clause, with or without its "that"."""
    if word.pos_ not in ("VERB", "AUX"):
        return False
    if word.tag_ == "VB" and word.head.lemma_ == "be" and word.left_edge.lower_ == "for":
        return True  # "The goal is for Zeta to use Alpha"
    if any(mark.lower_ == "that" for mark in children(word, "mark")):
        return not any(mark.lower_ in ("so", "given", "now") for mark in children(word, "mark"))
    if word.dep_ == "relcl":
        return is_among(word.head, "claim_nouns") and child(word, "dobj") is not None and "that" in before(word).split()
    if word.head.i < 3 and word.head.lower_ in ("has", "have", "does", "do", "did"):
        return False  # "Never has Zeta used Alpha"
    # The parser also hangs the first of two main clauses on the second.
    return word.dep_ == "ccomp" and (not _stands_apart(word) or is_among(word.head, "reporting_words"))


def _stands_apart(word: Token) -> bool:
    first, last = sorted((word.i, word.head.i))
    marks = (";", ":", "—", "–", "-", *((",", "so", "and", "but") if word.i == first else ()))
    return any(token.text in marks for token in word.doc[first:last])


def _framed(head: Token, clause: Token) -> Truth:
    """What "it is a myth that", "we confirmed that" or "the idea that … is wrong" makes of a clause."""
    holders = governors(head)
    if holders[-1].dep_ in ("nsubj", "nsubjpass", "acl", "relcl"):  # "The idea is wrong", "no reason to think"
        holders.append(holders[-1].head)
    roles = ("attr", "acomp", "advmod", "prt", "neg", "oprd", "dobj", "nsubj", "nsubjpass", "det", "amod", "aux")
    near = [word for holder in holders for word in children(holder, *roles) if word != clause]
    frame = [*holders, *near, *(word for noun in near for word in children(noun, "det", "amod", "neg", "advmod"))]
    negated = any(_denies(word) or word.lower_ in listed("doubting_words") for word in frame)
    wording = " ".join(word.lower_ for word in sorted(set(frame), key=lambda word: word.i))
    if any(is_among(word, "refuting_words") for word in frame) or re.search(r"\brul\w+ (?:\w+ )?out\b", wording):
        return Truth.UNSAID if negated or _has_modal(holders) else Truth.DENIED
    if any(is_among(word, "presupposing_words") for word in (head, *children(head, "acomp", "attr"))):
        return Truth.PASSED
    if clause.tag_ in ("VB", "VBG", "VBN") and child(clause, "mark") is None and is_among(head, "passing_verbs"):
        # "Lets Zeta use Alpha" is one verb group.
        return Truth.DENIED if negated else Truth.HEDGED if _has_modal(holders) else Truth.PASSED
    if negated:
        return Truth.DENIED if re.search(r"\b(?:true|correct|case)\b", wording) else Truth.UNSAID
    said = [head, *children(head, "acomp", "attr", "oprd"), *children(head, "dobj")]
    if head.lemma_ == "be":
        said += children(head, "nsubj")
    if any(is_among(word, "supposing_words") for word in (*said, *holders)) or before(head, 2) in ("let's", "let us"):
        return Truth.UNSAID
    if head.lower_ in listed("checking_words") and _is_command(holders[-1]):
        return Truth.UNSAID
    if is_among(head, "deciding_verbs") and _has_modal(holders):
        return Truth.UNSAID  # "The board may decide that"
    known = any(is_among(word, "confirming_words") for word in said) and not _has_modal(holders)
    return Truth.PASSED if known and not any(is_among(w, "reporting_words") for w in said) else Truth.HEDGED


def _is_supposed_by_word_order(verb: Token) -> bool:
    """The parser often misses where an if-clause begins."""
    if verb.doc[0].lower_ in listed("supposing_marks") and not any(word.text == "," for word in verb.doc):
        return True
    return verb.dep_ not in ("relcl", "acl") and bool(pattern("supposing").search(before(verb)))


def _is_definite(noun: Token) -> bool:
    return word_of(noun).is_name or any(word.lower_ == "the" or word.dep_ == "poss" for word in noun.lefts)


def _may_not_exist(noun: Token) -> bool:
    """Find pods that use Alpha. Picture a plant that uses Alpha. There is no tool that uses Alpha."""
    if _is_definite(noun):
        return False
    verb = noun.head.head if noun.dep_ == "pobj" else noun.head
    sought = is_among(verb, "seeking_verbs") and child(verb, "nsubj") is None
    imagined = noun.dep_ in ("dobj", "pobj", "appos", "ROOT") and (
        is_among(verb, "supposing_words") or noun.doc[0].lower_ in ("picture", "imagine")
    )
    return sought or imagined or any(word.lower_ == "no" for word in noun.lefts)


def _is_command(verb: Token) -> bool:
    subject = child(verb, "nsubj")
    return verb.tag_ == "VB" and (subject is None or subject.lower_ == "you")


def _has_modal(chain: list[Token]) -> bool:
    return any(aux.lower_ in listed("hedges") for word in chain for aux in children(word, "aux"))


def _is_unreal(chain: list[Token]) -> bool:
    """Whether a verb group only plans, wishes or imagines."""
    if any(pattern("counterfactual").search(before(word, 4)) for word in chain if word.tag_ == "VBN"):
        return True
    return any(_is_intention(word) for word in chain)


def _is_intention(word: Token) -> bool:
    if word.lower_ in ("intended", "meant", "considered") and is_passive(word):
        return word.lower_ != "considered" and before(word, 1) in ("was", "were")
    if word.lower_ in ("going", "about", "like"):
        return after(word, 1) == "to"
    return is_among(word, "intending_words") and not word_of(word).is_name and word.dep_ != "compound"


def mood_of(clause: Clause) -> Truth:
    """What the relation's own verb group makes of it, apart from plain negation: "may use", "plans to use"."""
    chain = governors(clause.word)
    if clause.type == "USES" and clause.predicate[-1].lower_ == "for" and describes_some(clause):
        return Truth.UNSAID  # "Systems used for research" does not say what research uses.
    if any(pattern("likened").search(before(phrase_start(end), 2)) for end in clause.ends if _is_compared(end)):
        return Truth.UNSAID
    above = [w for w in complemented(clause.word) if w not in clause.ends and w.dep_ not in ("dobj", "pobj")]
    if len(chain) > 1 and chain[-2].dep_ == "xcomp" and chain[-1].lemma_ == "be":
        above += children(chain[-1], "nsubj")  # "The plan is to remove"
    above += [word for word in chain[1:] if is_noun(word) and after(word, 1) == "to"]
    if chain[-1].dep_ == "acl" and child(chain[-1], "aux") is not None and chain[-1].head not in clause.ends:
        above.append(chain[-1].head)  # "the plan to remove"
    if _is_unreal(above) or (clause.word.tag_ == "VBN" and pattern("counterfactual").search(before(clause.word, 4))):
        return Truth.UNSAID
    if any(word.lower_ == "will" for word in helpers(chain)) and _is_forecast(clause):
        return Truth.UNSAID
    if clause.type == "SUBTYPE_OF" and _is_true_of_some(clause):
        return Truth.UNSAID
    if pattern("not_come_about").search(before(clause.word, 4)) or _is_replaced_with_another(clause):
        return Truth.UNSAID
    if any(word.pos_ == "ADV" and is_among(word, "refuting_words") for word in helpers(chain)):
        return Truth.DENIED  # "wrongly lists"
    if phrase_start(clause.subject).lower_ == "few":
        return Truth.HEDGED
    hedges = {word.lower_ for word in helpers(chain)} & listed("hedges")
    if hedges - {"can", "ca", "cannot"} or (hedges and not is_negated(clause)):  # "Cannot" leaves no doubt.
        return Truth.HEDGED
    if clause.type == "USES" and len(chain) > 1 and chain[-1].dep_ == "ROOT" and _is_command(chain[-1]):
        return Truth.HEDGED  # "Configure Zeta to use Alpha" says that it can.
    for word, governor in pairwise(chain):
        known = ("passing_verbs", "denying_verbs", "stopping_verbs")
        infinitive = word.dep_ == "xcomp" and word.i - governor.i <= 2 and word.tag_ != "VBG"
        if infinitive and not any(is_among(governor, name) for name in known):
            return Truth.PASSED if governor.lower_ == "able" and is_negated(clause) else Truth.HEDGED
    return Truth.PASSED


def _is_replaced_with_another(clause: Clause) -> bool:
    """In "Zeta replaced Alpha with Beta" it is not Zeta that takes over."""
    verb = clause.word
    swaps = clause.type == "REPLACES" and verb.lemma_ == "replace" and clause.subject == child(verb, "nsubj")
    return swaps and after(clause.object, 1) == "with"


def _is_true_of_some(clause: Clause) -> bool:
    """Providers that are SMEs. An operator may be an importer. A deployer is a person, an agency or a body."""
    kind = clause.object
    if kind.dep_ == "conj" and kind.i > clause.word.i > clause.subject.i:
        joints = (word.lower_ for member in (kind, *kind.conjuncts) for word in children(member, "cc"))
        if "or" in joints:
            return True
    may = any(word.lower_ in ("may", "could", "might") for word in helpers(governors(clause.word)))
    picked = describes_some(clause) and clause.subject.is_ancestor(clause.word) and clause.word.lemma_ == "be"
    return picked or (may and phrase_start(clause.subject).lower_ in ("a", "an"))


def _is_forecast(clause: Clause) -> bool:
    """Whether a "will" is about a time to come. An ending that is announced counts all the same."""
    ahead = pattern("future").search(f"{before(clause.word)} {after(clause.word)}")
    return bool(ahead) and not is_among(clause.word, "removing_verbs") and "longer" not in before(clause.word, 4)


def _is_compared(noun: Token) -> bool:
    """Whether a "like" before it would compare, as in "works like a pantry", and not give an example."""
    return noun.dep_ != "pobj" or not is_noun(noun.head.head)


def describes_some(clause: Clause) -> bool:
    """Whether the relation only picks out some of a kind, as in "providers who do not comply with the code"."""
    word = governors(clause.word)[-1]
    while word.dep_ == "conj" and child(word, "nsubj", "nsubjpass") is None:
        word = word.head
    if word.dep_ not in ("relcl", "acl", "amod") or _is_content_clause(word) or word.head.dep_ in ("attr", "appos"):
        return False
    generic = not word_of(word.head).is_name and (is_plural(word.head) or not _is_definite(word.head))
    return word.i > word.head.i and generic and word.head.nbor().text != ","


def helpers(chain: list[Token]) -> list[Token]:
    """Auxiliaries and adverbs: those that the parser attached, and those just before each word."""
    found = []
    for verb in chain:
        found += children(verb, "aux", "auxpass", "neg", "advmod", "preconj")
        found += [word for adverb in children(verb, "advmod") for word in children(adverb, "neg", "advmod", "det")]
        for word in reversed(verb.doc[: verb.i]) if verb == chain[0] or verb.pos_ in ("VERB", "ADJ") else ():
            if not any(word.lower_ in listed(name) for name in ("auxiliaries", "negations", "hedges", "fillers")):
                break
            found.append(word)
    return found


def _denies(word: Token) -> bool:
    return word.lower_ in listed("negations") and not pattern("only_looks_negative").match(after(word, 3).lower())


def is_negated(clause: Clause) -> bool:
    """Whether "not", "no", "at no point" or the like governs the relation."""
    chain = governors(clause.word)
    nouns = [*clause.ends, *(word for word in (*chain, *clause.predicate) if is_noun(word))]
    if (subject := child(chain[-1], "nsubj", "nsubjpass")) is not None:
        nouns.append(subject)
    return (
        any(map(_denies, helpers(chain)))
        or any(pattern("negative_quantifier").search(opening) for noun in nouns for opening in _openings(noun, clause))
        or after(clause.word, 1) == "neither"
        or bool(pattern("negative_adverbial").search(before(clause.word)))
        or bool(pattern("negative_afterthought").match(after(clause.word.doc[clause.last])))
    )


def reversals(clause: Clause) -> int:
    """How many words turn the relation round by their meaning: "fails to", "exempt from", "instead of", "without"."""
    chain = governors(clause.word)
    verbs = [word for word in complemented(clause.word) if word not in clause.ends and not is_noun(word)]
    count = sum(is_among(word, "denying_verbs") for word in verbs)
    actions = (word for word in chain if word.tag_ in ("VBG", "VB"))
    count += any(pattern("negative_preposition").search(before(word, 3)) for word in actions)
    if clause.type == "PREVENTS":
        count += is_among(clause.word, "allowing_verbs")
    elif clause.type not in ("SUBTYPE_OF", "VERSION_OF"):
        others = [word for word in verbs if not is_among(word, "denying_verbs")]
        wording = [stem(word.text) for word in (*clause.predicate, *others) if word.lower_ != "excluding"]
        count += any(stem(cue) in wording for cue in listed("negative_cues"))
    if clause.type != "REPLACES":
        count += any(map(pattern("contrast").search, (text for end in clause.ends for text in _openings(end, clause))))
    return count


def _openings(noun: Token, clause: Clause) -> list[str]:
    """The words before a noun's phrase, and before the list that it is in, unless its own clause is the relation."""
    if noun != clause.word and noun.is_ancestor(clause.word) and noun.dep_ != "ROOT" and noun in clause.ends:
        return []
    found = [before(phrase_start(noun), 5)]
    while noun.dep_ in ("conj", "appos") and is_noun(noun.head) and "but" not in (w.lower_ for w in noun.head.rights):
        noun = noun.head
        if noun in clause.ends:
            break
        found.append(before(phrase_start(noun), 5))
    return found
