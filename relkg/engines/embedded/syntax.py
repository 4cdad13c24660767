"""Who does what to whom in a dependency tree."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from relkg.engines.embedded.lexicon import listed, stem, stems
from relkg.engines.embedded.parsing import word_of

if TYPE_CHECKING:
    from spacy.tokens import Token

_RELATIVE = {"which", "that", "who"}


def children(token: Token, *deps: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in deps]


def child(token: Token, *deps: str) -> Token | None:
    return next((found for found in token.children if found.dep_ in deps), None)


def is_among(token: Token, words: str) -> bool:
    """Whether the token is a word of a lexicon list, in any inflection."""
    if words.endswith("_nouns"):  # By stem, "planning" and "plane" would be "plan".
        return token.lower_ in listed(words) or (is_plural(token) and token.lemma_.lower() in listed(words))
    return stem(token.text) in stems(words)


def is_noun(token: Token) -> bool:
    return token.pos_ in ("NOUN", "PROPN") or word_of(token).is_name


def is_plural(token: Token) -> bool:
    return token.tag_ in ("NNS", "NNPS")


def is_idiom(noun: Token) -> bool:
    """Whether the noun only makes an adverb: "in production", "by default"."""
    return noun.dep_ == "pobj" and noun.head.i == noun.i - 1 and f"{noun.head.lower_}-{noun.lower_}" in listed("idioms")


def is_passive(verb: Token) -> bool:
    if verb.tag_ not in ("VBN", "VBD"):
        return False
    if child(verb, "auxpass", "nsubjpass", "agent") is not None:
        return True
    if verb.dep_ == "conj" and child(verb, "nsubj", "dobj") is None:
        return is_passive(verb.head)
    return verb.dep_ in ("acl", "acomp", "amod", "advcl") and child(verb, "nsubj", "aux", "dobj") is None


def complement(token: Token, *prepositions: str) -> Token | None:
    """The noun after one of the prepositions: "logs" in "access to logs"."""
    for preposition in children(token, "prep", "agent", "dative"):
        if preposition.lower_ in prepositions:
            return child(preposition, "pobj")
    return None


def owner_of(noun: Token) -> Token | None:
    """Zeta in "Zeta's scheduler"."""
    owner = child(noun, "poss")
    return owner if owner is not None and is_noun(owner) else None


def phrase_head(first: Token) -> Token:
    """The head of the phrase that begins at a token."""
    while first.head.i > first.i and first.dep_ not in ("nsubj", "nsubjpass", "pobj", "dobj"):
        first = first.head
    return first


def members(first: Token) -> list[Token]:
    """A noun and the others of its list."""
    found = [first]
    for member in found:
        for other in children(member, "conj", "appos"):
            if other.doc[other.left_edge.i - 1].text == ":":
                continue
            if other.dep_ == "conj" or child(other, "conj") is not None:
                found.append(other)
        if member == found[-1] and (missed := _next_in_series(found)) is not None:
            found.append(missed)
    return found


def noun_after(word: Token) -> Token | None:
    """The last noun of the plain noun phrase that follows a word, whatever the parser made of it."""
    noun: Token | None = None
    for token in word.doc[word.i + 1 : word.i + 8]:
        if is_noun(token):
            noun = token
            if is_plural(token):
                break
        elif token.tag_ == "POS":
            noun = None
        elif (
            noun is not None
            or token.tag_ == "WRB"
            or not (token.pos_ in ("DET", "ADJ", "NUM") or token.dep_ in ("amod", "poss", "advmod"))
        ):
            break
    return noun


def _next_in_series(found: list[Token]) -> Token | None:
    """The next of "A, B and C" by word order, where the parser has cut the list short."""
    last = max(found, key=lambda member: member.i)
    tree = last.doc
    closed = any(word.lower_ in ("and", "or") for word in tree[found[0].i : last.i])
    if closed or last.i + 3 > len(tree) or not is_noun(last):
        return None
    first = _series_step(last)
    noun = first
    while noun is not None:  # Only a series that ends in "and" or "or" is a list.
        if any(word.lower_ in ("and", "or") for word in tree[last.i : noun.i]):
            opens_clause = noun.dep_ in ("nsubj", "nsubjpass") and found[0].dep_ not in ("nsubj", "nsubjpass")
            return None if opens_clause else first
        if noun != first and noun.i == len(tree) - 2 and noun.dep_ != "ROOT":  # "A, B, C."
            return first
        noun = _series_step(noun)
    return None


def _series_step(noun: Token) -> Token | None:
    joints = list(takewhile(lambda word: word.lower_ in (",", "and", "or"), noun.doc[noun.i + 1 : noun.i + 3]))
    if not joints or joints[-1].i + 2 >= len(noun.doc):
        return None
    first = joints[-1].nbor()
    modifier = first.tag_ in ("VBG", "VBN") and joints[-1].text == "," and first.nbor().pos_ == "NOUN"
    return noun_after(first if modifier else joints[-1])


def subject_of(verb: Token) -> Token | None:
    """The grammatical subject, even where it is only understood."""
    subject = child(verb, "nsubj", "nsubjpass", "csubj")
    if subject is not None:
        if subject.lower_ == "that":  # In "a myth that Zeta uses Alpha" the parser may give the verb two subjects.
            subject = children(verb, "nsubj", "nsubjpass", "csubj")[-1]
        if subject.lower_ in _RELATIVE and verb.dep_ == "relcl":
            return _holder(_agreeing(verb.head, verb))
        if subject.lower_ == "we" and (release := _fronted_release(verb)) is not None:
            return release
        if subject.lower_ in ("you", "we") and (means := _means_of(verb)) is not None:
            return means
        if any(mark.text == ":" for mark in subject.rights):  # "Note: Zeta uses Alpha"
            return child(subject, "appos")
        return subject
    if child(verb, "expl") is not None:
        return None
    head = verb.head
    if verb.tag_ == "VBN" and verb.i and is_noun(verb.nbor(-1)) and verb.dep_ in ("advcl", "dep", "conj", "ccomp"):
        return _holder(verb.nbor(-1))  # "delays caused by", wherever the parser hung it
    if verb.dep_ in ("acl", "relcl"):
        return _holder(head) if is_noun(head) else None
    if verb.dep_ == "conj" and is_passive(verb) and not is_passive(head):
        between = verb.doc[head.i : verb.i]  # "A succeeds B, which was deprecated, and will be removed"
        head = next((word for word in between if word.dep_ == "relcl" and is_passive(word)), head)
    if verb.dep_ == "conj":
        return _clause_subject(head) if is_noun(head) else subject_of(head)
    if verb.dep_ == "acomp":
        return subject_of(head)
    if verb.dep_ == "pcomp" and head.lower_ == "by" and not is_passive(head.head):
        return subject_of(head.head)
    if verb.dep_ == "pcomp" and head.lower_ in ("without", "against") and head.head.pos_ == "VERB":
        return subject_of(head.head)
    if verb.dep_ == "pcomp" and head.lower_ in ("for", "of", "at"):
        return _holder(head.head) if is_noun(head.head) else None
    if verb.dep_ in ("xcomp", "advcl", "ccomp"):
        return _understood_subject(verb)
    return None


def _fronted_release(verb: Token) -> Token | None:
    """In "In Zeta 1.4, we added support for Alpha" it is the release that has the support."""
    tree = verb.doc
    return tree[1] if tree[0].lower_ in ("in", "with") and word_of(tree[1]).version else None


def _means_of(verb: Token) -> Token | None:
    """In "By using Zeta, you prevent data loss" it is Zeta that prevents it."""
    by = next((word for word in children(verb, "prep") if word.lower_ == "by"), None)
    action = child(by, "pcomp") if by is not None and is_among(verb, "averting_verbs") else None
    return child(action, "dobj") if action is not None and is_among(action, "means_verbs") else None


def _clause_subject(noun: Token) -> Token | None:
    """For a verb that the parser hung on the object before it: "A reads logs and uses B"."""
    verb = next((word for word in noun.ancestors if word.pos_ in ("VERB", "AUX")), None)
    return subject_of(verb) if verb is not None and verb.i < noun.i else None


def _agreeing(noun: Token, verb: Token) -> Token:
    """In "tools for Zeta that need Alpha" it is the tools that need it, or the verb would be "needs"."""
    tags = {word.tag_ for word in (verb, *children(verb, "aux", "auxpass"))}
    if noun.dep_ != "pobj" or tags.isdisjoint(("VBZ", "VBP")) or child(noun, "conj") is not None:
        return noun
    above = noun
    while is_plural(above) != ("VBP" in tags) and above.dep_ == "pobj" and is_noun(above.head.head):
        above = above.head.head
    return above if is_plural(above) == ("VBP" in tags) else noun


def _holder(noun: Token) -> Token:
    """In "A is a tool that uses B" it is A that uses B."""
    stated = noun.dep_ == "attr" or (noun.dep_ == "dobj" and noun.head.lower_ == "means")
    if stated and not word_of(noun).is_name and (subject := subject_of(noun.head)) is not None and is_noun(subject):
        return subject
    describes = word_of(noun.head).is_name or noun.left_edge.lower_ in ("a", "an")
    if noun.dep_ == "appos" and describes and not word_of(noun).is_name:
        return noun.head
    return noun


def _understood_subject(verb: Token) -> Token | None:
    head = verb.head
    target = child(head, "dobj")
    if target is not None and is_among(head, "compelling_verbs") and is_among(verb, "owed_verbs"):
        return None
    if any(aux.tag_ == "TO" for aux in verb.children) or verb.dep_ != "advcl":
        if target is not None:  # "A uses B to prevent C", "A tells B to use C", "To prevent C, install B"
            doer = subject_of(head)
            nobody = doer is None or doer.lower_ in ("you", "we")
            return target if nobody or is_among(head, "means_verbs") else doer
        if verb.i < head.i and is_among(verb, "light_verbs"):
            return None  # "To use Zeta, Alpha must be loaded"
        return subject_of(head) if is_among(head, "raising_verbs") or is_passive(head) else None
    return subject_of(head)


def objects_of(verb: Token) -> list[Token]:
    """The direct objects, even where they are shared or fronted."""
    found = [noun for noun in children(verb, "dobj") if noun.lower_ not in _RELATIVE]
    if found:
        return found
    subject = child(verb, "nsubj")
    fronted = verb.dep_ == "relcl" and subject is not None and subject.lower_ not in _RELATIVE
    if fronted and not any(other.tag_ in ("WRB", "WP$", "IN") for other in verb.lefts):
        return [] if child(verb, "xcomp", "ccomp") is not None else [verb.head]
    partner = child(verb, "conj")
    if partner is not None and partner.i - verb.i <= 2:
        return children(partner, "dobj")
    return []


def described_by(word: Token) -> Token | None:
    """What a noun or an adjective is said of: A in "A is part of", "A, a fork of", "A as a successor to"."""
    head = word.head
    if word.dep_ in ("attr", "acomp", "oprd"):
        target = child(head, "dobj")
        return target if target is not None else subject_of(head)
    if word.dep_ == "appos" or (word.dep_ == "amod" and head.i < word.i):
        return head
    if word.dep_ == "conj" and head.dep_ in ("attr", "acomp"):
        return described_by(head)
    if word.dep_ == "pobj" and head.lower_ == "as" and head.head.pos_ == "VERB":
        if word.lower_ in ("result", "consequence") and head.i < head.head.i:  # The result is the whole clause.
            return None
        target = child(head.head, "dobj")
        return target if target is not None else subject_of(head.head)
    if word.dep_ == "dobj" and stem(head.text) in (stem("form"), stem("constitute"), stem("mean")):
        return subject_of(head)
    return None
