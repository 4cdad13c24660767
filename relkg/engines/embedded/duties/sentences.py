"""The duties that one sentence states."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from relkg.domain.duties.admitting import NATIONAL_LAW
from relkg.domain.duties.parties import is_party
from relkg.domain.vague import SELF_REFERENCE, why_no_concept
from relkg.engines.embedded.duties.actions import Action, Limits, actions_of, limits_in, take_limits, tidy, without
from relkg.engines.embedded.duties.biddings import BIDDING
from relkg.engines.embedded.duties.clauses import Clause, clauses_of
from relkg.engines.embedded.duties.line import Line, is_finite, listed, pattern

THE_DOCUMENT = "this document"

_DETERMINER = re.compile(
    r"(?i)(?:and |but )?(?:(?:each|any|all) of )?"
    r"(?:(?:the|an?|any|each|every|all|that|those|these|such|this|its|their) )*"
)
_DENIED_SUBJECT = re.compile(r"(?i)(?:no(?! one| later)|neither|none of) ")
_REFERENCE = re.compile(
    r",? (?:as )?(?:referred to|set out|laid down|provided for|mentioned|listed) in (?:Articles?|paragraphs?|points?"
    r"|Annex"
    r"|Section|the (?:first|second|third))\b.*?(?= (?:that|which|who)\b|$)| concerned$"
)
_NO_SUBJECT = re.compile(r"(?i)(?:there|this|that|nothing\b.*|the same|references?\b.*|what\b.*|which\b.*)$")
_NO_NAME = re.compile(
    r"^[\W\d]*$|^(?:(?!\b(?:which|who|whom|that|they|it)\b).)* (?:is|are|has|have|shall) | (?:the|or)$"
)
"""A stretch that is a clause, or a piece of one. Its sentence is better shown as a gap than given a wrong party."""
_PRONOUN = re.compile(r"(?i)(?:it|they|he or she|he|she)$")
_CONDITIONAL = re.compile(r"(?i)(?:where|if|when|once|before|after|as soon as|to the extent that)(?:,[^,]+,)? ")
_IMPERSONAL_BAN = re.compile(r"is .*(?:forbidden|prohibited|not permitted|not allowed) to")
_TITLED = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+")
"""A unit's name, such as Quality Assurance."""
_PARTY_WORDS = 7


@dataclass(frozen=True, slots=True)
class Duty:
    party: str
    type: str
    action: str
    limits: Limits
    wording: str
    at: int
    """Where the wording is in the sentence."""
    recipient: str | None = None
    is_negated: bool = False


def duties_in(line: Line, earlier_subject: Callable[[], str | None] = lambda: None) -> list[Duty]:
    """`earlier_subject` gives the subject of the sentence before, for which a pronoun may stand."""
    duties: list[Duty] = []
    latest = None
    for clause in clauses_of(line):
        subject: str | None = line.words(*clause.subject)
        if clause.bidding.type == "PROHIBITS":
            duties += _ban(line, clause)
            continue
        narrowing: list[str] = []
        if (subject or "").lower() == "it" and _IMPERSONAL_BAN.match(clause.bidding.words):
            subject = _antecedent(line, clause) or "anyone"
        elif _PRONOUN.match(subject or ""):
            is_one_person = "he" in (subject or "").lower().split()
            subject = _antecedent(line, clause) or latest or earlier_subject()
            subject = None if is_one_person and " and " in (subject or "") else subject
        elif not _NO_SUBJECT.match(subject or ""):
            subject, narrowing = _party(line, *clause.subject)
        if subject and not _NO_SUBJECT.match(subject) and not _is_provision(subject) and not _NO_NAME.search(subject):
            latest = _DENIED_SUBJECT.sub("", subject)
            duties += _of_party(line, clause, subject, narrowing)
    return duties


def _of_party(line: Line, clause: Clause, subject: str, narrowing: list[str]) -> Iterator[Duty]:
    bidding, kind = clause.bidding, clause.bidding.type
    if re.match(r"(?i)no one$|nobody$", subject):
        subject, kind = "anyone", "MUST_NOT"
    elif denied := _DENIED_SUBJECT.match(subject):
        subject = subject[denied.end() :].replace(" nor ", " or ")
        kind = kind if re.search(r"required|obliged", bidding.words) else "MUST_NOT"
    is_exempt = bidding.is_negated or (kind == "MUST" and bool(_DENIED_SUBJECT.match(line.words(*clause.subject))))
    if subject.lower().startswith("only "):
        subject, narrowing = subject[len("only ") :], [subject, *narrowing]
    scope = Limits([NATIONAL_LAW] * clause.through_national_law + narrowing)
    for action in actions_of(line, clause):
        if not _binds(clause, subject, action):
            continue
        party, words = subject, action.words
        if action.agent:
            party, words = (
                action.agent,
                tidy(f"{action.active[0]} {_as_object(line, clause, subject)} {action.active[1]}"),
            )
        party = _DETERMINER.sub("", party, count=1) or party
        said = "MUST_NOT" if action.is_denied and not is_exempt else kind
        yield Duty(party, said, words, scope + action.limits, bidding.words, bidding.start, action.recipient, is_exempt)


