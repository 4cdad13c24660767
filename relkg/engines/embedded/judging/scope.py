"""The words that limit a relation: its condition, what narrows either name, and its exception."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.judging.clauses import (
    Clause,
    after,
    before,
    describes_some,
    governors,
    helpers,
    phrase_start,
    verbatim,
)
from relkg.engines.embedded.lexicon import listed, pattern
from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import child, children, is_among, is_idiom, is_noun, is_plural, members

if TYPE_CHECKING:
    from spacy.tokens import Token

MAX_LENGTH = 240


def condition_of(clause: Clause) -> str | None:
    """An "if", a "when" or the like. The parser often hangs it on another word, so word order is asked too."""
    chain = governors(clause.word)
    last = chain[-1]
    for verb in (*chain, *([last.head] if last.dep_ == "conj" and child(last, "nsubj") is None else [])):
        below = [word for noun in children(verb, "dobj", "attr") for word in children(noun, "relcl", "advcl")]
        for part in (*children(verb, "advcl", "prep"), *below):
            words = list(part.subtree)
            found = None if clause.word in words else pattern("condition").match(verbatim(words).strip(" ,"))
            if found and not (part.dep_ == "relcl" and found[0].startswith("where")):
                return found[0]
    if last.dep_ in ("relcl", "acl") or is_noun(last):
        return None
    tokens = list(last.doc)
    found = pattern("fronted_condition").match(verbatim(tokens[: last.i]))
    found = found or pattern("trailing_condition").match(verbatim(tokens[last.i :]))
    if not found and any(aux.lower_ == "shall" for aux in last.lefts):
        found = pattern("legal_condition").search(verbatim(tokens[last.i :]))
    return found[1].strip() if found else None


def only_some(clause: Clause) -> str | None:
    """A scope for what holds of only some of its subject's kind: "Most brokers use", "Prefer brokers that use"."""
    verb, noun = governors(clause.word)[-1], clause.subject
    first = phrase_start(noun)
    if first.lower_ in listed("some_words") and noun.head == verb and before(first, 1) != "the":
        return "for " + verbatim(list(noun.doc[first.i : noun.i + 1])).replace(first.text, first.lower_, 1)
    picks = verb.left_edge.tag_ in ("WDT", "WP") and before(verb.left_edge, 1) != "," and describes_some(clause)
    particular = noun.dep_ in ("dobj", "conj") and any(is_among(word, "having_verbs") for word in noun.ancestors)
    return "in some cases" if picks and verb.head == noun and not particular else None


def exception_of(clause: Clause) -> str | None:
    """An "unless" or an "except" in the relation's own clause, which neither name is part of."""
    first = min(token.i for token in (*clause.ends, clause.word))
    tree = clause.word.doc
    stop = first if governors(clause.word)[-1].dep_ in ("relcl", "acl") else 0
    for token in tree[stop:]:
        if token.lower_ in (";", "but", "while", "whereas") and token.i > clause.last and after(token, 1) != "not":
            break
        if token.lower_ not in listed("exception_openers"):
            continue
        if token.lower_ == "other" and any(word.lower_ == "and" for word in tree[clause.last : token.i]):
            continue  # It is about a later member of the list.
        end = next((at for at in sorted(t.i for t in (*clause.ends, clause.word)) if at > token.i), len(tree))
        if end < len(tree) and token.i > first and tree[end] != clause.word:
            return None
        end = governors(clause.word)[-1].left_edge.i if end == clause.word.i and stop else end
        found = pattern("exception").match(verbatim(list(tree[token.i : max(end, token.i)])))
        if found and (token.i > first or token.i == 0):
            words = found[0].rpartition(",")[0] if token.i == 0 else found[0]
            return pattern("trailing_helpers").sub("", words) or None
    return None


def narrowing_of(clause: Clause, names: tuple[Mention, Mention], *, denied: bool) -> Iterator[str]:
    """What the names leave out of their phrases, and the phrases that limit the verb: "on Windows"."""
    for end, name in ((clause.object, names[1]), (clause.subject, names[0])):  # The scope is shown after the object.
        if name.head != end or (end == clause.object and clause.type == "SUBTYPE_OF"):
            continue  # A broker that does something is a broker all the same.
        rest = _rest_of_phrase(end, name, clause) or _rest_of_subject(end, name, clause)
        rest = rest if " " in rest else ""
        picked = [w for w in end.doc[phrase_start(end).i : end.i] if w.lower_ in listed("picking_words")]
        if denied and picked and picked[0].lower_ not in name.name.lower().split():
            yield f"{picked[0].text} {name.name} {rest}".strip()
        elif rest and (denied or not name.is_proper or end == clause.object):
            yield rest if end == clause.object else f"{name.name} {rest}"
    chain = governors(clause.word)
    for verb in (word for word in chain if word.pos_ in ("VERB", "AUX", "ADJ")):
        for preposition in children(verb, "prep"):
            words = list(preposition.subtree)
            outside = not any(word in words for word in (*clause.ends, *clause.predicate))
            if outside and _limits(preposition, denied=denied):
                yield _until_break(words)
    if denied:
        yield _rest_of_clause(clause, names)
        yield from (word.text for verb in chain for word in verb.children if word.lower_ in listed("partial_adverbs"))


