"""What the models see of a name and of an option."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from relkg.engines.embedded.concept_types import head_type
from relkg.engines.embedded.lexicon import stem
from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.scoring.model import Array, Linear
from relkg.engines.embedded.scoring.options import Option

if TYPE_CHECKING:
    from spacy.tokens import Token

TERM_QUALITY = 1.5
"""The least log odds that a glossary term is a concept."""


def _vector(token: Token) -> Array:
    vector = np.asarray(token.vocab.get_vector(word_of(token).text.rpartition(" ")[2].lower()))
    return vector / (np.sqrt(vector @ vector) or 1)


def _shape(mention: Mention) -> str:
    return "proper" if mention.term else mention.shape


def _kind(mention: Mention) -> str:
    return head_type(word_of(mention.head).text.rpartition(" ")[2]) or ("name" if mention.is_proper else "")


def name_features(mention: Mention) -> list[str]:
    head, name, shape = mention.head, mention.name, _shape(mention)
    words, noun = name.lower().split(), stem(word_of(head).text)
    found = [
        f"shape {shape}",
        f"head {noun}",
        f"head {noun} {len(words) > 1}",
        f"ending {word_of(head).text[-3:].lower()}",
        f"size {min(len(words), 5)}",
        f"tag {head.tag_} {shape}",
        f"role {head.dep_}",
        f"case {name[0].isupper() and head.i >= len(words)} {name.isupper()} {name.replace(' ', '').isalpha()}",
        *(f"word {stem(word)}" for word in words),
    ]
    for child in head.children:
        found.append(f"has {child.dep_} {len(words) > 1}")
        if child.dep_ in ("det", "poss", "prep", "amod"):
            found.append(f"with {child.lower_}")
            found.append(f"with {child.lower_} {shape}")
    after = head.doc[min(head.i + 1, len(head.doc) - 1)]
    found.append(f"next {after.tag_} {after.lower_ in words}")
    return list(dict.fromkeys(found))


def name_vectors(mentions: Sequence[Mention]) -> Array:
    """The meaning of each head noun, and the parser's view of it in its sentence."""
    return np.array([np.concatenate((_vector(m.head), m.head.doc.tensor[m.head.i] / 20)) for m in mentions], np.float32)


def wording_features(option: Option) -> list[str]:
    match, tree = option.match, option.tree
    link, kind = match.link, match.type
    how, verb, shape = link.construction, link.predicate[0], option.path.shape
    said = " ".join(stem(token.text) for token in link.predicate)
    stance = option.statement.stance
    found = [
        f"how {how}",
        f"kinds {kind} {_kind(match.subject)} {_kind(match.object)}",
        f"type {kind}",
        f"how type {how} {kind}",
        f"said {said} {kind}",
        f"how said {how} {said}",
        f"how shape {how} {shape}",
        f"verb {verb.dep_} {verb.tag_}",
        f"stance {stance.negated} {stance.hedged} {stance.conditional}",
        *(f"also {other}" for other in option.support),
        *(f"verb has {child.dep_} {kind}" for child in verb.children),
        *(f"verb with {child.lower_}" for child in verb.children if child.dep_ in ("aux", "prep", "advmod", "mark")),
        *(f"past {tree.deps[at]}" for at in option.path.nodes),
    ]
    for side, end in (("subject", match.subject), ("object", match.object)):
        head = end.head
        found += [f"{side} {kind} {_shape(end)}", f"{side} {kind} {stem(head.text)}", f"{side} {how} {head.dep_}"]
        found += [f"{side} {kind} {head.tag_}", f"{side} {how} {_shape(end)}", f"{side} {kind} is {_kind(end)}"]
        found += (f"{side} {kind} with {child.lower_}" for child in head.children if child.dep_ in ("det", "prep"))
        found += (f"{side} has {child.dep_}" for child in head.children)
        if head.doc is tree.doc:
            place = "left" if head.i < verb.i else "right"
            phrases, commas, unnamed = _surroundings(option, end)
            after = tree.tags[min(head.i + 1, len(tree.tags) - 1)]
            found += [
                f"{place} phrases {phrases}",
                f"{place} phrases {phrases} {how}",
                f"{place} commas {commas} {how}",
            ]
            found += [f"{place} unnamed {unnamed}", f"{place} next {after}", f"{place} next {after} {how}"]
            found.append(f"{place} member {head.dep_} {head not in (link.left, link.right)} {min(phrases, 1)}")
    return list(dict.fromkeys(found))


