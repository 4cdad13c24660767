"""Dependency parses of masked words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from relkg.engines.embedded.model import load_model
from relkg.engines.embedded.words import Word

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

_BY_WORD = ("attribute_ruler", "lemmatizer")
_REMEMBERED = 100_000
_parsing = Lock()
_completions: dict[tuple[int, ...], list[int]] = {}


def is_english_word(text: str) -> bool:
    vocabulary = load_model().vocab
    return vocabulary.strings[text] in vocabulary.vectors.key2row


def parse(sentences: Sequence[list[Word]]) -> list[Doc]:
    """One tree for each list of words."""
    with _parsing:
        model = _tuned_model()
        from spacy.tokens import Doc

        blank = [
            Doc(model.vocab, [word.shown for word in words], sent_starts=[at == 0 for at in range(len(words))])
            for words in sentences
        ]
        trees = list(model.pipe(blank, disable=_BY_WORD))
        _complete(trees, model)
    for tree, words in zip(trees, sentences, strict=True):
        tree.user_data["words"] = words
    return trees


@cache
def _tuned_model() -> Language:
    """The model on NumPy's matrix routines, with which a parse takes a third less time than with spaCy's own."""
    model = load_model()
    from thinc.api import NumpyOps

    routines = NumpyOps(use_blis=False)
    encoder: Any = model.get_pipe("tok2vec")
    for layer in encoder.model.walk():
        layer.ops = routines
    return model


def _complete(trees: list[Doc], model: Language) -> None:
    """Add parts of speech and lemmas. They follow from a word, its tag and its role, so each is worked out once."""
    from spacy.tokens import Doc

    if len(_completions) > _REMEMBERED:
        _completions.clear()
    cases = [list(map(tuple, tree.to_array(["ORTH", "TAG", "DEP"]).tolist())) for tree in trees]
    if new := list({case for some in cases for case in some} - _completions.keys()):
        # Full stops between them, since a few rules look at the next word.
        apart = [row for case in new for row in ([model.vocab.strings[key] for key in case], [".", ".", "punct"])]
        words, tags, deps = map(list, zip(*apart, strict=True))
        sample = Doc(model.vocab, words, tags=tags, deps=deps)
        for name in _BY_WORD:
            sample = model.get_pipe(name)(sample)
        _completions.update(zip(new, sample.to_array(["POS", "LEMMA"])[::2].tolist(), strict=True))
    for tree, some in zip(trees, cases, strict=True):
        for token, case in zip(tree, some, strict=True):
            token.pos, token.lemma = _completions[case]


def word_of(token: Token) -> Word:
    """The document's own word behind a token."""
    return token.doc.user_data["words"][token.i]


def span_of(token: Token) -> tuple[int, int]:
    word = word_of(token)
    return word.start, word.end


def written(tokens: Sequence[Token]) -> str:
    """Tokens in the document's own words."""
    text, end = "", None
    for word in map(word_of, tokens):
        text += word.text if word.start == end else f" {word.text}"
        end = word.end
    return " ".join(text.split())
