"""Whether a document is normative by its own wording, and which of its sentences bind."""

from __future__ import annotations

import re

from relkg.domain.duties.parties import is_party
from relkg.domain.text import DocumentText, Sentence
from relkg.domain.vague import SELF_REFERENCE

_BINDING = re.compile(
    r"\b(?:shall|must|SHALL|MUST|may not|(?:is|are) (?:required|obliged|obligated|not permitted|not allowed) to"
    r"|(?:is|are) (?:strictly )?(?:prohibited|forbidden)|(?:agrees?|undertakes?) (?:not )?to)\b"
)
_ENACTING_FORMULA = re.compile(r"(?m)^.{0,40}\b(?:HA(?:VE|S) (?:ADOPTED|AGREED|DECIDED)|AGREE AS FOLLOWS)\b.{0,40}$")
_ARTICLE = re.compile(r"(?i)(?:article|artikel|artículo|articolo|§)\s*\d")
_NORMATIVE_TITLE = re.compile(
    r"(?i)\b(?:policy|regulations?|directive|act|agreement|contract|terms|code of \w+|rules|standard|by-?laws)\b"
)
# Manuals say what "you" and "the user" must do to get a program working, which binds nobody.
_READER = re.compile(r"(?i)\b(?:you|we|users?|clients?|callers?|[A-Z]{2,}(?-i:(?<=[A-Z]))s?)$")


def enacting_start(document: DocumentText) -> int:
    """Where the binding part begins: after the recitals of a law, and otherwise at the start."""
    formula = _ENACTING_FORMULA.search(document.text)
    return formula.end() if formula else 0


def binding_sentences(document: DocumentText) -> list[Sentence]:
    """The sentences that say "shall", "must" or the like, apart from headings and recitals."""
    start = enacting_start(document)
    return [
        sentence
        for sentence in document.sentences
        if sentence.start >= start
        and sentence.kind != "heading"
        and _BINDING.search(document.text, sentence.start, sentence.end)
    ]


def is_normative(document: DocumentText) -> bool:
    """Whether the text binds parties, as a law, a contract or a policy does and a manual or a blog does not."""
    calls_itself_so = bool(SELF_REFERENCE.search(document.text))
    articles = sum(bool(_ARTICLE.match(heading)) for _, heading in document.headings)
    if articles >= 3 and calls_itself_so:  # This holds in languages whose laws have no word like "shall".
        return True
    binding = [document.text[each.start : each.end] for each in binding_sentences(document)]
    first_line = document.text[:200].partition("\n")[0]
    titled = articles > 0 or bool(_NORMATIVE_TITLE.search(f"{document.title} {first_line}"))
    bound = sum(_binds_party(sentence, readers_count=titled and calls_itself_so) for sentence in binding)
    start = enacting_start(document)
    prose = sum(each.kind != "heading" and each.lead_in is None and each.start >= start for each in document.sentences)
    if titled:
        return bound >= (1 if articles else 2) and bound >= 0.04 * prose
    return bound >= 3 and bound >= 0.1 * prose


def _binds_party(sentence: str, *, readers_count: bool) -> bool:
    bidding = _BINDING.search(sentence)
    assert bidding
    subject = sentence[: bidding.start()].rstrip(", ").rpartition(", ")[2]
    return bidding[0] == "shall" or (is_party(subject) and (readers_count or not _READER.search(subject)))
