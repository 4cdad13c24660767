"""Telling independent sources from copies."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from relkg.domain.names import fold
from relkg.domain.text import gist
from relkg.domain.thresholds import rounded

_RUN = 5
_SAMPLE = 4000
_EXACT_UP_TO = 50
_FEW = 10
_BOILERPLATE = 15
"""Two quotes that share this many words in a row have a common source, however they go on."""
_DEFINITION = re.compile(r"""(?i)[‘'"“«][^‘’'"“”«»]{1,80}[’'"”»],? (?:shall )?(?:means?|refers? to|is defined as)\b""")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class _Quotes(NamedTuple):
    """What one document says for a relation, in the forms in which it is compared."""

    sentences: set[str]
    unpunctuated: list[str]
    joined: str
    long_runs: set[tuple[str, ...]]

    @classmethod
    def of(cls, quotes: list[str]) -> _Quotes:
        sentences = {fold(gist(quote)) for quote in quotes}
        wordings = (each.split() for each in sentences)
        runs = {
            tuple(words[at - _BOILERPLATE : at]) for words in wordings for at in range(_BOILERPLATE, len(words) + 1)
        }
        return cls(sentences, [each.rstrip(".;:!。 ") for each in sentences], "\n".join(sentences), runs)


def word_runs(text: str) -> bytes:
    """The sorted hashes of a text's five-word runs. A CJK character counts as a word."""
    words = np.fromiter((zlib.crc32(word[0].encode()) for word in _WORD.finditer(text.casefold())), np.uint64)
    count = max(0, len(words) - _RUN + 1)
    runs = np.zeros(count, np.uint64)
    for shift in range(_RUN):
        runs = (runs + words[shift : shift + count]) * np.uint64(0x9E3779B97F4A7C15)
    return np.unique(runs >> np.uint64(32)).astype("<u4").tobytes()


def overlap(one: bytes, other: bytes) -> float:
    """The share of the shorter text's runs that are in the longer. The lowest hashes are a fair sample."""
    shorter, longer = (np.frombuffer(runs, "<u4") for runs in sorted((one, other), key=lambda r: (len(r), r)))
    if not len(shorter):
        return 0.0
    sample = shorter[:_SAMPLE]
    places = np.searchsorted(longer, sample).clip(max=len(longer) - 1)
    return float(np.mean(longer[places] == sample))


def group_sources(
    quotes: Mapping[str, list[str]], are_copies: Callable[[str, str], bool], similar: float
) -> list[list[str]]:
    """Documents, given with their quotes for one relation, grouped into independent sources.

    Past the first 50 documents it estimates: each further one is compared with one document of each source, if
    the 50 had few, and otherwise only for identical quotes.
    """
    documents = sorted(quotes)
    if len(documents) < 2:
        return [documents] if documents else []
    folded = {document: _Quotes.of(quotes[document]) for document in documents}
    leader = {document: document for document in documents}

    def find(document: str) -> str:
        while leader[document] != document:
            leader[document] = leader[leader[document]]
            document = leader[document]
        return document

    def compare(document: str, others: Iterable[str]) -> None:
        apart = {other: folded[other] for other in others if find(other) != find(document)}
        alike = _with_a_similar_quote(folded[document], apart, similar)
        for other in apart:
            if find(other) != find(document) and (
                other in alike
                or _holds_whole(folded[document], folded[other])
                or _holds_whole(folded[other], folded[document])
                or not folded[document].long_runs.isdisjoint(folded[other].long_runs)
                or are_copies(*sorted((document, other)))
            ):
                leader[find(document)] = find(other)

    defining = [document for document in documents if all(map(is_definition, quotes[document]))]
    leader |= dict.fromkeys(defining, min(defining, default=""))
    first = documents[:_EXACT_UP_TO]
    for at, document in enumerate(first[1:], 1):
        compare(document, first[:at])
    if rest := documents[_EXACT_UP_TO:]:
        models = sorted(set(map(find, first)))
        for document in rest if len(models) <= _FEW else ():
            compare(document, models)
        first_with: dict[str, str] = {}
        for document in documents:
            for quote in folded[document].sentences:
                leader[find(document)] = find(first_with.setdefault(quote, document))
    groups: dict[str, list[str]] = {}
    for document in documents:
        groups.setdefault(find(document), []).append(document)
    return list(groups.values())


def is_definition(quote: str) -> bool:
    """Whether it defines a term. A definition holds only within its document, so it confirms no other."""
    return bool(_DEFINITION.search(quote))


def _with_a_similar_quote(mine: _Quotes, others: Mapping[str, _Quotes], similar: float) -> set[str]:
    """One call compares a sentence with all the others, many times as fast as a call for each."""
    owners = [document for document, quotes in others.items() for _ in quotes.sentences]
    theirs = [sentence for quotes in others.values() for sentence in quotes.sentences]
    return {
        owners[at]
        for sentence in mine.sentences
        for _, score, at in process.extract(
            sentence, theirs, scorer=Indel.normalized_similarity, score_cutoff=similar, limit=None
        )
        if rounded(score) > similar
    }


def _holds_whole(one: _Quotes, other: _Quotes) -> bool:
    """A sentence that has only gained a clause is the same sentence, however long the clause."""
    return any(map(one.joined.__contains__, other.unpunctuated))
