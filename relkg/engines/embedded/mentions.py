"""From a noun in the tree to the short name of a concept."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from relkg.domain.records import Term
from relkg.domain.vague import why_no_concept
from relkg.engines.embedded.lexicon import listed
from relkg.engines.embedded.parsing import word_of, written
from relkg.engines.embedded.syntax import child, children, complement, is_among, is_noun, members

if TYPE_CHECKING:
    from spacy.tokens import Token

MAX_WORDS = 7
_POINTING = {"this", "these", "that", "those", "such"}


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    head: Token
    shape: str
    """How the name is built, which tells how likely it is a concept: a key of `[names]` in odds.toml."""
    term: Term | None = None

    @property
    def is_proper(self) -> bool:
        return self.shape in ("term", "proper")

    @property
    def start(self) -> int:
        return word_of(self.head).start


def mentions_at(noun: Token) -> list[Mention]:
    """The concepts that a noun phrase names: one for each member of a list."""
    found: list[Mention] = []
    for member in members(noun):
        inner = complement(member, "of")
        if inner is not None and is_among(member, "transparent_nouns") and child(member, "compound") is None:
            found += mentions_at(inner)
        elif mention := _mention(member):
            found.append(mention)
    return found


def mention_of(tokens: list[Token], head: Token) -> Mention | None:
    """The concept that these very words name, if they name one."""
    terms = [term for token in tokens if (term := word_of(token).term)]
    if terms and (word_of(head).term or (len(tokens) == 2 and is_among(head, "label_nouns"))):
        return Mention(terms[-1].name, head, "term", terms[-1])
    name = written(tokens)
    if why_no_concept(name) or len(name.split()) > MAX_WORDS or len(name) > 80 or name[0] in ",;:)":
        return None
    if not word_of(head).is_name and is_among(head, "empty_nouns"):
        return None
    return Mention(name, head, _shape(tokens, head))


def _mention(head: Token) -> Mention | None:
    if head.tag_ == "VBG":
        return _activity(head)
    if not is_noun(head):
        return None
    label = next((other for other in children(head, "appos") if other.i == head.i + 1), None)
    if label is not None and word_of(label).is_name and not word_of(head).is_name:
        return mention_of([label], label)  # "the annotation app.owner"
    tokens = _core(head)
    if len(tokens) <= 2 and not word_of(head).is_name:
        tokens += _complement(head, bare=len(tokens) == 1)
    return mention_of(tokens, head)


def _activity(verb: Token) -> Mention | None:
    """A short gerund phrase, such as "rotating keys"."""
    target = child(verb, "dobj")
    if target is None or not is_noun(target) or not 0 < target.i - verb.i <= 3:
        return None
    if verb.lower_ in ("using", "enabling"):
        return _mention(target)
    mention = mention_of(list(verb.doc[verb.i : target.i + 1]), verb)
    return mention and Mention(mention.name, verb, "activity")


def _core(head: Token) -> list[Token]:
    """The noun, and those words before it that help to name it."""
    tree, first = head.doc, head.i
    while first > head.left_edge.i:
        token = tree[first - 1]
        modifies = token.dep_ in ("compound", "amod", "nmod", "npadvmod") or word_of(token).is_name
        paired = token.dep_ in ("cc", "conj") and token.head.dep_ in ("amod", "nmod", "compound")
        if not (modifies or paired) or token.is_punct or token.tag_ in ("JJR", "JJS", "POS"):
            break
        if word_of(token).text.lower() in listed("weak_modifiers") and not word_of(token).is_name:
            break
        first -= 1
    while first < head.i and tree[first].dep_ == "cc":
        first += 1
    return list(tree[first : head.i + 1])


def _complement(head: Token, *, bare: bool) -> list[Token]:
    """The phrase that completes a noun, as in "processing of personal data"."""
    weak = bare and (is_among(head, "weak_nouns") or why_no_concept(head.text) is not None)
    noun = complement(head, "of", "to", "for", "on") if weak else complement(head, "of")
    if noun is None or noun.head.i != head.i + 1 or not is_noun(noun):
        return []
    core = _core(noun)
    between = list(head.doc[head.i + 2 : core[0].i])
    if len(core) > 3 or any(token.lower_ in _POINTING for token in between):
        return []
    if why_no_concept(written(core)) == "a structural reference":
        return []
    return [noun.head, *(token for token in between if token.lower_ in listed("articles")), *core]


def _shape(tokens: list[Token], head: Token) -> str:
    if word_of(head).is_name or (len(tokens) == 1 and head.pos_ == "PROPN"):
        return "proper"
    if len(tokens) == 1 and is_among(head, "weak_nouns"):
        return "weak"
    if any(word_of(token).is_name for token in tokens if token.i < head.i):
        return "labelled"
    if any(token.lower_ in _POINTING for token in head.lefts):
        return "pointed"
    if tokens[-1] != head:
        return "phrase"
    if len(tokens) == 1:
        return "noun"
    return "compound" if is_noun(tokens[-2]) else "described"
