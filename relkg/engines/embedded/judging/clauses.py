"""Where a pair of names and the words that relate them stand in a parse."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from relkg.engines.embedded.lexicon import listed, stem
from relkg.engines.embedded.parsing import word_of, written
from relkg.engines.embedded.syntax import child, children, is_among, is_noun, is_plural
from relkg.engines.embedded.units import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_SHARING = ("attr", "acomp", "xcomp", "oprd", "dobj", "prep", "pobj", "pcomp", "agent", "advmod")


@dataclass(frozen=True, slots=True)
class Clause:
    """A candidate as tokens of one tree. An end that lies outside the tree has the token that stands for it."""

    subject: Token
    type: str
    object: Token
    predicate: tuple[Token, ...]
    """The words that state the relation. Negation, hedges and conditions hang on the first."""

    @property
    def word(self) -> Token:
        return self.predicate[0]

    @property
    def ends(self) -> tuple[Token, Token]:
        return self.subject, self.object

    @property
    def last(self) -> int:
        return max(token.i for token in (*self.ends, *self.predicate))


def tokens_in(tree: Doc, span: Span) -> list[Token]:
    words = tree.user_data["words"]
    return [tree[at] for at, word in enumerate(words) if word.text and word.start < span[1] and span[0] < word.end]


def head_of(tokens: list[Token]) -> Token:
    """The noun that a name is about: its last word before any preposition, or the gerund that opens it."""
    if tokens[0].tag_ == "VBG" and child(tokens[0], "dobj") in tokens:
        return tokens[0]
    stop = next((at for at, token in enumerate(tokens) if at and token.tag_ in ("IN", "TO", "WDT", "WP")), len(tokens))
    return next((token for token in reversed(tokens[:stop]) if is_noun(token)), tokens[stop - 1])


def predicate_between(one: Token, relation_type: str, other: Token) -> tuple[Token, ...]:
    """The words that relate two nouns, for a candidate that came with none: the verb that governs the later one."""
    early, late = sorted((one, other), key=lambda token: token.i)
    for marker in reversed(early.doc[early.i + 1 : late.i]) if relation_type in ("SUBTYPE_OF", "PART_OF") else ():
        if marker.lower_ in ("such", "like", "including"):
            return tuple(marker.doc[marker.i : marker.i + 1 + (marker.lower_ == "such")])
        if marker.tag_ in ("VBZ", "VBP", "VBD", "MD"):
            break
    ups = [early, *early.ancestors], [late, *late.ancestors]
    top = next((token for token in ups[1] if token in ups[0]), ups[1][-1])
    path = [*ups[1][: ups[1].index(top) + 1], *(reversed(ups[0][: ups[0].index(top)]) if top in ups[0] else ())]
    path = [token for token in path if token not in (early, late)]
    if late.dep_ in ("nsubj", "nsubjpass") and late.head == top and top in path[:-1] and early.dep_ in ("dobj", "pobj"):
        path.reverse()  # "Rather than using Alpha, Zeta reads files"
    verb = next((token for token in path if token.pos_ in ("VERB", "AUX") and token.dep_ != "prep"), None)
    if verb is None:
        # The parser often takes the only verb of a short sentence for a noun.
        joining = [token for token in path if token.dep_ not in ("conj", "appos")][::-1]
        between = [token for token in early.doc[early.i + 1 : late.i] if token.dep_ not in ("compound", "amod")]
        return tuple(joining[:3] or between[:1] or [late])
    below = [token for token in path[: path.index(verb)] if token.dep_ != "conj"][::-1]
    if below and stem(verb.text) == "be" and below[0].dep_ in ("attr", "acomp"):
        return tuple(below[:3])
    return (verb, *below[:3])


def governors(word: Token) -> list[Token]:
    """The word, and those above it whose subject and auxiliaries it shares: "is" for "is not part of"."""
    chain = [word]
    while word.dep_ != "ROOT" and child(word, "nsubj", "nsubjpass") is None:
        if word.dep_ == "conj":
            contrasted = any(joint.lower_ == "but" for joint in children(word.head, "cc"))
            if word.tag_ in ("VBZ", "VBP", "VBD") or child(word, "aux", "auxpass") is not None or contrasted:
                break
        elif word.dep_ not in _SHARING or (word.dep_ == "prep" and word.i < word.head.i):
            break
        word = word.head
        chain.append(word)
    return chain


def complemented(word: Token) -> list[Token]:
    """Those of its governors that take it as their complement: "fails" in "fails to use", not in "fails and uses"."""
    return [governor for lower, governor in pairwise(governors(word)) if lower.dep_ != "conj"]


def verbatim(tokens: Sequence[Token]) -> str:
    """Tokens as the text has them, with the brackets and cross-references that the parser was not shown."""
    if not tokens:
        return ""
    tree, last = tokens[0].doc, tokens[-1]
    words = [word_of(token) for token in (*tokens, *tree[last.i + 1 : last.i + 2])]
    gaps = [tree.user_data["text"][word.start : max(word.end, following.start)] for word, following in pairwise(words)]
    parts = [word.text + " " if "\n" in gap else gap for word, gap in zip(words, gaps, strict=False)]
    return " ".join("".join(parts).replace("`", "").split())


def before(token: Token, count: int = 1000) -> str:
    """The words before a token, in lower case."""
    return written(list(token.doc[max(0, token.i - count) : token.i])).lower()


def after(token: Token, count: int = 1000) -> str:
    return written(list(token.doc[token.i + 1 : token.i + 1 + count]))


def phrase_start(noun: Token) -> Token:
    """The first of the articles and modifiers before a noun."""
    first = noun
    while first.i and first.nbor(-1).dep_ in ("det", "amod", "compound", "nmod", "poss", "case", "nummod", "predet"):
        if first.nbor(-1).head.i < first.i or word_of(first.nbor(-1)).text.lower() in ("no", "neither", "zero"):
            break
        first = first.nbor(-1)
    return first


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


def is_definite(noun: Token) -> bool:
    return word_of(noun).is_name or any(word.lower_ == "the" or word.dep_ == "poss" for word in noun.lefts)


def is_command(verb: Token) -> bool:
    subject = child(verb, "nsubj")
    return verb.tag_ == "VB" and (subject is None or subject.lower_ == "you")


def describes_some(clause: Clause) -> bool:
    """Whether the relation only picks out some of a kind, as in "providers who do not comply with the code"."""
    word = governors(clause.word)[-1]
    while word.dep_ == "conj" and child(word, "nsubj", "nsubjpass") is None:
        word = word.head
    if word.dep_ not in ("relcl", "acl", "amod") or is_content_clause(word) or word.head.dep_ in ("attr", "appos"):
        return False
    generic = not word_of(word.head).is_name and (is_plural(word.head) or not is_definite(word.head))
    return word.i > word.head.i and generic and word.head.nbor().text != ","


def is_content_clause(word: Token) -> bool:
    """Whether it is a that-clause, with or without its "that"."""
    if word.pos_ not in ("VERB", "AUX") and word.dep_ != "ccomp":
        return False
    if word.tag_ == "VB" and word.left_edge.lower_ == "for" and child(word, "nsubj", "nsubjpass") is not None:
        return True  # "The goal is for Zeta to use Alpha"
    if word.dep_ == "ccomp" and word.head.i < word.i and word.head.nbor().text == ":" and word.head.i > 1:
        return True  # "The sign reads: Zeta uses Alpha"
    if any(mark.lower_ == "that" for mark in children(word, "mark")):
        return not any(mark.lower_ in ("so", "given", "now") for mark in children(word, "mark"))
    if word.dep_ == "relcl":
        return is_among(word.head, "claim_nouns") and child(word, "dobj") is not None and "that" in before(word).split()
    if word.head.i < 3 and word.head.lower_ in ("has", "have", "does", "do", "did"):
        return False  # "Never has Zeta used Alpha"
    # With no "that", it follows its verb closely. The parser also hangs the first of two main clauses on the second.
    close = word.left_edge.i - word.head.i <= 3 and not stands_apart(word)
    return word.dep_ == "ccomp" and (
        close or any(is_among(word.head, name) for name in ("reporting_words", "supposing_words"))
    )


def stands_apart(word: Token) -> bool:
    first, last = sorted((word.i, word.head.i))
    marks = (";", ":", "—", "–", "-", *((",", "so", "and", "but") if word.i == first else ()))
    return any(token.text in marks for token in word.doc[first:last])
