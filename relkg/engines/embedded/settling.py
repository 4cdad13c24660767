"""A name's final form, by what the rest of the document and the statement say of it."""

from __future__ import annotations

from dataclasses import replace

from relkg.engines.embedded.candidates import Candidate
from relkg.engines.embedded.lexicon import listed
from relkg.engines.embedded.mentions import MAX_WORDS, Mention
from relkg.engines.embedded.parsing import word_of, written
from relkg.engines.embedded.usage import Usage

# A term that the document says this often is established.
OFTEN = 3


def undated(candidate: Candidate) -> Candidate:
    """The candidate with "Zeta" for "Zeta 1.4", where the version is only a time."""
    subject, target = (_timeless(end, candidate) for end in (candidate.subject, candidate.object))
    return replace(candidate, subject=subject, object=target)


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
            return replace(mention, name=name, shape=mention.shape if mention.is_proper else "compound")
    return None


def _narrowed(mention: Mention, usage: Usage) -> Mention | None:
    """An established term without a participle that it has only in passing: "pulled container image"."""
    first, _, rest = mention.name.partition(" ")
    passing = first.isalpha() and first.endswith("ed") and mention.shape in ("compound", "labelled", "proper")
    if not passing or not rest or rest.startswith(("and ", "or ")) or usage.defines(mention.name):
        return None
    established = usage.repeats(mention.name) == 1 and usage.repeats(rest) >= OFTEN
    return replace(mention, name=rest) if established else None


def _timeless(mention: Mention, candidate: Candidate) -> Mention:
    """A product without the version that only dates the statement. "TLS 1.3" is a thing of its own, and stays."""
    word, link = word_of(mention.head), candidate.link
    if not word.version or mention.name != word.text or candidate.type in ("REPLACES", "VERSION_OF", "SUBTYPE_OF"):
        return mention
    holder = candidate.object if candidate.type == "PART_OF" else candidate.subject
    product = word.text.rsplit(" ", 1)[0]
    dates = link.senses[0].ending or candidate.type == "PART_OF" or " " in word.version
    if mention is not holder or not dates or product[:2].isupper():
        return replace(mention, when=f"{product} {word.version}") if " " in word.version else mention
    return replace(mention, name=product, when=f"in {product} {word.version}")
