"""Dependency parses of masked words."""

from __future__ import annotations

from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING

from relkg.engines.embedded.model import load_model
from relkg.engines.embedded.words import Word

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_parsing = Lock()


def is_english_word(text: str) -> bool:
    vocabulary = load_model().vocab
    return vocabulary.strings[text] in vocabulary.vectors.key2row


def parse(sentences: Sequence[list[Word]]) -> list[Doc]:
    """One tree for each list of words."""
    from spacy.tokens import Doc

    model = load_model()
    with _parsing:
        blank = [
            Doc(model.vocab, [word.shown for word in words], sent_starts=[at == 0 for at in range(len(words))])
            for words in sentences
        ]
        trees = list(model.pipe(blank))
    for tree, words in zip(trees, sentences, strict=True):
        tree.user_data["words"] = words
    return trees


def word_of(token: Token) -> Word:
    """The document's own word behind a token."""
    return token.doc.user_data["words"][token.i]


def written(tokens: Sequence[Token]) -> str:
    """Tokens in the document's own words."""
    text, end = "", None
    for word in map(word_of, tokens):
        text += word.text if word.start == end else f" {word.text}"
        end = word.end
    return " ".join(text.split())
