"""Telling independent sources from copies."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Mapping
from itertools import product

import numpy as np
from rapidfuzz.distance import Indel

from relkg.domain.names import fold
from relkg.domain.text import gist
from relkg.domain.thresholds import rounded

_RUN = 5
_SAMPLE = 4000
_EXACT_UP_TO = 50
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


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

    Past the first 50 documents it estimates: each is compared with those 50, and with the rest only for
    identical quotes.
    """
    documents = sorted(quotes)
    if len(documents) < 2:
        return [documents] if documents else []
    folded = {document: {fold(gist(quote)) for quote in quotes[document]} for document in documents}
    leader = {document: document for document in documents}

    def find(document: str) -> str:
        while leader[document] != document:
            leader[document] = leader[leader[document]]
            document = leader[document]
        return document

    def alike(one: str, other: str) -> bool:
        pairs = product(folded[one], folded[other])
        return any(rounded(Indel.normalized_similarity(a, b)) > similar for a, b in pairs) or are_copies(one, other)

    first_with: dict[str, str] = {}
    for at, document in enumerate(documents):
        for quote in folded[document] if similar < 1 else ():
            leader[find(document)] = find(first_with.setdefault(quote, document))
        for earlier in documents[: min(at, _EXACT_UP_TO)]:
            if find(earlier) != find(document) and alike(earlier, document):
                leader[find(document)] = find(earlier)
    groups: dict[str, list[str]] = {}
    for document in documents:
        groups.setdefault(find(document), []).append(document)
    return list(groups.values())
