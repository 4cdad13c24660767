"""From a span of the text to the name of a concept."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from relkg.domain.names import name_key
from relkg.domain.vague import SELF_REFERENCE, why_no_concept
from relkg.engines.embedded.judging.clauses import head_of, phrase_start, tokens_in
from relkg.engines.embedded.lexicon import listed, pattern
from relkg.engines.embedded.mentions import MAX_WORDS, Mention, mention_at, mention_of
from relkg.engines.embedded.parsing import span_of, word_of, written
from relkg.engines.embedded.units import Span
from relkg.engines.embedded.usage import Usage

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# A term that the document says this often is established.
OFTEN = 3
_EFFECTS = ("CAUSES", "PREVENTS", "ENABLES")


def name_at(text: str, tree: Doc, span: Span) -> Mention | None:
    """The concept that a span names, without its article. None for a pronoun, a date or a bare generic word."""
    tokens = tokens_in(tree, span)
    if not tokens:  # The parser was not shown this bracket, so the word before it stands in.
        name = " ".join(text[slice(*span)].split()).strip("`")
        anchor = next((token for token in reversed(tree) if word_of(token).end <= span[0]), tree[0])
        refused = why_no_concept(name) or pattern("date").fullmatch(name)
        return None if refused else Mention(name, anchor, "noun" if name.islower() else "proper", span)
    if tokens[0].lower_ in listed("indefinite_pronouns") and not word_of(tokens[0]).is_name:
        return None
    while len(tokens) > 1 and (tokens[0].lower_ in listed("determiners") or tokens[0].is_punct or _numbers(tokens[0])):
        if SELF_REFERENCE.fullmatch(written(tokens)):
            break
        tokens = tokens[1:]
    usual = (found for found in map(mention_at, tokens) if found is not None and found.span == span)
    return next(usual, None) or mention_of(tokens, head_of(tokens))


def narrows(narrow: Mention, broad: Mention) -> bool:
    """Whether one name is the other with more words before it."""
    words = narrow.name.split()
    return any(name_key(" ".join(words[at:])) == name_key(broad.name) for at in range(1, len(words)))


def _numbers(token: Token) -> bool:
    """Whether this is the number of a paragraph, such as 2.4."""
    return token.i == 0 and token.like_num and "." in token.text


def turned(mention: Mention, relation_type: str) -> Mention:
    """The name with the words that turn it round: "fewer errors", "lack of sleep"."""
    tree = mention.head.doc
    first = next(iter(tokens_in(tree, mention.span)), None)
    if first is None or relation_type not in _EFFECTS:
        return mention
    for start in range(max(0, phrase_start(mention.head).i - 3), first.i):
        words = written(list(tree[start : first.i]))
        if pattern("turning").fullmatch(words) and not (tree[start].pos_ == "VERB" and tree[start].dep_ != "amod"):
            span = span_of(tree[start])[0], mention.span[1]
            return replace(mention, name=f"{words} {mention.name}", span=span, shape="phrase", term=None)
    return mention


def placed(mention: Mention, usage: Usage) -> Mention:
    """The name as the document knows it, with its standing there."""
    if not mention.term and not mention.when:
        mention = _widened(mention, usage) or _narrowed(mention, usage) or mention
    return replace(mention, standing=usage.standing(mention.name))


def _widened(mention: Mention, usage: Usage) -> Mention | None:
    """The whole of a term that the document defines: "major incident", "Proof Key for Code Exchange"."""
    tree, at = mention.head.doc, mention.head.i
    if not usage.is_in_term(word_of(mention.head).text):
        return None
    spans = [(start, stop) for start in range(max(0, at - 4), at + 1) for stop in range(at + 1, at + 6)]
    for start, stop in sorted(spans, key=lambda span: span[0] - span[1]):
        tokens = list(tree[start:stop])
        if stop >= len(tree) or {tokens[0].lower_, tokens[-1].lower_} & listed("articles"):
            continue
        name = written(tokens)
        if len(mention.name) < len(name) and len(name.split()) <= MAX_WORDS and usage.defines(name):
            shape = mention.shape if mention.is_proper else "compound"
            return replace(mention, name=name, shape=shape, span=(span_of(tokens[0])[0], span_of(tokens[-1])[1]))
    return None


def _narrowed(mention: Mention, usage: Usage) -> Mention | None:
    """An established term without a participle that it has only in passing: "pulled container image"."""
    first, _, rest = mention.name.partition(" ")
    passing = first.isalpha() and first.endswith("ed") and mention.shape in ("compound", "labelled", "proper")
    if not passing or not rest or rest.startswith(("and ", "or ")) or usage.defines(mention.name):
        return None
    established = usage.repeats(mention.name) == 1 and usage.repeats(rest) >= OFTEN
    return replace(mention, name=rest) if established else None


def undated(mention: Mention, relation_type: str, *, holds: bool, ending: bool) -> Mention:
    """A product without the version that only dates the statement. "TLS 1.3" is a thing of its own, and stays.

    `holds` is for the end that has, or had, the other: the whole of a part, and otherwise the subject.
    """
    word = word_of(mention.head)
    if not word.version or mention.name != word.text or relation_type in ("REPLACES", "VERSION_OF", "SUBTYPE_OF"):
        return mention
    product = word.text.rsplit(" ", 1)[0]
    dates = ending or relation_type == "PART_OF" or " " in word.version
    if not holds or not dates or product[:2].isupper():
        return replace(mention, when=f"{product} {word.version}") if " " in word.version else mention
    return replace(mention, name=product, when=f"in {product} {word.version}")
