"""A second parse for sentences in which the parser took the main verb for a noun."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from relkg.engines.embedded.cues import Cue
from relkg.engines.embedded.lexicon import listed, stem
from relkg.engines.embedded.parsing import parse, word_of
from relkg.engines.embedded.syntax import is_noun

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


def repaired(tree: Doc, cues: dict[str, list[Cue]]) -> Doc:
    """Read "The Zeta agent blocks ..." again with "also" before the verb, which the parser cannot miss."""
    words = [word_of(token) for token in tree]
    verb = next((token for token in tree[1:-2] if _may_be_verb(token, cues)), None)
    if verb is None or not words[-1].text or any(token.tag_ in ("VBZ", "VBP", "MD") for token in tree[: verb.i]):
        return tree
    root = tree[:].root
    # A word that the parser took for the verb only because it follows the real one: "blocks inbound".
    pressed = root.i == verb.i + 1 and root.pos_ == "VERB" and stem(root.text) not in cues
    if root.tag_ in ("VBZ", "VBP", "VB") and not pressed:
        return tree
    word = words[verb.i]
    words.insert(verb.i, replace(word, text="", end=word.start, shown="also"))
    return parse([words])[0]


def _may_be_verb(token: Token, cues: dict[str, list[Cue]]) -> bool:
    if not is_noun(token) or word_of(token).is_name or not is_noun(token.nbor(-1)):
        return False
    subject, singular = word_of(token.nbor(-1)), token.lower_.endswith("s")
    agrees = singular != subject.text.endswith("s") or (singular and subject.is_name)
    agrees = agrees or (not singular and token.doc[0].tag_ == "NNS")  # "Brokers such as Zeta block ..."
    after = token.nbor().lower_
    wanted = (stem(after),) if after in listed("prepositions") else ()
    return agrees and after != "of" and any(cue.stems[1:2] == wanted for cue in cues.get(stem(token.text), ()))
