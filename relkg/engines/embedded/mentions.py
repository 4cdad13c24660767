"""From a noun in the tree to the short name of a concept."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from relkg.domain.records import Term
from relkg.domain.vague import why_no_concept
from relkg.engines.embedded.lexicon import listed
from relkg.engines.embedded.parsing import word_of, written
from relkg.engines.embedded.syntax import child, children, complement, is_among, is_noun, is_plural, members
from relkg.engines.embedded.usage import Standing
from relkg.engines.embedded.words import is_code

if TYPE_CHECKING:
    from spacy.tokens import Token

MAX_WORDS = 7
STRUCTURAL = why_no_concept("Article 1")
_POINTING = {"this", "these", "that", "those", "such"}


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    head: Token
    shape: str
    """How the name is built, which tells how likely it is a concept: a key of `[names]` in odds.toml."""
    term: Term | None = None
    standing: Standing = field(default_factory=Standing)
    """How the document treats the name. The finder fills it in."""

    @property
    def is_proper(self) -> bool:
        return self.shape in ("term", "proper")

    @property
    def start(self) -> int:
        return word_of(self.head).start


def mentions_at(noun: Token) -> list[Mention]:
    """The concepts that a noun phrase names: one for each member of a list."""
    found: list[Mention] = []
    for member in dict.fromkeys(map(_last_noun, members(noun))):
        inner = complement(member, "of")
        if inner is not None and _is_transparent(member):
            found += mentions_at(inner)
        elif names := _shared_head(member):
            found += [mention for name in names if (mention := mention_of([name], name))]
        elif mention := _mention(member):
            found.append(mention)
    return found


def _last_noun(noun: Token) -> Token:
    """The end of a run of nouns, which the parser is apt to cut in two: "event | streaming platform"."""
    if not is_noun(noun) or is_plural(noun):
        return noun
    for token in noun.doc[noun.i + 1 :]:
        if token.pos_ != "NOUN" or token.dep_ == "ROOT" or (token.dep_ == "nsubj" and token.head.dep_ == "relcl"):
            break
        if token.dep_ != "compound":
            return token
    return noun


def _is_transparent(noun: Token) -> bool:
    if why_no_concept(word_of(noun).text) == STRUCTURAL:  # "Article 5 of the Zeta Act"
        return word_of(noun).is_name
    return noun.like_num or (is_among(noun, "transparent_nouns") and child(noun, "compound") is None)


def _shared_head(head: Token) -> list[Token]:
    """The names in "the FTP and SFTP protocols"."""
    before = _core(head)[:-1]
    names = [token for token in before if word_of(token).is_name]
    listing = len(names) == 2 and len(before) == 3 and before[1].dep_ == "cc"
    return names if listing and not word_of(head).is_name else []


def mention_of(tokens: list[Token], head: Token) -> Mention | None:
    """The concept that these very words name, if they name one."""
    if term := word_of(head).term:
        return Mention(term.name, head, "term", term)
    name = written(tokens)
    if why_no_concept(name) or len(name.split()) > MAX_WORDS or len(name) > 80 or name[0] in ",;:)":
        return None
    if re.match(r"(?:Article|Annex|Chapter) [\dIVX]+\b", name):  # A heading's number, run into its title.
        return None
    if not word_of(head).is_name and is_among(head, "empty_nouns"):
        return None
    return Mention(name, head, _shape(tokens, head))


def _mention(head: Token) -> Mention | None:
    if head.tag_ == "VBG":
        return _activity(head)
    if not is_noun(head) or any(word.lower_ in ("following", "my") for word in head.lefts):
        return None
    label = next((other for other in children(head, "appos") if other.i == head.i + 1), None)
    if label is not None and word_of(label).is_name and not word_of(head).is_name:
        return mention_of([label], label)  # "the annotation app.owner"
    tokens = _core(head)
    if len(tokens) == 2 and _is_label(head, tokens[0]):
        return mention_of(tokens[:1], tokens[0])
    after = list(head.doc[head.i + 1 : head.i + 3])
    if _completes(head, after):
        tokens += after
    elif len(tokens) <= 2 and not word_of(head).is_name:
        tokens += _complement(head, bare=len(tokens) == 1)
    if _is_vague(tokens) and any(word.lower_ in _POINTING or word.like_num for word in head.lefts):
        return None  # "this function", "three components"
    return mention_of(tokens, head)


def _completes(head: Token, after: list[Token]) -> bool:
    """Whether the next two words belong to the name: "encryption at rest", "Bank of England"."""
    if len(after) < 2:
        return False
    if after[0].lower_ == "of" and word_of(head).is_name and word_of(after[1]).is_name:
        return word_of(head).text.split()[-1].lower() in listed("titled_nouns")
    return f"{after[0].lower_}-{after[1].lower_}" in listed("name_endings")


def _is_label(noun: Token, name: Token) -> bool:
    """In "the Kafka project" and "the --force flag" the noun adds nothing to the name."""
    word = word_of(name)
    if not word.is_name or word_of(noun).is_name or not any(left.lower_ == "the" for left in noun.lefts):
        return False
    if noun.lower_ in listed("code_labels"):
        return is_code(word.text) or word.term is not None
    return noun.lower_ in listed("labels")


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
    while first > 0:
        token = tree[first - 1]
        modifies = token.dep_ in ("compound", "amod", "nmod", "npadvmod") and token.head.i >= first
        modifies = modifies or (is_noun(token) and _last_noun(token) == head)
        modifies = modifies or (word_of(token).is_name and first > head.left_edge.i)
        paired = token.dep_ in ("cc", "conj") and token.head.dep_ in ("amod", "nmod", "compound")
        paired = paired and first > head.left_edge.i
        if not (modifies or paired) or token.is_punct or token.tag_ in ("JJR", "JJS", "POS"):
            break
        if word_of(token).text.lower() in listed("weak_modifiers") and not word_of(token).is_name:
            break
        if token.tag_ == "VBN" and child(token, "advmod") is not None:  # "commonly used"
            break
        first -= 1
    while first < head.i and tree[first].dep_ == "cc":
        first += 1
    return list(tree[first : head.i + 1])


def _complement(head: Token, *, bare: bool) -> list[Token]:
    """The phrase that completes a noun, as in "processing of personal data"."""
    weak = bare and _is_vague([head])
    noun = complement(head, "of", "to", "for", "on") if weak else complement(head, "of")
    if noun is None or noun.head.i != head.i + 1 or not is_noun(noun):
        return []
    core = _core(noun)
    between = list(head.doc[head.i + 2 : core[0].i])
    if len(core) > 4 or any(token.lower_ in _POINTING for token in between):
        return []
    if why_no_concept(written(core)) == STRUCTURAL or is_among(noun, "empty_nouns"):
        return []
    if _is_vague(core) and (weak or not bare or between):
        return []
    if noun.head.lower_ != "of" and any(token.tag_ == "DT" for token in between):
        return []
    return [noun.head, *(token for token in between if token.lower_ in listed("articles")), *core]


def _is_vague(tokens: list[Token]) -> bool:
    bare = len(tokens) == 1 and not word_of(tokens[0]).is_name
    listed_as_weak = bare and (is_among(tokens[0], "weak_nouns") or is_among(tokens[0], "empty_nouns"))
    return listed_as_weak or why_no_concept(written(tokens)) is not None


def _shape(tokens: list[Token], head: Token) -> str:
    if _is_vague(tokens):
        return "weak"
    if word_of(head).is_name or (len(tokens) == 1 and head.pos_ == "PROPN"):
        return "proper"
    if any(word_of(token).is_name for token in tokens if token.i < head.i):
        return "labelled"
    if tokens[-1] != head:
        return "phrase"
    if len(tokens) == 1:
        # "The cluster" leans on its context, and "encryption" does not.
        return "noun" if child(head, "det", "poss", "prep", "relcl", "acl") is None else "dependent"
    return "compound" if is_noun(tokens[-2]) else "described"
