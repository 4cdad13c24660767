"""A short sentence read by its word order alone, for when the parser has misread it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link, Match, pair
from relkg.engines.embedded.cues import Cue, cues_at
from relkg.engines.embedded.lexicon import is_participle, listed, stem
from relkg.engines.embedded.mentions import Mention, mention_of
from relkg.engines.embedded.parsing import word_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

MAX_TOKENS = 14


def plain_sentence(tree: Doc, cues: dict[str, list[Cue]]) -> Iterator[Match]:
    """Zeta blocks Alpha. containerd no longer supports dockershim."""
    tokens = [token for token in tree[:-1] if token.lower_ not in listed("articles")]
    if len(tokens) > MAX_TOKENS or not word_of(tree[-1]).text:  # A heading or a label has no full stop.
        return
    for at, token in enumerate(tokens):
        for cue in () if word_of(token).is_name else cues_at(token.text, cues):
            stop = at + len(cue.stems)
            if tuple(stem(word.text) for word in tokens[at:stop]) == cue.stems and (
                found := list(_around(tokens[:at], tokens[at:stop], tokens[stop:], cue))
            ):
                yield from found
                return


def _around(before: list[Token], words: list[Token], after: list[Token], cue: Cue) -> Iterator[Match]:
    helpers: list[str] = []
    while before and _is_helper(before[-1]):
        helpers.append(stem(before[-1].text))
        before = before[:-1]
    verb = words[0].lower_
    passive = "be" in helpers and is_participle(verb) and not cue.ends_in_preposition
    if passive:
        if not after or after[0].lower_ != "by":
            return
        words, after = [*words, after[0]], after[1:]
    elif ("be" in helpers and not cue.ends_in_preposition and not verb.endswith("ing")) or (
        not helpers and not verb.endswith(("s", "ed")) and not (before and word_of(before[-1]).text[-1:] == "s")
    ):
        return
    end = next((at for at, token in enumerate(after) if token.lower_ in ("for", "in", "on")), len(after))
    for first in _names(before):
        for second in _names(after[:end]):
            left, right = (second, first) if passive else (first, second)
            if left.is_proper or right.is_proper or len(words[0].doc) <= 7:
                yield pair(Link("plain_sentence", left.head, cue.senses, right.head, tuple(words)), left, right)


def _is_helper(token: Token) -> bool:
    word = token.lower_
    return any(word in listed(name) for name in ("auxiliaries", "negations", "hedges", "fillers"))


def _names(tokens: list[Token]) -> list[Mention]:
    """The members of a list of short names, or none if the words are anything else."""
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token.lower_ in ("and", "or"):
            groups.append([])
        elif token.is_punct or token.like_num or token.lower_ in listed("function_words") or _is_helper(token):
            return []
        elif token.lower_ not in listed("weak_modifiers"):
            groups[-1].append(token)
    if not all(1 <= len(group) <= 3 for group in groups):
        return []
    if any(len(group) > 1 and group[0].tag_ in ("VB", "VBG") for group in groups):
        return []
    return [mention for group in groups if (mention := mention_of(group, group[-1]))]
