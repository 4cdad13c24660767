"""The actions of one clause, each with the qualifiers that are taken out of its words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from relkg.domain.duties.parties import is_party
from relkg.engines.embedded.duties import phrases
from relkg.engines.embedded.duties.clauses import Clause
from relkg.engines.embedded.duties.line import Line, Span, Token, is_adverb, is_finite, listed

_JOINT = re.compile(
    r"(?:[,;]? (?P<word>and/or|and|or|nor|but also)(?: then| also)?(?P<aside>, [^,;]{3,90},)?|[,;:]) (?:\(_+\) )?"
    r"(?:to )?"
)
_DENIAL = re.compile(
    r"\b(?:not|never|neither|no longer|in no (?:case|event|way)|under no circumstances),? (?:$|(?<=^not )(?!only)"
    r"|(?<=^never ))"
)
_OWNER = re.compile(r" of (?:the |an? )?[\w-]+(?: [\w-]+)??(?=$|[,.;]| (?:and|to|in|before|within)\b)")
_INNER_CLAUSE = re.compile(r"\b(?:that|which|who|whether|including|such as)\b")
_BARE_SERIES = re.compile(r"(?: in place| \w+ly)?(?:, [\w-]+)*")
_BARE_QUALITIES = re.compile(r" neither \w+| \w+(?:, [\w-]+)+")
_PADDING = re.compile(r", (?:inter alia|as the case may be|without prejudice to [^,]+),")


@dataclass(slots=True)
class Limits:
    """When a duty holds, in the text's own words."""

    conditions: list[str] = field(default_factory=list)
    exceptions: list[str] = field(default_factory=list)
    deadlines: list[str] = field(default_factory=list)

    def __add__(self, other: Limits) -> Limits:
        return Limits(
            self.conditions + other.conditions, self.exceptions + other.exceptions, self.deadlines + other.deadlines
        )


@dataclass(slots=True)
class Action:
    words: str
    limits: Limits
    recipient: str | None = None
    is_denied: bool = False
    """Whether a "not" of its own stands before the verb: "shall, in doing so, not disclose"."""
    agent: str | None = None
    """Who acts, for a passive that says so. `active` then has the verb, and the words after its object."""
    active: tuple[str, str] = ("", "")


def actions_of(line: Line, clause: Clause) -> list[Action]:
    verb = main_verb(line, clause)
    if verb is None:
        return _entitlement(line, clause)
    start = _with_adverbs(line, clause.bidding.end, verb)
    shared = limits_in(line, (*clause.asides, (clause.bidding.end, start)))
    parts = _coordinated(line, clause, verb, start)
    actions = [_action(line, clause, *part) for part in parts]
    for action in actions[:-1]:  # An "unless" at the end of the clause holds for all its actions.
        action.limits.exceptions = action.limits.exceptions or actions[-1].limits.exceptions
    is_denied = bool(_DENIAL.search(line.plain, clause.bidding.end, start))
    for action in actions:
        action.limits = shared + action.limits
        if own := _DENIAL.match(action.words):
            action.words = action.words[own.end() :]
        elif own := re.match(r"be not ", action.words):
            action.words = f"be {action.words[own.end() :]}"
        action.is_denied = is_denied or bool(own)
    return actions


def _entitlement(line: Line, clause: Clause) -> list[Action]:
    """A right to a thing, such as "an effective remedy", is the permission to have it."""
    span, limits = (clause.bidding.end, clause.end), limits_in(line, clause.asides)
    if not re.search(r"(?:right|entitled) to$", clause.bidding.words) or not line.words(*span):
        return []
    return [Action(tidy(f"have {without(line, span, take_limits(line, span, limits, times=False))}"), limits)]