def _rest_of_clause(clause: Clause, names: tuple[Mention, Mention]) -> str:
    """What narrows the last name or its list, by word order. A denial without it would be a false dispute."""
    tree = clause.word.doc
    last = tree[clause.last]
    named = [token.i for token in tree[last.i :] if any(word_of(token).end <= name.span[1] for name in names)]
    listing = [member.i for member in members(last) if is_noun(member)]
    for at in dict.fromkeys((max([last.i, *named]), max([last.i, *named, *listing]))):
        found = pattern("narrowing_tail").match(verbatim(list(tree[at + 1 :])))
        if found and (tree[at + 1].pos_ != "ADP" or _limits(tree[at + 1], denied=True)):
            return found["scope"]
    return ""


def _rest_of_subject(noun: Token, name: Mention, clause: Clause) -> str:
    """The words between a plural name and its verb, where the parser has hung them elsewhere."""
    group = governors(clause.word)
    stop = min(word.i for word in (*group, *helpers(group)) if word.i > noun.i or word == clause.word)
    between = [token for token in noun.doc[noun.i + 1 : stop] if word_of(token).start >= name.span[1]]
    if not between or not is_plural(noun) or between[0].tag_ not in ("VBN", "VBD") or stop > clause.last:
        return ""
    return "" if any(end in between for end in clause.ends) or group[-1].dep_ == "relcl" else _until_break(between)


def _rest_of_phrase(noun: Token, name: Mention, clause: Clause) -> str:
    tree = noun.doc
    start = next((token.i for token in tree[noun.i :] if word_of(token).start >= name.span[1]), len(tree))
    if start >= len(tree) - 1:
        return ""
    first = tree[start]
    top = next((word for word in (first, *first.ancestors) if word.head.i < start), first)
    if top.dep_ not in ("prep", "acl", "relcl", "amod") or not (top.head == noun or noun.is_ancestor(top.head)):
        return ""
    words = list(tree[start : top.right_edge.i + 1])
    if any(word in words for word in (*clause.ends, clause.word)) or first.is_punct or first.tag_ == "TO":
        return ""
    if top.dep_ == "prep" and not _limits(top, denied=True):
        return ""
    return _until_break(words)


def _limits(preposition: Token, *, denied: bool) -> bool:
    """Whether a phrase limits a statement. "In fact", "in any case" and "according to the audit" do not."""
    noun = child(preposition, "pobj", "pcomp")
    phrase = verbatim(list(preposition.doc[preposition.i : preposition.i + 7]))
    if noun is None or preposition.lower_ not in listed("limiting_prepositions" if denied else "scope_prepositions"):
        return False
    if pattern("no_limit").match(phrase) or pattern("ended_at").match(phrase):
        return False
    if preposition.lower_ == "by":
        return noun.lower_ == "default" or preposition.head.pos_ == "NOUN"
    if _is_set_off(preposition) and not (word_of(noun).is_name or is_plural(noun) or is_among(noun, "setting_nouns")):
        return False  # "On closer inspection," is about the statement.
    told = children(noun, "prep", "amod", "compound", "relcl") or noun.left_edge.lower_ in listed("picking_words")
    empty = is_among(noun, "empty_nouns") and not told
    return not (empty or is_among(noun, "witness_nouns") or (is_idiom(noun) and noun.lower_ != "production"))


def _is_set_off(preposition: Token) -> bool:
    return not is_noun(preposition.head) and (preposition.i < preposition.head.i or before(preposition, 1) == ",")


def _until_break(words: list[Token]) -> str:
    return pattern("scope_end").split(verbatim(words), maxsplit=1)[0].strip(" ,.:")


def joined(parts: list[str]) -> str | None:
    """The parts as one scope, without those that another holds."""
    parts = [trimmed for part in dict.fromkeys(parts) if (trimmed := pattern("loose_end").sub("", part).strip())]
    parts = list(dict.fromkeys(parts))
    kept = [part for part in parts if not any(part != other and part in other for other in parts)]
    return shortened("; ".join(map(_uncapitalised, kept))) if kept else None


def shortened(words: str) -> str:
    words = _uncapitalised(words)
    return words if len(words) <= MAX_LENGTH else words[:MAX_LENGTH].rsplit(" ", 1)[0] + " …"


def _uncapitalised(words: str) -> str:
    first = words.split()[0]
    return words[0].lower() + words[1:] if first.istitle() and first.lower() in listed("function_words") else words


def is_partial(clause: Clause) -> bool:
    """Whether it is denied only of the whole: "Not all brokers use Alpha"."""
    return any(pattern("not_all").search(before(end, 5)) for end in clause.ends)
