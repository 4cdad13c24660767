"""Constructions that say what kind of thing something is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.constructions.cued import matches
from relkg.engines.embedded.cues import Cue, Sense
from relkg.engines.embedded.extent import is_vague
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import (
    child,
    children,
    complement,
    is_among,
    is_noun,
    is_passive,
    is_plural,
    members,
    noun_after,
    phrase_head,
    subject_of,
)

if TYPE_CHECKING:
    from spacy.tokens import Token

Cues = dict[str, list[Cue]]
KIND_OF = (Sense("SUBTYPE_OF"),)


def copula(verb: Token, cues: Cues) -> Iterator[Link]:
    """Zeta is a broker. Zeta is considered a broker. One broker is Zeta."""
    if verb.lemma_ == "be":
        kind = child(verb, "attr")
    elif is_among(verb, "classifying_verbs") and is_passive(verb):
        kind = child(verb, "oprd")
        kind = kind if kind is not None else complement(verb, "as")
    else:
        return
    subject = subject_of(verb)
    if subject is None or kind is None or kind.i < verb.i or _is_cue(kind, cues):
        return
    wished = any(aux.lower_ in ("would", "should", "must", "to") for aux in children(verb, "aux"))
    if _is_cue(subject, cues) or child(kind, "nummod") is not None or (wished and verb.lemma_ == "be"):
        return
    if _introduces(subject, kind):
        yield Link("enumeration", kind, KIND_OF, subject, (verb,))
    elif _is_indefinite(kind) or (kind.lower_ == "one" and kind.doc[kind.i + 1 : kind.i + 3].text == "of the"):
        yield Link("copula", subject, KIND_OF, kind, (verb,))
    elif any(word_of(word).is_name for word in (subject, *children(subject, "compound"))) and not word_of(kind).is_name:
        yield Link("definite_copula", subject, KIND_OF, kind, (verb,))


def definition(verb: Token, cues: Cues) -> Iterator[Link]:
    """'Deployer' means a legal person that operates a system. 'Operator' means a provider or a deployer."""
    if verb.lower_ != "means" or not verb.i:
        return
    subject, kind = child(verb, "nsubj", "csubj"), child(verb, "dobj", "attr")
    if verb.i == 1 and word_of(verb.nbor(-1)).is_name and verb.nbor().lower_ in ("a", "an", "any", "the"):
        subject, kind = verb.nbor(-1), phrase_head(verb.nbor())
    if kind is None and (clause := child(verb, "ccomp")) is not None and child(clause, "mark") is None:
        kind = child(clause, "nsubj") if clause.tag_ in ("VBN", "VBD", "VBG") else None
    if subject is None or kind is None or _is_cue(kind, cues):
        return
    if _is_bare_choice(kind):
        yield Link("defining_list", kind, KIND_OF, subject, (verb,))
    else:
        yield Link("definition", subject, KIND_OF, kind, (verb,))


def examples(marker: Token, cues: Cues) -> Iterator[Link]:
    """Zeta suits message brokers such as Alpha and Beta."""
    tree = marker.doc
    such = marker.lower_ == "as" and marker.i > 0 and tree[marker.i - 1].lower_ == "such"
    if not such and marker.lower_ != "including" and not (marker.lower_ == "like" and marker.pos_ != "VERB"):
        return
    words = (tree[marker.i - 1], marker) if such else (marker,)
    example, kind = child(marker, "pobj") or noun_after(marker), _class_before(words[0], marker.head)
    if example is None or kind is None:
        return
    if marker.lower_ == "like" and not is_plural(kind) and marker.nbor(-1).text == ",":
        return  # "Zeta, like Alpha, is fast"
    if marker.lower_ == "including" and _is_whole(kind, example):
        yield Link("including_parts", example, (Sense("PART_OF"),), kind, words)
    elif not word_of(kind).is_name or is_plural(kind) or word_of(kind).term:
        yield Link("such_as" if such else marker.lower_, example, KIND_OF, kind, words)


def gloss(mark: Token, cues: Cues) -> Iterator[Link]:
    """Zeta: a message broker that is fast."""
    tree = mark.doc
    if mark.text not in (":", "—", "–", "-") or not 0 < mark.i <= 4 or len(tree) < mark.i + 4:
        return
    term, kind = mark.nbor(-1), phrase_head(mark.nbor())
    if mark.nbor().lower_ not in ("a", "an") or not is_noun(kind) or kind.dep_ in ("nsubj", "nsubjpass"):
        return
    if is_noun(term) and not _is_cue(kind, cues) and not is_among(term, "admonitions"):
        yield Link("gloss", term, KIND_OF, kind, (mark.nbor(),))


def and_other(other: Token, cues: Cues) -> Iterator[Link]:
    """Zeta, Alpha and other message brokers."""
    kind = other.head
    if other.lower_ != "other" or kind.dep_ != "conj" or not is_noun(kind):
        return
    first = kind
    while first.dep_ == "conj" and is_noun(first.head):
        first = first.head
    if first != kind:
        yield Link("and_other", first, KIND_OF, kind, (other,))


def _is_bare_choice(first: Token) -> bool:
    """Whether a definition only lists what its term covers, with no clause that narrows any of them."""
    choices = members(first)
    clause = (word for word in first.doc[first.i : max(choice.i for choice in choices) + 4])
    narrowed = any(word.tag_ in ("WDT", "WP", "WP$", "VBN", "VBG", "IN") and word.dep_ != "amod" for word in clause)
    return len(choices) > 1 and not narrowed and all(choice.left_edge.lower_ != "other" for choice in choices)


def _is_whole(kind: Token, example: Token) -> bool:
    """Whether "including" lists parts, as in "the engine, including its valves", and not kinds of "data"."""
    narrower = word_of(example).text.lower().removesuffix("s") == word_of(kind).text.lower()
    counted = word_of(kind).is_name or any(word.lower_ not in ("any", "all") for word in children(kind, "det", "poss"))
    return not is_plural(kind) and counted and not narrower


def _is_cue(noun: Token, cues: Cues) -> bool:
    return any(cue.ends_in_preposition and not cue.passive for cue, _ in matches(noun, cues))


def _introduces(subject: Token, kind: Token) -> bool:
    """Whether the subject is the class: "One broker is Zeta", "The main brokers are Zeta and Alpha"."""
    if not is_noun(subject) or word_of(subject).is_name:
        return False
    opening = subject.left_edge.lower_
    if opening in ("one", "another", "other"):
        return word_of(kind).is_name or child(kind, "det", "poss") is None
    counted = any(word.like_num or word.tag_ in ("JJS", "RBS") for word in subject.doc[subject.left_edge.i : subject.i])
    listing = is_plural(subject) and child(kind, "conj") is not None
    announced = opening == "the" or subject.left_edge.tag_ == "VBN" or len(members(kind)) > 2
    return (listing and (announced or word_of(kind).is_name)) or (counted and word_of(kind).is_name)


def _is_indefinite(noun: Token) -> bool:
    article = child(noun, "det", "poss")
    bare = is_plural(noun) or (noun.tag_ == "NN" and child(noun, "amod", "compound") is not None)
    return bare if article is None else article.lower_ in ("a", "an", "any", "another")


def _restricted(nearest: Token, marker: Token) -> Token | None:
    """The class in "brokers that support queues, such as Zeta", whose clause only narrows it."""
    clause = next((word for word in nearest.ancestors if word.dep_ == "relcl"), None)
    if clause is None or marker.nbor(-1).text not in (",", "(") or clause.i > marker.i or marker.i - clause.i > 9:
        return None
    kind = clause.head
    opening = kind.doc[kind.i + 1 : kind.i + 2].text
    open_class = is_noun(kind) and not word_of(kind).is_name and kind.left_edge.lower_ != "the"
    if is_vague([kind]) or nearest.left_edge.lower_ == "other":
        return None
    return kind if open_class and opening == "that" and kind.dep_ != "attr" else None


def _class_before(marker: Token, attached: Token) -> Token | None:
    """The noun that examples illustrate: the nearest plural, since the parser often misplaces them."""
    before = [token for token in marker.doc[max(0, marker.i - 2) : marker.i] if not token.is_punct]
    nearest = before[-1] if before and is_noun(before[-1]) else None
    if nearest is not None and word_of(marker.nbor(-1)).text == "(" and nearest.dep_ != "pobj":
        return nearest  # A bracket glosses the word before it.
    if nearest is not None and (outer := _restricted(nearest, marker)) is not None:
        return outer
    for noun in (nearest, *nearest.ancestors) if nearest is not None else ():
        if noun.i > marker.i or marker.i - noun.i > 8 or (noun.dep_ == "ROOT" and not is_noun(noun)):
            break
        if is_plural(noun) and not (word_of(noun).is_name and noun != attached):
            return noun
    if nearest is not None and nearest.dep_ == "pobj" and nearest.head.i and not is_plural(nearest):
        outer = nearest.head.nbor(-1)  # "parties to a handshake, such as"
        if is_plural(outer) and not word_of(outer).is_name:
            return outer
    if nearest is not None and nearest.dep_ == "conj":
        return nearest
    if is_noun(attached) and attached.i < marker.i:
        return attached
    return nearest
