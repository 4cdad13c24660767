"""Cutting a clause into subject, helper words, cue and the rest."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from relkg.domain.schema import DUTY_TYPES, Schema
from relkg.engines.embedded.cues import Cue, Sense, compile_cues, cues_at
from relkg.engines.embedded.lexicon import is_participle, listed, stem

BE = {"is", "are", "was", "were", "be", "been", "being", "am", "got", "gets"}
ARTICLES = {"a", "an", "the"}
_HELPERS = {
    *BE, *ARTICLES, "has", "have", "had", "do", "does", "did", "not", "never", "no", "longer", "now", "still", "also",
    "just", "recently", "currently", "already", "finally", "officially", "actually", "really", "always", "only",
    "directly", "once", "formerly", "previously", "since", "then", "can", "cannot", "must", "shall", "may", "might",
    "could", "will", "would", "should", "stopped", "ceased", "quit", "started", "began", "to", "successfully",
    "ever", "stop",
}  # fmt: skip
_CONTRACTIONS = {"can(?:['’]t|not)": "can not", "won['’]t": "will not", "(what|who|where)['’]s": r"\1 is"}
_ABBREVIATION = re.compile(r"\b(?:Inc|Ltd|Co|Corp|Jr|Sr|Bros|[A-Z]\.[A-Z])\.$")


@dataclass(frozen=True)
class Clause:
    left: str
    helpers: tuple[str, ...]
    wording: str
    right: str
    senses: tuple[Sense, ...]
    """A reversed one reads "right TYPE left"."""

    @property
    def is_over(self) -> bool:
        """Whether the helper words say that it was so, and is no more."""
        said = " ".join(self.helpers)
        return bool(re.search(r"no longer|used? to|stop|ceased|quit|formerly|previously", said))

    @property
    def is_denied(self) -> bool:
        return "not" in self.helpers or "never" in self.helpers

    @property
    def is_negative(self) -> bool:
        """Whether the wording denies the relation by itself, as "exempt from" does."""
        if any(sense.type == "PREVENTS" for sense in self.senses):
            return False  # To avoid something is to prevent it.
        return any(stem(word) in map(stem, listed("negative_cues")) for word in self.wording.split())


def plain(text: str) -> str:
    """One line, with contractions spelled out, and no closing punctuation."""
    text = " ".join(text.split())
    for short, long in _CONTRACTIONS.items():
        text = re.sub(rf"(?i)\b{short}\b", long, text)
    text = re.sub(r"(?<=[a-z])n['’]t\b", " not", text)
    return text if _ABBREVIATION.search(text) else re.sub(r"\s*[.?。？]+$", "", text)


def name(text: str) -> str:
    """A name without the quotes and the article around it."""
    text = re.sub(r"^(?:a|an|the|The|An) ", "", text.strip(" ,;:"))
    return text[1:-1] if len(text) > 2 and text[0] in "\"'“‘" and text[-1] in "\"'”’" else text


def members(text: str, is_known: Callable[[str], bool]) -> list[str]:
    """The names in a list. One that the graph knows stays whole, even with an "and" in it."""
    if is_known(name(text)) or not re.search(r" (?:and|or|nor) ", text):
        return [name(text)]
    return [name(part) for part in re.split(r",? (?:and|or|nor) |, ", re.sub(r"^(?:both|either) ", "", text))]


def best_clause(
    text: str, schema: Schema, is_known: Callable[[str], bool], *, open_ended: bool = False
) -> Clause | None:
    """A name may hold a cue word ("access control"), so every reading is weighed. A question's end may be empty."""

    def weight(reading: tuple[Clause, int]) -> int:
        clause, verbal = reading
        return verbal + 4 * sum(is_known(name(end)) for end in (clause.left, clause.right) if end)

    words = " ".join(schema.reading(word) if word in schema.relations else word for word in text.split()).split()
    readings = [each for each in _readings(words, schema) if each[0].right or open_ended]
    return max(readings, key=weight)[0] if readings else None


def _readings(words: list[str], schema: Schema) -> Iterator[tuple[Clause, int]]:
    """Each way to read the words, with how much its cue looks like the verb."""
    for at in range(1, len(words)):
        for cue in cues_at(words[at], compile_cues(schema)):
            # A duty belongs to a provision, so no clause states one, and "must", "may" and "not" are helper words.
            senses = tuple(sense for sense in cue.senses if sense.type not in DUTY_TYPES)
            if not senses or (stop := _end_of(cue, words, at)) is None:
                continue
            start = at
            while start > 1 and _is_helper(words, start - 1):
                start -= 1
            helpers, word = tuple(w.lower() for w in words[start:at]), words[at]
            past = is_participle(word.lower())
            if past and len(cue.stems) <= 2 and words[stop : stop + 1] == ["by"]:
                stop, senses = stop + 1, tuple(replace(sense, reverse=not sense.reverse) for sense in senses)
            elif past and len(cue.stems) == 1 and BE.intersection(helpers):
                continue  # "Zeta is used widely" has no object.
            if helpers and helpers[-1] in ARTICLES and len(cue.stems) == 1:
                continue  # "the use" is a noun.
            inflected = past or word.endswith("s") or bool(set(helpers) - ARTICLES)
            verbal = 2 * inflected + len(cue.stems) + bool(helpers) - 5 * (word[0].isupper() and not word.isupper())
            yield (
                Clause(" ".join(words[:start]), helpers, " ".join(words[at:stop]), " ".join(words[stop:]), senses),
                verbal,
            )


def _is_helper(words: list[str], at: int) -> bool:
    return words[at] in _HELPERS or (words[at] in ("use", "used") and words[at + 1] == "to") or words[at] == "NOT"


def _end_of(cue: Cue, words: list[str], at: int) -> int | None:
    for number, wanted in enumerate(cue.stems):
        while number and at < len(words) and words[at] in ARTICLES:
            at += 1
        if at == len(words) or stem(words[at]) != wanted:
            return None
        at += 1
    return at
