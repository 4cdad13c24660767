"""Which of the words around a noun belong to its name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from relkg.domain.vague import why_no_concept
from relkg.engines.embedded.lexicon import listed
from relkg.engines.embedded.parsing import word_of, written
from relkg.engines.embedded.syntax import child, complement, is_among, is_noun, is_plural, noun_after

if TYPE_CHECKING:
    from spacy.tokens import Token

STRUCTURAL = why_no_concept("Article 1")
POINTING = {"this", "these", "that", "those", "such"}


def last_noun(noun: Token) -> Token:
    """The end of a run of nouns, which the parser is apt to cut in two: "event | streaming platform"."""
    if not is_noun(noun) or (is_plural(noun) and noun.lower_ != "data") or noun.dep_ == "compound":
        return noun
    for token in noun.doc[noun.i + 1 :]:
        if token.pos_ != "NOUN" or token.dep_ == "ROOT" or (token.dep_ == "nsubj" and token.head.dep_ == "relcl"):
            break
        if token.dep_ != "compound":
            return token
    return noun


def core_of(head: Token) -> list[Token]:
    """The noun, and those words before it that help to name it."""
    tree, first = head.doc, head.i
    while first > 0:
        token = tree[first - 1]
        modifies = token.dep_ in ("compound", "amod", "nmod", "npadvmod") and token.head.i >= first
        modifies = modifies or (is_noun(token) and last_noun(token) == head)
        modifies = modifies or (word_of(token).is_name and first > head.left_edge.i)
        modifies = modifies or (first == head.i and is_noun(token) and _is_generic(head) and head.dep_ != "nsubj")
        paired = token.dep_ in ("cc", "conj") and token.head.dep_ in ("amod", "nmod", "compound")
        paired = paired and first > head.left_edge.i
        compares = token.tag_ in ("JJR", "JJS") and token.lower_ not in listed("turning_modifiers")
        if not (modifies or paired) or token.is_punct or token.tag_ == "POS" or compares:
            break
        if _only_describes(token, head):
            break
        first -= 1
    while first < head.i and tree[first].dep_ == "cc":
        first += 1
    return list(tree[first : head.i + 1])


def _only_describes(token: Token, head: Token) -> bool:
    word = word_of(token)
    lower = word.text.lower()
    if word.is_name:
        return lower == "built-in"
    if f"{lower}-{token.nbor().lemma_}" in listed("fixed_names") or _is_within_name(token):
        return False
    if lower in listed("weak_modifiers") or (token.i == 0 and lower in listed("openers") and word_of(head).is_name):
        return True
    if lower in listed("imperatives") and (token.i == 0 or token.nbor(-1).tag_ not in ("DT", "IN", ",")):
        return True
    if token.tag_ == "VBN" and child(token, "advmod") is not None:  # "commonly used"
        return True
    participle = token.tag_ == "VBZ" or (token.tag_ in ("VBN", "VBD") and not word_of(head).text.endswith("s"))
    return participle and token.nbor() == head and word_of(head).is_name  # "cloned Zeta"


def _is_within_name(token: Token) -> bool:
    """Such as "key" in "foreign key constraint", where it does not mean "important"."""
    return token.lower_ in ("key", "core") and token.i > 0 and token.nbor(-1).pos_ in ("ADJ", "NOUN", "PROPN")


def _is_generic(token: Token) -> bool:
    return word_of(token).text in listed("generic_acronyms") and not word_of(token).term


def completion(head: Token, *, bare: bool) -> list[Token]:
    """The phrase that completes a noun, as in "processing of personal data"."""
    weak = bare and is_vague([head])
    last = _last_partner(head) if bare else head
    following = head.doc[min(last.i + 1, len(head.doc) - 1)]
    governed = following.lower_ == "of" or f"{head.lemma_.lower()}-{following.lower_}" in listed("governed")
    if governed:
        noun = child(following, "pobj")
    else:
        noun = complement(head, "to", "for", "on") if weak else None
        noun = noun or (complement(head, "in") if bare and is_among(head, "trend_nouns") else None)
    if noun is None or noun.head != following or not is_noun(noun):
        return []
    while (inner := complement(noun, "of")) is not None and is_among(noun, "transparent_nouns") and is_noun(inner):
        noun = inner  # "access to a range of logs"
    core = core_of(last_noun(noun))
    between = list(head.doc[noun.head.i + 1 : core[0].i])
    if len(core) > 4 or any(token.lower_ in POINTING for token in between):
        return []
    if why_no_concept(written(core)) == STRUCTURAL or is_among(noun, "empty_nouns"):
        return []
    if is_vague(core) and (weak or not bare or between):
        return []
    if not governed and any(token.tag_ == "DT" for token in between):
        return []
    if between and between[0].lower_ in ("a", "an"):
        return [following, *between, *core]  # Or it would be a "right to an remedy".
    return [following, *(token for token in between if token.lower_ in listed("articles")), *core]


def aim_of(head: Token) -> list[Token]:
    """The infinitive that makes a name of a bare plural: "mechanisms to detect fraud"."""
    following = [token for token in head.doc[head.i + 1 : head.i + 4] if token.tag_ != "RB"][:2]
    if not is_among(head, "means_nouns") or [token.tag_ for token in following] != ["TO", "VB"]:
        return []
    target = noun_after(following[1])
    if target is None or len(core := core_of(target)) > 3 or is_vague(core):
        return []
    return [*following, *core]


def _last_partner(head: Token) -> Token:
    """The noun whose complement this one shares: "use" for "design" in "the design and use of robots"."""
    last = head
    while (partner := child(last, "conj")) is not None and is_noun(partner) and not word_of(partner).is_name:
        if any(token.lower_ not in (",", "and", "or") for token in head.doc[last.i + 1 : partner.i]):
            break
        last = partner
    return last if is_plural(last) == is_plural(head) else head


def is_vague(tokens: list[Token]) -> bool:
    bare = len(tokens) == 1 and not word_of(tokens[0]).is_name
    listed_as_weak = bare and (is_among(tokens[0], "weak_nouns") or is_among(tokens[0], "empty_nouns"))
    generic = len(tokens) == 1 and _is_generic(tokens[0])
    return listed_as_weak or generic or why_no_concept(written(tokens)) is not None


def completes(head: Token, after: list[Token]) -> bool:
    """Whether the next two words belong to the name: "encryption at rest", "Bank of England"."""
    if len(after) < 2:
        return False
    if after[0].lower_ == "of" and word_of(head).is_name and word_of(after[1]).is_name:
        return word_of(head).text.split()[-1].lower() in listed("titled_nouns")
    return f"{after[0].lower_}-{after[1].lower_}" in listed("name_endings")
