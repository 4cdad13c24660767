"""Names that are no concept: structural references, pronouns and bare generic words."""

from __future__ import annotations

import re

from relkg.domain.names import fold, name_key

_PARTS = (
    "articles?|art\\.|annex(?:es)?|appendix|appendices|recitals?|chapters?|sections?|subsections?|paragraphs?"
    "|subparagraphs?|points?|clauses?|titles?|parts?|schedules?|figures?|fig\\.|tables?|pages?|steps?|items?"
    "|annexes?|considérants?|chapitres?|artikel|anhang|absatz|artículos?|anexo|§+"
)
_NUMBER = r"(?:\d[\w.]*|[ivxlc]+|[a-z]|\(\w+\))(?:\s?\(\w+\))*"
_POSITIONS = "this|that|these|those|first|second|third|next|previous|following|preceding|above|last|same"
_STRUCTURAL = re.compile(
    rf"(?:the )?(?:(?:{_PARTS})(?: |(?=[\d(])){_NUMBER}(?:(?:,|-|–| and| or| to) ?{_NUMBER})*"
    r"(?:,? (?:of|to|in|point) .+)?"
    rf"|(?:{_POSITIONS}) (?:{_PARTS})|第.{{1,6}}[条章节款])"
)
SELF_REFERENCE = re.compile(
    r"\b(?:this|the present) (?:regulation|directive|act|law|decision|standard|framework|policy|specification"
    r"|agreement|convention|treaty|code|document|publication|guideline|contract)\b"
    r"|\b(?:(?:le|la) )?présente? (?:règlement|directive|loi)\b|\bdiese[rs]? (?:verordnung|richtlinie|gesetz)\b",
    re.IGNORECASE,
)
_PRONOUNS = frozenset(
    """i me we us you he him she her it they them this that these those which who whom what one ones itself
    themselves someone anyone everyone something anything everything nothing each both either neither all some
    any none other others another such former latter here there il elle ils elles cela ceci 它 他 她 它们 他们 这 那
    """.split()  # noqa: SIM905
)
_GENERIC = frozenset(
    map(
        name_key,
        """ability action activity amount approach area aspect basis benefit case change concept condition content
        context data detail effect effort element entity example fact factor feature form goal health idea
        information issue item kind level list lot manner market matter means measure method need number
        object option order page part people person place point problem process purpose reason requirement
        result section set situation solution state step stuff subject system task term thing time topic type
        use value version way work article annex chapter paragraph recital""".split(),  # noqa: SIM905
    )
)
_LETTER = re.compile(r"\w")
_DETERMINER = re.compile(r"^(?:the|an?|this|that|these|those|such|its|their|our|your|any|some|other) ")


def why_no_concept(name: str) -> str | None:
    """What a name is instead of a concept, or None for a name that may be one."""
    folded = fold(name)
    if not _LETTER.search(folded):
        return "no name"
    if SELF_REFERENCE.fullmatch(folded):
        return None
    if _STRUCTURAL.fullmatch(folded):
        return "a structural reference"
    if folded in _PRONOUNS and not (len(name) > 1 and name.isupper()):  # IT, US and WHO are names.
        return "a pronoun"
    if name_key(_DETERMINER.sub("", folded)) in _GENERIC:
        return "a bare generic word"
    return None