def _surroundings(option: Option, end: Mention) -> tuple[int, int, int]:
    """Prepositions and verbs between a name and the predicate, commas there, and how much of its phrase it omits."""
    head, predicate = end.head, [token.i for token in option.match.link.predicate]
    between = option.tree.tags[head.i + 1 : min(predicate)] + option.tree.tags[max(predicate) + 1 : head.i]
    phrases = sum(tag in ("IN", "TO") or tag.startswith("VB") for tag in between)
    trailing = (child for child in head.rights if child.dep_ in ("prep", "acl", "relcl", "amod"))
    stop = max(
        (child.right_edge.i for child in trailing if not child.i <= predicate[0] <= child.right_edge.i), default=head.i
    )
    unnamed = stop - head.left_edge.i + 1 - len(end.name.split())
    return min(phrases, 3), min(between.count(","), 2), min(max(unnamed, 0).bit_length(), 4)


def wording_vectors(options: Sequence[Option]) -> Array:
    rows = []
    for option in options:
        match = option.match
        tokens = match.subject.head, match.object.head, match.link.predicate[0]
        rows.append(np.concatenate([*(token.doc.tensor[token.i] / 20 for token in tokens), _vector(tokens[2])]))
    return np.array(rows, np.float32)


def table(options: Sequence[Option], names: Linear, wording: Linear) -> Array:
    """A row of numbers for each option of one sentence."""
    ends = [end for option in options for end in (option.match.subject, option.match.object)]
    vectors = name_vectors(ends)
    quality = names.scores([name_features(end) for end in ends], vectors)[:, 0]
    quality = np.where([end.term is not None for end in ends], np.maximum(quality, TERM_QUALITY), quality)
    subject, target = quality[::2], quality[1::2]
    worded = wording.scores([wording_features(option) for option in options], wording_vectors(options))[:, 0]
    chances = np.array([(o.chances.own, o.chances.rival, o.chances.related) for o in options], np.float32)
    chances = np.log(chances.clip(0.001, 0.999) / (1 - chances.clip(0.001, 0.999)))
    rough = worded + 0.5 * chances[:, 0] + 0.4 * (subject + target)
    learned = [subject, target, np.minimum(subject, target), subject + target, worded, rough, *chances.T]
    learned.append(chances[:, 0] - chances[:, 1])
    learned.append((vectors[::2, :300] * vectors[1::2, :300]).sum(axis=1))
    return np.column_stack([*learned, _competition(options, rough), [_form(o) for o in options]]).astype(np.float32)


def _competition(options: Sequence[Option], rough: Array) -> Array:
    """How each option stands against those that read the same words in another way, and among its own list."""

    def same(values: list[object]) -> Array:
        codes = np.array([values.index(value) for value in values])
        return codes[:, None] == codes

    matches = [option.match for option in options]
    link = same([id(match.link) for match in matches])
    verb = same([match.link.predicate[0].i for match in matches])
    pair = same([frozenset((c.subject.start, c.object.start)) for c in matches])
    earlier = same([min(c.subject.start, c.object.start) for c in matches])
    later = same([max(c.subject.start, c.object.start) for c in matches])
    rivals = (pair, later, verb & earlier, verb, np.ones_like(link))
    margins = [(rough - np.where(group & ~link, rough, -99).max(axis=1)).clip(-6, 6) for group in rivals]
    size = link.sum(axis=1)
    crowds = [(group & ~link).sum(axis=1) for group in (pair, later, verb)]
    return np.column_stack([*margins, size, (link * rough).sum(axis=1) / size, *crowds])


def _form(option: Option) -> list[float]:
    match = option.match
    link, ends = match.link, (match.subject, match.object)
    verb, doc = link.predicate[0], option.tree.doc
    first, last = sorted(end.head.i if end.head.doc is doc else 0 for end in ends)
    between = option.tree.tags[first:last]
    return [
        len(option.support),
        stem(ends[0].head.text) == stem(ends[1].head.text),
        len(doc),
        len(option.path.nodes),
        abs(verb.i - first),
        abs(last - verb.i),
        last - first,
        first,
        len(doc) - last,
        between.count(","),
        sum(tag.startswith("VB") for tag in between),
        between.count("IN"),
        len(list(verb.ancestors)),
        sum(end.head not in (link.left, link.right) for end in ends),
        match.cross_sentence,
        match.type == "SUBTYPE_OF",
        match.alt_type is not None,
        not set(ends[0].name.lower().split()).isdisjoint(ends[1].name.lower().split()),
        *(number for end in sorted(ends, key=lambda end: end.start) for number in _surroundings(option, end)),
        *(end.is_proper for end in ends),
        *(end.shape == "weak" for end in ends),
        *(len(end.name.split()) for end in ends),
    ]