def _as_object(line: Line, clause: Clause, subject: str) -> str:
    first = line.tokens(*clause.subject)[0]
    return subject if first.tag.startswith("NNP") or subject[1:2].isupper() else subject[0].lower() + subject[1:]


def _binds(clause: Clause, subject: str, action: Action) -> bool:
    """Whether the clause binds or allows, and does not define, declare or foresee."""
    bidding = clause.bidding
    acts = is_party(subject) or bool(action.agent) or (bidding.words == "may" and bool(_TITLED.fullmatch(subject)))
    if not action.words or pattern("declaring").match(action.words):
        return acts and bool(re.match(r"apply (?!to\b|from\b|mutatis)", action.words))
    if bidding.words.lower().startswith("may") or bidding.needs_party:
        if pattern("possible").match(action.words):
            return False
        is_deliberate = action.words.split()[0].rstrip(",") in listed("verbs") - listed("stative")
        return acts or (not bidding.needs_party and (is_deliberate or action.words.startswith(("be ", "only be "))))
    if bidding.type == "MUST_NOT" and re.match(r"be (?:subject to|an? |responsible|eligible|entitled)", action.words):
        return False  # This describes a status.
    if acts:
        return True
    is_effect = action.words.removeprefix("adversely ").split()[0].rstrip(",") in listed("effects")
    is_waiver = bidding.type == "MUST_NOT" and action.words.startswith(("be required", "be necessary"))
    return not is_waiver and not (is_effect and bidding.type == "MUST_NOT")


def _is_provision(subject: str) -> bool:
    if re.match(r"(?i)(?:the |this |that )?(?:provisions?|obligations?|prohibitions?)\b", subject):
        return True
    return bool(SELF_REFERENCE.fullmatch(subject)) or why_no_concept(subject) == "a structural reference"


def _party(line: Line, start: int, end: int) -> tuple[str, list[str]]:
    """A subject's name, and the words that narrow it and are too many for a name."""
    whole = _REFERENCE.sub("", line.words(start, end))
    tokens = line.tokens(start, end)
    is_long = len(whole.split()) > _PARTY_WORDS
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        follows_noun = before.tag.startswith("NN") or before.lower in (",", "anyone", "concerned", "those")
        is_relative = token.lower in ("who", "which", "that", "whose", "including", "whom") and follows_noun
        is_participle = token.tag in ("VBN", "VBG", "VBD") and after and not after.tag.startswith("NN")
        is_phrase = (
            token.lower in ("with", "under", "pursuant", "responsible", "subject") and after and after.tag != "NN"
        )
        if is_relative or (is_long and follows_noun and (is_participle or is_phrase)):
            rest = _REFERENCE.sub("", f" {line.words(token.start, end)}").removeprefix(" concerned").strip()
            return _REFERENCE.sub("", line.words(start, token.start)), [rest] if rest else []
    return re.sub(r", (?:where|as|if) [^,]+,", "", whole), []


def _antecedent(line: Line, clause: Clause) -> str | None:
    """For "Where the holder refuses, it shall…", the subject of the opening clause."""
    for start, end in clause.asides:
        if not (opening := _CONDITIONAL.search(line.plain, start, end)):
            continue
        verb = next((t for t in line.tokens(opening.end(), end)[1:] if is_finite(t) or line.is_verb(t)), None)
        if verb:
            name = _party(line, opening.end(), verb.start)[0].partition(", ")[0]
            return None if _PRONOUN.match(name) or _NO_SUBJECT.match(name) else name
    return None


def _ban(line: Line, clause: Clause) -> Iterator[Duty]:
    """A practice that is forbidden to all."""
    bidding, subject = clause.bidding, line.words(*clause.subject)
    after = (bidding.end, clause.end)
    is_active = bidding.words.lower() in ("prohibits", "forbids")
    if is_active and not SELF_REFERENCE.fullmatch(subject):
        return
    limits = limits_in(line, clause.asides)
    if is_active:
        practice = after
    elif _PRONOUN.match(subject) or _NO_SUBJECT.match(subject):
        return
    else:
        practice = (clause.subject[0], bidding.start)
        limits = limits_in(line, tuple(span for span in clause.asides if span[0] < practice[0]))
        if rest := tidy(without(line, after, take_limits(line, after, limits, times=False))):
            limits.conditions.insert(0, rest)
    if words := practice_in(line, practice, limits):
        yield Duty(THE_DOCUMENT, "PROHIBITS", words, limits, bidding.words, bidding.start)


def practice_in(line: Line, span: tuple[int, int], limits: Limits) -> str:
    """A banned practice without its leading articles. Its conditions and exceptions are added to `limits`."""
    words = tidy(without(line, span, take_limits(line, span, limits, times=False)))
    if not words[1:2].isupper():
        words = words[:1].lower() + words[1:]
    return re.sub(r"^the |(?:(?<=, )|(?<= or )|(?<= and ))the (?=\w+ing\b|use\b)", "", words)


def may_bind(text: str) -> bool:
    """A quick test that spares most sentences the parse."""
    return bool(BIDDING.search(text)) and not text.rstrip().endswith("?") and not re.search(r"[’”'\"] means\b", text)
