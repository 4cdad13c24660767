"""Checking that a model's reading of a question accounts for all of its words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from relkg.domain.statements import Known
from relkg.domain.updates.safety import is_english, speaks_of_ending
from relkg.engines.embedded.lexicon import listed, stem

_PLAIN = set("a an the is are do does has have what which who whom where how still now currently s".split())  # noqa: SIM905
_TURNING = re.compile(r"(?i)n['’]t\b|\b(?:without|free|off|out|rarely|hardly|only|fails?|(?:un|non|dis)-?\w{4,})\b")
_FOREIGN_NEGATION = re.compile(
    r"(?i)\b(?:ne|pas|jamais|sans|nicht|kein\w*|nie|ohne|no|nunca|sin|non|mai|senza|não|sem|niet|geen|nooit|zonder"
    r"|inte|ikke|ei|не|нет)\b|\bn['’]|[不没未无非]|ない|ません|않"
)


def is_whole_reading(question: str, names: Sequence[str], wording: str, known: Known) -> bool:
    """Whether the names and the wording are all that the question says. A model reads only plain, present ones."""
    if not all(name.casefold() in question.casefold() or known.is_named(name, question) for name in names):
        return False
    rest = question
    for name in names:
        rest = re.sub(re.escape(name), " ", rest, flags=re.IGNORECASE)
    if not is_english(question):
        return not _FOREIGN_NEGATION.search(rest)
    words = set(re.findall(r"\w+", rest.lower()))
    turning = {*listed("negations"), *listed("hedges"), "was", "were", "did", "had", "will"}
    is_negative = {*map(stem, words)} & {*map(stem, listed("negative_cues"))}
    if words & turning or is_negative or _TURNING.search(rest) or speaks_of_ending(rest):
        return False
    return words <= _PLAIN | set(re.findall(r"\w+", wording.lower()))