def main_verb(line: Line, clause: Clause) -> Token | None:
    """The verb after the bidding, beyond any phrases between the two."""
    start, end = clause.bidding.end, clause.end
    tokens = line.tokens(start, end)
    first = next((token for token in tokens if not is_adverb(token)), None)
    if first and re.search(r"(?:right|entitled) to$", clause.bidding.words) and first.tag in ("DT", "CD", "JJ", "NNS"):
        return first if first.lower in listed("verbs") else None
    if (
        first
        and first.lower.replace("-", "").isalpha()
        and first.tag not in ("DT", "CC")
        and not line.opens_aside(first.start, end)
    ):
        return first
    if first and first.tag.startswith("VB") and first.lower not in ("following", "having", "taking", "including"):
        return first
    for segment in line.segments(start, end):
        if verb := line.leading_verb(*segment):
            return verb
    for before, token in pairwise(tokens):
        is_free = before.tag not in ("TO", "MD", "DT", "CC", "IN", "JJ") or before.lower in ("particular", "neither")
        if line.is_verb(token) and is_free:
            return token
    return None


def limits_in(line: Line, asides: tuple[Span, ...]) -> Limits:
    """Sort the phrases that stand outside the action."""
    limits = Limits()
    for start, end in asides:
        kind: list[str] | None = None
        began = start
        for left, right in line.segments(start, end):
            if left < began:
                continue
            opening = re.compile(r"(?:and |but |also |then )*").match(line.plain, left, right)
            deadline = phrases.DEADLINE.match(line.plain, opening.end() if opening else left, end)
            if deadline and deadline[0].lower().startswith(("before", "prior")):
                right = _list_end(line, deadline.end(), end)
            elif deadline:
                right = deadline.end()
            words = line.words(deadline.start() if deadline else left, right)
            if deadline or phrases.EXCEPTION.match(words):
                kind, began = limits.deadlines if deadline else limits.exceptions, right
                kind.append(words)
            elif kind and kind is not limits.deadlines:
                kind[-1] += f", {words}"
            elif phrases.narrows(words):
                kind = limits.conditions
                kind.append(words)
    return limits


def _list_end(line: Line, at: int, end: int) -> int:
    """Where a phrase ends that has commas of its own: "before the purchase, rent or lease of a product"."""
    rest = re.compile(r"(?:, [\w-]+)*, [\w-]+,? (?:and|or) [^,]+").match(line.plain, at, end)
    return rest.end() if rest and not line.opens_aside(at + 2, end) else at


def _with_adverbs(line: Line, start: int, verb: Token) -> int:
    at = verb.start
    for token in reversed(line.tokens(start, verb.start)):
        is_time = phrases.DEADLINE.match(line.plain, token.start)
        if is_time or not (token.lower.endswith("ly") or token.lower == "always") or token.lower == "additionally":
            break
        at = token.start
    return at


def _coordinated(line: Line, clause: Clause, verb: Token, start: int) -> list[tuple[Token, Span, Span | None]]:
    """Each verb with its words, and the aside before it. Verbs that share one object stay together."""
    parts: list[tuple[Token, Span, Span | None]] = []
    aside, end = None, clause.end
    for joint in _JOINT.finditer(line.plain, verb.end, end):
        repeats_to = clause.bidding.words.endswith(" to") and joint["word"] == "and"
        if joint[0].endswith(" to ") and "(" not in joint[0] and not repeats_to:
            continue
        following = _next_verb(line, verb, joint, end)
        if following is None or joint.start() < verb.end or _shares_object(line, verb, joint.start()):
            continue
        if _belongs_to_main(line, verb, joint, following):
            parts.append((verb, (start, joint.start()), aside))
            verb, start, aside = following, joint.end(), joint.span("aside") if joint["aside"] else None
    return [*parts, (verb, (start, end), aside)]


def _next_verb(line: Line, verb: Token, joint: re.Match[str], end: int) -> Token | None:
    tokens = line.tokens(joint.end(), end)
    first = next((token for token in tokens if not is_adverb(token)), None)
    if first is None or first is tokens[-1] or line.plain[first.end :].startswith(" of "):
        return None
    if _continues_passive(line, verb, joint, first):
        return first
    inflected = first.tag == verb.tag and (verb.tag == "VBG" or (verb.tag == "VBZ" and first.head == verb.start))
    could_be_verb = first.lower in listed("verbs_or_nouns") or (first.tag == "VBN" and verb.lemma == "be")
    after_time = any(time.end() == joint.start() for time in phrases.DEADLINE.finditer(line.plain, verb.end, end))
    return first if inflected or line.is_verb(first) or (after_time and could_be_verb) else None


