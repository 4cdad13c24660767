"""Splitting a sentence into the clauses that bind, each with its subject and what stands before it."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, replace

from relkg.domain.duties.parties import is_party
from relkg.engines.embedded.duties.biddings import Bidding, biddings_in
from relkg.engines.embedded.duties.line import Line, Span, is_adverb, is_finite

_SUBORDINATOR = re.compile(
    r"(?i)\b(?:that|which|who|whom|whose|where|when|whenever|if|unless|whether|how|what|why|as|because|until|whereby)\b"
)
_SAME_SUBJECT = re.compile(r",? (?:and|or|but|nor)(?: therefore| also| thus| then)?(?P<aside>, [^;]{3,160},)? $")
_RELATIVE = re.compile(r"(?P<comma>,)? (?:which|who)(?P<aside>, [^,]{3,160},)? $")
_JOINT = re.compile(r"(?P<comma>,)? (?:and|but|or|while|whereas|(?=in which case)|(?=failing which))[ ,]")
_OPENS_NOUN_PHRASE = re.compile(r" ?(?:(?:the|an?|each|any|all|such|it|they|its|their|th[eo]se|this|that|no)\b|[A-Z])")
_LAST_NOUN_PHRASE = re.compile(r".*\b(?=(?:the|an?) )")
_INVERTED = re.compile(r"(?i)(?:under no circumstances|in no (?:case|event)|at no time),? $")
_LABEL = re.compile(r"(?:[^\s:.]+ ){0,4}[^\s:.]+(?::| [-–—]) (?=\w+ )")
_STATES = re.compile(r"(?i)\bMember States?$")
_ENSURE = re.compile(r"(?:,[^;]{3,120}?,)? (?:also |further )?(?:(?:ensure|provide|require) that\b|(?P<to>require) )")
_THAT_CLAUSE = re.compile(r"\b(?:ensure|determine|decide|provide|require|specify|stipulate) that ")
_RELATIVISER = ("that", "which", "who", "whose", "where", "when", "if")


@dataclass(frozen=True, slots=True)
class Clause:
    bidding: Bidding
    subject: Span
    asides: tuple[Span, ...]
    """The conditions, times and other phrases before the bidding."""
    end: int
    through_national_law: bool = False
    is_relative: bool = False


def clauses_of(line: Line) -> list[Clause]:
    clauses: list[Clause] = []
    for part in re.finditer(r"[^;]+", line.plain):
        start = part.start() + len(part[0]) - len(re.sub(r"^\s*(?:(?:and|or|but) )?", "", part[0]))
        label = _LABEL.match(line.plain, start, part.end())
        if label and not biddings_in(line.plain, *label.span()):
            start = label.end()
        found = _within(line, start, part.end())
        if (
            not found
            and clauses
            and re.match(r"(?:\(_+\) )?[a-z]", line.plain[start:])
            and not _has_subject(line, part)
        ):
            clauses[-1] = replace(clauses[-1], end=part.end())  # A list that runs on inside the sentence.
        clauses += found
    return [_bound_through_states(line, clause) or clause for clause in clauses]


def _has_subject(line: Line, part: re.Match[str]) -> bool:
    return any(token.tag in ("MD", "VBZ") for token in line.tokens(*part.span())[:6])


def _within(line: Line, start: int, end: int) -> list[Clause]:
    clauses: list[Clause] = []
    biddings = biddings_in(line.plain, start, end)
    for bidding in biddings:
        if not clauses:
            if clause := _first(line, start, bidding, end, is_last=bidding is biddings[-1]):
                clauses.append(clause)
        elif later := _later(line, clauses, bidding, end):
            joint, clause = later
            clauses[-1:] = [replace(clauses[-1], end=joint), clause]
    return clauses


def _first(line: Line, start: int, bidding: Bidding, end: int, *, is_last: bool) -> Clause | None:
    if _INVERTED.search(line.plain, start, bidding.start):  # "Under no circumstances may staff share…"
        verb = next((token for token in line.tokens(bidding.end, end)[1:] if line.is_verb(token)), None)
        ban = verb and replace(bidding, type="MUST_NOT", end=verb.start - 1)
        return Clause(ban, (bidding.end + 1, ban.end), (), end) if ban else None
    if _is_subordinate(line, start, bidding, is_last=is_last):
        return None
    found = split_subject(line, start, bidding.start)
    return Clause(bidding, *found, end) if found else None


def _is_subordinate(line: Line, start: int, bidding: Bidding, *, is_last: bool) -> bool:
    """Whether the bidding is the verb of a clause that only supposes or describes: "where a provider must…"."""
    before = line.plain[start : bidding.start]
    if re.search(r"\b(?:that|which|who|as|to|not)(?:, [^,]+,)? $", before):
        return True
    if bidding.is_strong and is_last:
        return bool(re.match(r"(?:whether|how|what|why)\b", before))
    if (
        not is_last
        and re.match(r"(?i)where|if|when", before)
        and not any(map(is_finite, line.tokens(start, bidding.start)))
    ):
        return True
    segment = start + before.rfind(",") + 1
    openers = list(_SUBORDINATOR.finditer(line.plain, segment, bidding.start))
    openers = [each for each in openers if each[0].lower() != "that" or line.words(segment, each.start())]
    if not openers:
        return not bidding.is_strong and _follows_main_verb(line, segment, bidding)
    if re.search(r"\b(?:and|or|but) $", before):
        return True
    if openers[-1][0] == "as" and not re.search(r" as (?:it|they|the \w+) $", before):
        return False
    return not any(token.tag.startswith("VB") for token in line.tokens(openers[-1].end(), bidding.start))


def _follows_main_verb(line: Line, start: int, bidding: Bidding) -> bool:
    """As in "The form lists the data staff may see"."""
    tokens = line.tokens(start, bidding.start)
    return any(token.tag in ("VBZ", "MD") for token in tokens) and tokens[-1].lower not in ("and", "but")


def _later(line: Line, earlier: list[Clause], bidding: Bidding, end: int) -> tuple[int, Clause] | None:
    """A further clause of the sentence, and where the one before it ends."""
    main = next(clause for clause in reversed(earlier) if not clause.is_relative)
    start = earlier[-1].bidding.end
    if joint := _SAME_SUBJECT.search(line.plain, start, bidding.start):
        inner = biddings_in(line.plain, start, joint.start())
        if not bidding.is_strong and (inner or _opens_clause(line, start, joint.start(), bidding)):
            return None
        asides = (*main.asides, joint.span("aside")) if joint["aside"] else main.asides
        if inverted := re.compile(r" (?:it|they)\b").match(line.plain, bidding.end):  # "…, nor shall they…"
            bidding = replace(bidding, end=inverted.end())
        if " nor " in joint[0] and not bidding.is_negated:
            bidding = replace(bidding, type="MUST_NOT")
        return joint.start(), Clause(bidding, main.subject, asides, end)
    if joint := _RELATIVE.search(line.plain, start, bidding.start):
        noun = _LAST_NOUN_PHRASE.match(line.plain, start, joint.start())
        if (
            not (noun and joint["comma"])
            or not bidding.is_strong
            or any(t.tag == "IN" and t.lower != "of" for t in line.tokens(noun.end(), joint.start()))
        ):
            return None
        asides = (joint.span("aside"),) if joint["aside"] else ()
        return joint.start(), Clause(bidding, (noun.end(), joint.start()), asides, end, is_relative=True)
    joints = list(_JOINT.finditer(line.plain, start, bidding.start))
    joints = [j for j in joints if _may_be_subject(line, j.end(), bidding) and not _awaits_verb(line, start, j.start())]
    if not joints:
        return None
    joint = max(joints, key=lambda j: (bool(j["comma"]), bool(_OPENS_NOUN_PHRASE.match(line.plain, j.end())), j.end()))
    if not bidding.is_strong and not joint["comma"] and _opens_clause(line, start, joint.start(), bidding):
        return None
    found = split_subject(line, joint.end(), bidding.start)
    shared = () if found and found[1] else main.asides
    return (joint.start(), Clause(bidding, found[0], (*shared, *found[1]), end)) if found else None


def _awaits_verb(line: Line, start: int, end: int) -> bool:
    """Whether a "that" clause is still in its subject: "may decide that some or all operators shall…"."""
    opening = _THAT_CLAUSE.search(line.plain, start, end)
    return bool(opening and not any(is_finite(t) or line.is_verb(t) for t in line.tokens(opening.end(), end)))


def _opens_clause(line: Line, start: int, end: int, bidding: Bidding) -> bool:
    return bidding.words != "may" or bool(re.search(r"\b(?:that|which|who|where|if)\b", line.plain[start:end]))


def _may_be_subject(line: Line, start: int, bidding: Bidding) -> bool:
    found = split_subject(line, start, bidding.start)
    if not found or _is_subordinate(line, found[0][0], bidding, is_last=False):
        return False
    tokens = line.tokens(*found[0])
    is_plain = len(tokens) <= 12 and not _SUBORDINATOR.search(line.plain, found[0][0] + 1, found[0][1])
    return not line.is_verb(tokens[0]) and (is_plain or bidding.is_strong)


def split_subject(line: Line, start: int, end: int) -> tuple[Span, tuple[Span, ...]] | None:
    """The subject among the words before a verb, and the phrases around it."""
    segments = list(line.segments(start, end))
    nouns = [at for at, segment in enumerate(segments) if not line.opens_aside(*segment)]
    if (
        segments
        and [t.tag for t in line.tokens(*segments[-1])[:1]] == ["VBG"]
        and not line.plain[start:end].rstrip().endswith(",")
    ):
        nouns = sorted({*nouns, len(segments) - 1})  # "Paying a ransom is prohibited."
    if not nouns:
        return _subject_by_parse(line, start, end)
    closed = line.plain[start:end].rstrip().endswith(",")
    if nouns[0] == 0:
        first = 0
    elif not closed and nouns[-1] != len(segments) - 1:
        return _subject_by_parse(line, start, end)
    else:
        first = _first_member(line, segments, nouns)
    last = len(segments) - 1
    if closed:  # The subject ends where an aside begins that does not follow its own "or".
        asides = (at for at in range(first + 1, len(segments)) if at not in nouns)
        last = next((at - 1 for at in asides if not _ends_in_conjunction(line, segments[at - 1])), last)
    subject = (segments[first][0], segments[last][1])
    return subject, tuple(span for span in ((start, subject[0]), (subject[1], end)) if line.words(*span))


def _first_member(line: Line, segments: list[Span], nouns: list[int]) -> int:
    """Going back from the last noun phrase, the first of those that are listed with it."""
    first = nouns[-1]
    for at in reversed(nouns[:-1]):
        words, following = line.plain[slice(*segments[at])], line.plain[segments[first][0] : segments[nouns[-1]][1]]
        is_clause = any(map(is_finite, line.tokens(*segments[at]))) and not _SUBORDINATOR.search(words)
        continues = re.match(r"(?:and|or)\b", following) or _ends_in_conjunction(line, segments[at])
        listed = at == first - 1 and re.search(r"\b(?:and|or)\b", following) and not re.search(r"\b(?:and|or) ", words)
        if is_clause or not (continues or (listed and len(words.split()) <= 6 and is_party(words))):
            break
        first = at
    return first


def _ends_in_conjunction(line: Line, segment: Span) -> bool:
    return bool(re.search(r"\b(?:and|or)$", line.plain[slice(*segment)]))


def _subject_by_parse(line: Line, start: int, end: int) -> tuple[Span, tuple[Span, ...]] | None:
    """For an opening phrase that no comma closes: "If a laptop is lost the owner must…"."""
    tokens = line.tokens(start, end)
    heads = [at for at, token in enumerate(tokens) if token.role.startswith("nsubj") and token.head >= end]
    if not heads:
        return None
    first = heads[-1]
    while first and tokens[first - 1].head in {token.start for token in tokens[first : heads[-1] + 1]}:
        first -= 1
    return (tokens[first].start, end), ((start, tokens[first].start),) if first else ()


def _bound_through_states(line: Line, clause: Clause) -> Clause | None:
    """In "Member States shall ensure that the entities submit…", the entities are the party."""
    opening = _ENSURE.match(line.plain, clause.bidding.end, clause.end)
    if not opening or clause.bidding.type != "MUST" or not _STATES.search(line.words(*clause.subject)):
        return None
    inner = {bidding.start: bidding for bidding in biddings_in(line.plain, opening.end(), clause.end)}
    for start, end in _inner_verbs(line, opening.end(), clause.end, after_to=bool(opening["to"])):
        found = split_subject(line, opening.end(), start)
        if not found or not line.words(*found[0]):
            continue
        if not is_party(line.words(*found[0])):
            return None
        bidding = inner.get(start) or Bidding(start, end, clause.bidding.words, "MUST")
        if modal := re.compile(r"(do(?:es)? not)\b|can\b").match(line.plain, start):
            bidding = Bidding(start, modal.end(), clause.bidding.words, "MUST_NOT" if modal[1] else "MAY")
        bidding = replace(bidding, words=line.words(clause.bidding.start, opening.end()))
        return Clause(bidding, found[0], (*clause.asides, *found[1]), clause.end, through_national_law=True)
    return None


def _inner_verbs(line: Line, start: int, end: int, *, after_to: bool) -> list[Span]:
    """The places where the verb phrase of a "that" clause may begin, passing over the clauses inside its subject."""
    tokens, places, open_clauses = line.tokens(start, end), [], 0
    tokens = tokens[1:] if tokens and tokens[0].lower == "that" else tokens
    for before, token in itertools.pairwise(tokens):
        if after_to:
            if before.lower == "to" and line.is_verb(token):
                places.append((before.start, before.end))
        elif token.lower == ",":
            open_clauses = 0
        elif before.lower in _RELATIVISER or is_finite(token) or line.is_verb(token):
            open_clauses += before.lower in _RELATIVISER
            is_dependent = before.tag in ("TO", "MD", "CC", "DT", "JJ") or before.lower == "not"
            if (is_finite(token) or line.is_verb(token)) and not is_dependent:
                if open_clauses:
                    open_clauses -= 1
                elif token.tag != "VBD":
                    begins = before.start if is_adverb(before) else token.start
                    places.append((begins, begins - 1))
    return places
