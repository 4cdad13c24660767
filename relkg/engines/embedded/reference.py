"""What a pronoun or a mere description stands for."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from relkg.engines.embedded.mentions import Mention, mentions_at
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import child, children, is_among, is_noun, is_plural, members, noun_after

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


def refers_back(noun: Token) -> bool:
    """Whether it is a subject such as "it", "they" or "this tool"."""
    if noun.dep_ not in ("nsubj", "nsubjpass"):
        return False
    resumes = noun.i == 1 and noun.nbor(-1).lower_ == "this" and is_among(noun, "resuming_nouns")
    return resumes or noun.lower_ in ("it", "they")


def antecedent_of(anaphor: Token, previous: Callable[[], Doc | None]) -> Token | None:
    """The noun that it stands for, in its own sentence or the `previous` one. None if there are two that it could."""
    noun = None if is_noun(anaphor) else _earlier_subject(anaphor)
    if noun is None and (tree := previous()) is not None:
        noun = _topic_of(tree)
    if noun is None or not _agrees(anaphor, noun):
        return None
    return None if not is_noun(anaphor) and _has_rival(anaphor, noun) else noun


def _has_rival(pronoun: Token, subject: Token) -> bool:
    """In "The team dropped the editor because it was slow", either may have been slow."""
    verb = subject.head
    if subject.dep_ == "dobj" or is_among(verb, "describing_verbs"):
        return False
    if verb.doc is pronoun.doc and pronoun.head.is_ancestor(verb) and verb.dep_ == "advcl":
        return False  # "Although Zeta uses Alpha, it needs Beta" goes on about Zeta.
    phrases = [word for word in verb.subtree if word.dep_ == "pobj" and verb in list(word.ancestors)[:3]]
    placed = [noun for noun in phrases if word_of(noun).is_name or noun.left_edge.lower_ == "the"]
    counted = [noun for noun in children(verb, "dobj") if noun.tag_ != "NN" or children(noun, "det")]
    others = (noun for noun in counted or placed if noun.i > verb.i and not word_of(noun).version)
    return any(_agrees(pronoun, noun) and (noun.doc is not pronoun.doc or noun.i < pronoun.i) for noun in others)


def _agrees(anaphor: Token, antecedent: Token) -> bool:
    if is_noun(anaphor):
        return word_of(antecedent).is_name or antecedent.tag_ == "NNP" or antecedent.lower_ == anaphor.lower_
    plural = is_plural(antecedent) or child(antecedent, "conj") is not None
    # A product's name may look like a plural: "Azure Files".
    return is_noun(antecedent) and (plural == (anaphor.lower_ == "they") or _is_lone_name(antecedent, anaphor))


def _earlier_subject(pronoun: Token) -> Token | None:
    subjects = [word for word in pronoun.doc[: pronoun.i] if word.dep_ in ("nsubj", "nsubjpass")]
    nouns = [word for word in subjects if is_noun(word)]
    return next(iter(nouns or subjects), None)


def _topic_of(tree: Doc) -> Token | None:
    """The main subject, or the object where the subject is only the reader or the writer."""
    root = next(token for token in tree if token.dep_ == "ROOT")
    subject = child(root, "nsubj", "nsubjpass")
    return child(root, "dobj") if subject is None or subject.lower_ in ("you", "we") else subject


def proper_names(noun: Token) -> list[Mention]:
    """Zeta for "a broker called Zeta", "a broker, Zeta," and "a broker (Zeta)"."""
    word = word_of(noun)
    if word.is_name or child(noun, "conj") is not None:
        return []
    for verb in children(noun, "acl"):
        name = child(verb, "oprd", "dobj") if is_among(verb, "naming_verbs") else None
        if name is not None and word_of(name).is_name:
            return mentions_at(name)
    indefinite = any(left.lower_ in ("a", "an") for left in noun.lefts)
    if not indefinite and noun.dep_ not in ("nsubj", "nsubjpass"):
        return []
    if word.alias and indefinite:
        return [Mention(word.alias.text, noun, "proper", (word.alias.start, word.alias.end))]
    name = child(noun, "appos")
    alone = name is not None and word_of(name).is_name and child(name, "conj", "appos") is None
    return mentions_at(name) if name is not None and alone and name.i == noun.i + 2 else []


def instances(noun: Token) -> list[Mention]:
    """Zeta for "tools such as Zeta", where the class is only a placeholder."""
    after = (word for word in children(noun, "prep") if word.i > noun.i)
    markers = (word for word in after if word.lower_ == "like" or word.nbor(-1).lower_ == "such")
    return [found for marker in markers for example in children(marker, "pobj") for found in mentions_at(example)]


def enumerated(noun: Token) -> list[Mention]:
    """Zeta and Alpha for "two brokers: Zeta and Alpha"."""
    counted = is_plural(noun) and child(noun, "nummod") is not None and noun.doc[noun.i + 1 : noun.i + 2].text == ":"
    first = noun_after(noun.nbor()) if counted else None
    return mentions_at(first) if first is not None and len(members(first)) > 1 else []


def _is_lone_name(antecedent: Token, anaphor: Token) -> bool:
    return anaphor.lower_ == "it" and word_of(antecedent).is_name and child(antecedent, "conj") is None