def _continues_passive(line: Line, verb: Token, joint: re.Match[str], word: Token) -> bool:
    """As "stored" does in "be encrypted at rest and stored in the vault", and not in "be built and sold here"."""
    between = line.tokens(verb.start, joint.start())
    participles = [token for token in between if token.tag == "VBN"]
    is_passive = verb.lemma == "be" or verb.tag == "VBN"
    if not (is_passive and participles and word.tag == "VBN" and joint["word"] in ("and", "nor")):
        return False
    return len(participles) == 1 and len(between) > 2 and not _INNER_CLAUSE.search(line.plain, verb.end, joint.start())


def _shares_object(line: Line, verb: Token, end: int) -> bool:
    """As "restrict" does in "restrict or prohibit access"."""
    rest = line.tokens(verb.end, end)
    if (_BARE_QUALITIES if verb.lemma == "be" else _BARE_SERIES).fullmatch(line.plain, verb.end, end):
        return True
    return all(
        token.tag in ("RP", "CC", ",") or token.lower == "available" or line.is_verb(token) for token in rest
    ) or (len(rest) > 0 and rest[-1].lower in ("to", "with", "on", "for", "of"))


def _belongs_to_main(line: Line, verb: Token, joint: re.Match[str], following: Token) -> bool:
    """Whether a coordinated verb hangs from the bidding, and not from a verb inside the action before it."""
    if joint["word"] == "nor" or ";" in joint[0] or "(" in joint[0]:
        return True
    between = line.tokens(verb.end, joint.start())
    inner = [
        token
        for before, token in zip([verb, *between], between, strict=False)
        if token.tag in ("VBP", "MD") or (line.is_verb(token) and before.tag in ("TO", "WDT", "WP", "NNS"))
    ]
    if not inner:
        opened = any(token.lower in ("that", "which", "who") for token in between[-8:])
        return bool(joint["word"]) or not opened
    if _shares_object(line, inner[-1], joint.start()):
        return False
    is_series = any(before.lower == "," and line.is_verb(token) for before, token in pairwise(between))
    is_far = joint[0].startswith(",") and bool(joint["word"]) and len(between) > 14
    return not is_series and (following.head == verb.start or is_far)


def _action(line: Line, clause: Clause, verb: Token, span: Span, aside: Span | None) -> Action:
    limits = limits_in(line, (aside,) if aside else ())
    # A time is part of what a ban forbids: "must not start before the audit".
    taken = take_limits(line, (verb.end, span[1]), limits, times=clause.bidding.type != "MUST_NOT")
    rest = [token for token in line.tokens(verb.end, span[1]) if not is_adverb(token)]
    participle = rest[0] if verb.lemma == "be" and rest and rest[0].tag in ("VBN", "VBD") else None
    auxiliary = ""
    if verb.tag == "VBN" and not line.is_verb(verb) and line.words(clause.bidding.end, span[0]):
        participle, auxiliary = verb, "be "
    inflected = clause.through_national_law or clause.bidding.words.endswith(("from", "for"))
    base = verb.lemma if inflected and (is_finite(verb) or verb.tag == "VBG") else line.text[verb.start : verb.end]
    words = f"{auxiliary}{line.text[span[0] : verb.start]}{base}{without(line, (verb.end, span[1]), taken)}"
    end = min((left for left, right in taken if right >= span[1] - 1), default=span[1])
    action = Action(tidy(words), limits, phrases.recipient_of(line, participle or verb, end))
    if participle and (agent := _agent(line, participle, end)):
        action.agent = line.words(*agent)
        adverbs = line.text[verb.end : participle.start].strip()
        after = without(line, (participle.end, span[1]), [*taken, (agent[0] - len(" by "), agent[1])])
        action.active = (f"{adverbs} {participle.lemma}".strip(), tidy(after))
    return action


def _agent(line: Line, participle: Token, end: int) -> Span | None:
    by = re.compile(r"(?: available| public| in writing| at any time| in advance| out| \w+ly)* by ").match(
        line.plain, participle.end, end
    )
    if not by or participle.lemma in ("accompany", "bind", "assist", "represent", "replace", "cover", "affect"):
        return None
    agent = phrases.party_at(line, by.end(), end)
    if agent and (owner := _OWNER.match(line.plain, agent[1], end)):
        agent = (agent[0], owner.end())
    return agent if agent and is_party(line.words(*agent)) and "only" not in by[0] else None


