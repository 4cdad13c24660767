"""Mending the parser's usual mistakes: a verb taken for a noun, a noun for a verb, and two names for one."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from relkg.engines.embedded.cues import Cue
from relkg.engines.embedded.lexicon import listed, stem
from relkg.engines.embedded.parsing import parse, word_of
from relkg.engines.embedded.syntax import is_among, is_noun, is_plural

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


_A_NOUN = "encryption"
_BEFORE_A_VERB = ("auxiliaries", "negations", "hedges", "fillers")


def repaired(tree: Doc, cues: dict[str, list[Cue]]) -> Doc:
    tree = _with_verb(_with_activities(tree, cues), cues)
    for joint in tree[1:-2]:
        _part_names(joint)
    return tree


def _with_activities(tree: Doc, cues: dict[str, list[Cue]]) -> Doc:
    """Read "Zeta uses audit logging" again, with a plain noun for "logging"."""
    nouns = {token.i for token in tree[1:-1] if token.tag_ == "VBG" and _is_activity(token, cues)}
    if not nouns:
        return tree
    return parse([[replace(word_of(t), shown=_A_NOUN) if t.i in nouns else word_of(t) for t in tree]])[0]


def _is_activity(word: Token, cues: dict[str, list[Cue]]) -> bool:
    before, after = word.nbor(-1), word.nbor()
    if not word.lower_.endswith("ing") or stem(word.text) in cues or word.lower_ in listed("weak_modifiers"):
        return False
    joins = after.lower_ in (",", "and", "or") and after.i + 1 < len(word.doc) and after.nbor().tag_ != "VBG"
    ends = joins or after.text == "." or any(after.lower_ in listed(name) for name in _BEFORE_A_VERB)
    if before.tag_ in ("NN", "VB") and word.lower_ in listed("activity_nouns"):
        third_person = after.text.endswith("s") and stem(after.text) in cues
        return ends or third_person or after.lower_ in listed("prepositions")
    follows_cue = before.tag_ in ("VBZ", "VBP") and stem(before.text) in cues and not is_among(before, "stopping_verbs")
    return ends and (follows_cue or (before.lower_ == "by" and before.nbor(-1).tag_ == "VBN" if before.i else False))


def _part_names(joint: Token) -> None:
    """Make a list of "lung cancer and heart disease", which the parser reads as it does "tax and customs rules"."""
    left = joint.nbor(-1)
    if (
        joint.dep_ != "cc"
        or not (is_noun(left) or left.tag_ == "VBG")
        or joint.head != left
        or left.dep_ not in ("nmod", "compound")
    ):
        return
    right = left.head
    if not joint.i + 2 <= right.i <= joint.i + 3 or right.dep_ == "ROOT" or not is_noun(right):
        return
    shares_article = left.i > 0 and left.nbor(-1).pos_ in ("DET", "PRON")
    is_one = is_plural(right) or any(word.lower_ in ("a", "an") for word in right.lefts)
    alike = word_of(left).is_name and word_of(joint.nbor()).is_name
    if alike or is_one or shares_article:
        return
    head, role = right.head, right.dep_
    for word in list(right.lefts):
        if word.i < left.i:
            word.head = left
    left.head, left.dep_ = head, role
    for word in list(left.rights):
        if word.i > joint.i:
            word.head, word.dep_ = right, "compound"
    right.head, right.dep_ = left, "conj"


def _with_verb(tree: Doc, cues: dict[str, list[Cue]]) -> Doc:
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
    misread = is_noun(token) or (token.tag_ == "VBZ" and token.dep_ in ("nmod", "compound"))
    after_subject = is_noun(token.nbor(-1)) or (token.i == 1 and token.nbor(-1).tag_ in ("JJ", "VBG"))
    if not misread or word_of(token).is_name or not after_subject:
        return False
    subject, singular = word_of(token.nbor(-1)), token.lower_.endswith("s")
    agrees = singular != (subject.text.endswith("s") and not subject.text.endswith("ss")) or (
        singular and subject.is_name
    )
    agrees = agrees or (not singular and token.doc[0].tag_ == "NNS")  # "Brokers such as Zeta block ..."
    after = token.nbor().lower_
    wanted = (stem(after),) if after in listed("prepositions") else ()
    if after in listed("auxiliaries") or (after == "of" and token.lower_ != "consists"):
        return False
    return agrees and any(cue.stems[1:2] == wanted for cue in cues.get(stem(token.text), ()))
