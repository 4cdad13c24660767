"""From a noun in the tree to the short name of a concept."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from relkg.domain.records import Term
from relkg.domain.vague import why_no_concept
from relkg.engines.embedded.extent import (
    POINTING,
    STRUCTURAL,
    aim_of,
    completes,
    completion,
    core_of,
    is_vague,
    last_noun,
)
from relkg.engines.embedded.lexicon import listed, pattern
from relkg.engines.embedded.parsing import span_of, word_of, written
from relkg.engines.embedded.syntax import (
    child,
    children,
    complement,
    is_among,
    is_idiom,
    is_noun,
    members,
    noun_after,
    owner_of,
)
from relkg.engines.embedded.units import Span
from relkg.engines.embedded.usage import Standing
from relkg.engines.embedded.words import is_code

if TYPE_CHECKING:
    from spacy.tokens import Token

MAX_WORDS = 7


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    head: Token
    shape: str
    """How the name is built, which tells how likely it is a concept. See `_shape`."""
    span: Span
    term: Term | None = None
    standing: Standing = field(default_factory=Standing)
    """How the document treats the name. The finder fills it in."""
    when: str | None = None
    """A version that was taken off the name because it is only a time: "in Zeta 1.4"."""

    @property
    def is_proper(self) -> bool:
        return self.shape in ("term", "proper")

    @property
    def start(self) -> int:
        return word_of(self.head).start


def mentions_at(noun: Token) -> list[Mention]:
    """The concepts that a noun phrase names: one for each member of a list."""
    found: list[Mention] = []
    for member in dict.fromkeys(map(last_noun, members(noun))):
        inner = complement(member, "of")
        if inner is not None and _is_transparent(member):
            found += mentions_at(inner)
        elif names := _shared_head(member):
            found += [mention for name in names if (mention := mention_of([name], name))]
        elif mention := mention_at(member):
            found.append(mention)
    return found


def _is_transparent(noun: Token) -> bool:
    if why_no_concept(word_of(noun).text) == STRUCTURAL:  # "Article 5 of the Zeta Act"
        return word_of(noun).is_name
    if is_among(noun, "collective_nouns") and (noun.dep_ == "attr" or noun.head.lower_ == "means"):
        return False
    if is_among(noun, "edition_nouns") and (product := complement(noun, "of")) is not None:
        return word_of(product).is_name and noun.dep_ in ("nsubj", "nsubjpass") and noun.head.lemma_ != "be"
    if re.fullmatch(r"(?:\d+ ?)?[KMGT]i?B", word_of(noun).text):  # "512 MB of memory"
        return True
    return noun.like_num or (is_among(noun, "transparent_nouns") and child(noun, "compound") is None)


def _shared_head(head: Token) -> list[Token]:
    """The names in "the FTP and SFTP protocols"."""
    before = core_of(head)[:-1]
    names = [token for token in before if word_of(token).is_name]
    listing = len(names) == 2 and len(before) == 3 and before[1].dep_ == "cc"
    return names if listing and not word_of(head).is_name else []


def mention_of(tokens: list[Token], head: Token) -> Mention | None:
    """The concept that these very words name, if they name one."""
    if term := word_of(head).term:
        return Mention(term.name, head, "term", span_of(head), term)
    name = written(tokens)
    if why_no_concept(name) or len(name.split()) > MAX_WORDS or len(name) > 80 or name[0] in ",;:)":
        return None
    if is_vague(tokens) and any(word.lower_ in POINTING or word.like_num for word in head.lefts):
        return None  # "this function", "three components"
    if name in listed("bare_titles") or pattern("date").fullmatch(name):
        return None
    if re.match(r"(?:Article|Annex|Chapter) [\dIVX]+\b", name):  # A heading's number, run into its title.
        return None
    if not word_of(head).is_name and is_among(head, "empty_nouns") and not _is_compound(tokens, head):
        return None
    if re.fullmatch(r"(?i)(?:version |release )?v?\d[\d.x-]*(?: release| version)?|I{2,3}|IV|VI{2,3}", name):
        return None
    return Mention(name, head, _shape(tokens, head), (span_of(tokens[0])[0], span_of(tokens[-1])[1]))


def _is_compound(tokens: list[Token], head: Token) -> bool:
    ends_one = head.lemma_.lower() in listed("compound_heads")
    if not ends_one or head not in tokens[1:]:
        return False
    return not word_of(head.nbor(-1)).is_name and (
        is_noun(head.nbor(-1)) or head.lemma_ in ("table", "number", "instance")
    )


def _fills_noun_slot(word: Token) -> bool:
    """Whether a word that was tagged otherwise stands where only a noun can: "batching", "peptidoglycan"."""
    slot = word.head if word.dep_ == "conj" else word
    bare = all(other.dep_ in ("det", "amod", "compound", "cc", "conj", "punct", "prep") for other in word.children)
    if word.tag_ == "VBG":
        return bare and slot.dep_ in ("nsubj", "csubj", "nsubjpass", "dobj", "pobj", "pcomp", "xcomp")
    rare = len(word.text) > 7 and word.lower_ not in listed("weak_modifiers")
    return word.tag_ in ("JJ", "XX", "FW") and bare and rare and slot.dep_ in ("nsubj", "nsubjpass", "dobj", "pobj")


def mention_at(head: Token) -> Mention | None:
    if not is_noun(head) and _fills_noun_slot(head):
        found = mention_of(core_of(head), head)
        return found and replace(found, shape="activity" if head.tag_ == "VBG" else "dependent")
    if head.tag_ == "VBG":
        return _activity(head)
    if head.doc[head.i + 1 : head.i + 2].text == "et":
        return None  # "Zorb et al." is a citation.
    if not is_noun(head) or is_idiom(head) or any(word.lower_ in ("following", "my") for word in head.lefts):
        return None
    label = next((other for other in children(head, "appos") if other.i == head.i + 1), None)
    if label is not None and word_of(label).is_name and not word_of(head).is_name:
        return mention_of([label], label)  # "the annotation app.owner"
    tokens = core_of(head)
    if len(tokens) == 2 and _is_label(head, tokens[0]):
        return mention_of(tokens[:1], tokens[0])
    after = list(head.doc[head.i + 1 : head.i + 3])
    if completes(head, after):
        tokens += after
    elif len(tokens) <= 2 and not word_of(head).is_name:
        tokens += completion(head, bare=len(tokens) == 1) or (aim_of(head) if is_vague(tokens) else [])
    owner = owner_of(head)
    if is_vague(tokens) and owner is not None and word_of(owner).is_name and not why_no_concept(written(tokens)):
        tokens = list(head.doc[owner.i : head.i + 1])  # "Zeta's configuration"
    return mention_of(tokens, head)


def _is_label(noun: Token, name: Token) -> bool:
    """In "the Kafka project" and "the --force flag" the noun adds nothing to the name."""
    word = word_of(name)
    definite = any(left.lower_ == "the" or left.dep_ == "poss" for left in noun.lefts)
    if not word.is_name or word_of(noun).is_name or not definite:
        return False
    if noun.lower_ in listed("code_labels"):
        return is_code(word.text) or word.term is not None
    return noun.lower_ in listed("labels")


def _activity(verb: Token) -> Mention | None:
    """A short gerund phrase, such as "rotating keys"."""
    target = child(verb, "dobj") and noun_after(verb)
    if target is None or not 0 < target.i - verb.i <= 4:
        return None
    if verb.lower_ in ("using", "enabling"):
        return mention_at(target)
    mention = mention_of(list(verb.doc[verb.i : target.i + 1]), verb)
    return mention and replace(mention, shape="activity")


def _shape(tokens: list[Token], head: Token) -> str:
    if is_vague(tokens):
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