def take_limits(line: Line, span: Span, limits: Limits, *, times: bool) -> list[Span]:
    """Add the exception, conditions and deadline inside an action to `limits`, and say where they stood."""
    start, end = span
    taken: list[Span] = []
    for opener, kind in ((phrases.EXCEPTION, limits.exceptions), (phrases.CONDITION, limits.conditions)):
        for match in opener.finditer(line.plain, start, end):
            if match.start() >= end or not (found := _extent(line, match, start, end)):
                continue
            if not any(left <= found[0] < right for left, right in taken):
                kind.append(line.words(*found))
                taken.append(found)
                end = found[0] if found[1] == end else end
    for match in phrases.DEADLINE.finditer(line.plain, start, end) if times else ():
        if not any(left <= match.start() < right for left, right in taken) and _times_action(line, start, match):
            found = (match.start(), _deadline_end(line, match))
            limits.deadlines.append(line.words(*found))
            taken.append(found)
    return taken


def _extent(line: Line, opener: re.Match[str], start: int, end: int) -> Span | None:
    """The whole of a condition or an exception, or None if it limits only a part of the action."""
    before = line.plain[start : opener.start()]
    if re.search(
        r"\b(?:and|or|which|including|as|particular|cases?|situations?|place|determine|assess|check),? $", before
    ):
        return None
    if phrases.DEADLINE.search(before) and phrases.STOCK_CONDITION.match(line.plain, opener.start()):
        return None
    if opener.re is phrases.CONDITION and _INNER_CLAUSE.search(before):
        is_stock = phrases.STOCK_CONDITION.match(line.plain, opener.start())
        if is_stock or (before.startswith(" that") and not before.endswith(", ")):
            return None
    comma = line.plain.find(",", opener.end(), end)
    stock = phrases.STOCK_CONDITION.match(line.plain, opener.start())
    if stock and not line.words(stock.end(), comma if comma > 0 else end):
        return opener.start(), stock.end()
    is_inserted = comma > 0 and before.endswith(", ") and len(before.split()) <= 2
    return opener.start(), comma if is_inserted else end


def _times_action(line: Line, start: int, match: re.Match[str]) -> bool:
    """Whether a time is the action's own, and not that of something in a relative clause."""
    before = line.plain[start : match.start()]
    inner = re.search(r"\b(?:which|who|(?<=\w )that)\b.*[^,] $", before)
    is_vague = match[0].lower().startswith(("before", "prior", "for "))
    if match[0] == "immediately" and [t.tag for t in line.tokens(match.end(), len(line.text))[:1]] == ["JJ"]:
        return False  # "Immediately accessible" is a quality.
    is_inner_duty = re.search(r"\b(?:which|who|that) (?:shall|must)\b", before)
    return not (inner and is_vague) and not is_inner_duty and not re.search(r"\b(?:than|of) $", before)


def _deadline_end(line: Line, match: re.Match[str]) -> int:
    """A starting event ends where the action's own words go on: "within a day of the loss to the help desk"."""
    for token in line.tokens(*match.span())[4:]:
        if token.lower == "to" and phrases.party_at(line, token.end + 1, match.end()):
            return token.start - 1 if not re.search(r"(?:prior|ing \w+) $", line.plain[: token.start]) else match.end()
    return match.end()


def without(line: Line, span: Span, taken: list[Span]) -> str:
    """The words of a stretch, less some phrases and the commas around them."""
    asides = [match.span() for match in _PADDING.finditer(line.plain, *span)]
    words, at = "", span[0]
    for left, right in sorted([*taken, *asides]):
        if right > at:
            words += f"{line.text[at : max(at, left)].rstrip(', ')} "
            at = right + line.text.startswith(",", right)
    return words + line.text[at : span[1]]


def tidy(words: str) -> str:
    return re.sub(r"(?:[\s,;:.]|\b(?:and|or|but)$)+$", "", " ".join(words.split()).strip(" ,;:.")).replace(" ,", ",")
