"""Whether the words of a relation's own clause deny it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from relkg.engines.embedded.judging.clauses import (
    Clause,
    after,
    before,
    complemented,
    governors,
    helpers,
    phrase_start,
)
from relkg.engines.embedded.lexicon import listed, pattern, stem
from relkg.engines.embedded.syntax import child, children, is_among, is_noun

if TYPE_CHECKING:
    from spacy.tokens import Token


def denies(word: Token) -> bool:
    return word.lower_ in listed("negations") and not pattern("only_looks_negative").match(after(word, 3).lower())


def is_negated(clause: Clause) -> bool:
    """Whether "not", "no", "at no point" or the like governs the relation."""
    chain = governors(clause.word)
    if pattern("correction").search(before(phrase_start(max(clause.ends, key=lambda end: end.i)), 4)):
        return False  # Beta in "does not apply to Alpha, only to Beta"
    nouns = [*clause.ends, *(word for word in (*chain, *clause.predicate) if is_noun(word))]
    if (subject := child(chain[-1], "nsubj", "nsubjpass")) is not None:
        nouns.append(subject)
    return (
        any(map(denies, helpers(chain)))
        or any(pattern("negative_quantifier").search(opening) for noun in nouns for opening in _openings(noun, clause))
        or any(noun.lower_ in listed("negative_pronouns") and after(noun, 1) != "but" for noun in nouns)
        or any(map(_does_not, clause.ends))
        or _is_inverted_by_denial(chain[-1])
        or after(clause.word, 1) == "neither"
        or bool(pattern("negative_adverbial").search(before(clause.word)))
        or bool(pattern("negative_afterthought").match(after(clause.word.doc[clause.last])))
    )


def _is_inverted_by_denial(verb: Token) -> bool:
    """Not for a moment did Zeta use Alpha."""
    subject, aux = child(verb, "nsubj", "nsubjpass"), child(verb, "aux", "auxpass")
    if subject is None or aux is None or aux.i > subject.i:
        return False
    opening = verb.doc[verb.left_edge.i : aux.i]
    negative = (word for word in opening if denies(word) or word.lower_ in listed("negative_pronouns"))
    return any(after(word, 1) not in ("until", "sooner") for word in negative)


def _does_not(end: Token) -> bool:
    """Beta in "Zeta needs Alpha, but Beta does not"."""
    verb = end.head
    elided = end.dep_ == "nsubj" and verb.lemma_ == "do" and child(verb, "dobj", "xcomp", "prep") is None
    return elided and child(verb, "neg") is not None


def reaches_both(clause: Clause) -> bool:
    """Whether a denial is of these two names. "Does not apply to research on Alpha" denies nothing of Alpha."""
    between = (word for word in clause.predicate[1:] if is_noun(word) and word not in clause.ends)
    return all(is_among(noun, "relation_nouns") or is_among(noun, "transparent_nouns") for noun in between)


def is_unlike_in_manner(clause: Clause) -> bool:
    """In "Unlike Beta, Zeta talks to Alpha over gRPC", Beta may well talk to Alpha."""
    unlike = any(before(phrase_start(end), 1) == "unlike" for end in clause.ends)
    following = clause.word.doc[clause.last + 1 : clause.last + 2]
    return unlike and any(word.pos_ == "ADP" and word.head == clause.word for word in following)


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
    if clause.type in ("REQUIRES", "USES"):
        count += bool(pattern("dispensed_with").search(before(phrase_start(clause.object), 5)))
    if clause.type == "CAUSES":
        count += any(map(_rules_out, chain))
    if clause.type != "REPLACES":
        count += any(map(pattern("contrast").search, (text for end in clause.ends for text in _openings(end, clause))))
    return count


def _rules_out(verb: Token) -> bool:
    """The lab ruled out Alpha as the cause."""
    refutes = is_among(verb, "refuting_words") or verb.lemma_ in ("rule", "eliminate", "clear")
    return refutes and any(word.lower_ == "as" for word in children(verb, "prep"))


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
