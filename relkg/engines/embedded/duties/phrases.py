"""Finding a duty's deadline, conditions, exception and recipient among its words."""

from __future__ import annotations

import re

from relkg.domain.duties.parties import is_party
from relkg.engines.embedded.duties.line import Line, Span, Token, listed

_NUMBER = (
    r"(?:\d+|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twenty|thirty|forty|fifty|sixty|seventy|ninety)(?:[- ]\w+)??)(?: \(_+\))?"
)
_UNIT = r"(?:(?:working|business|calendar|consecutive|full|further) )?(?:minute|hour|day|week|month|quarter|year)s?\b"
_PERIOD = rf"{_NUMBER}[ -]{_UNIT}"
_MONTH = r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DATE = (
    rf"(?:\d\d?(?:st|nd|rd|th)? {_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?)(?:[,_]? \d{{4}})?(?: (?:of )?(?:each"
    rf"|every) year)?"
)
_REST = r"(?:(?! (?:unless|except|if|where|and (?:shall|must|in any))\b)[^,;:])*"
_EVENT = rf"(?:,? at the latest)?(?: (?:after|of|from|following|before|prior to|upon|in advance|thereafter)\b{_REST})?"
_TIME = "|".join(
    (
        rf"(?:(?:not?|at the) later than|at the latest(?= (?:by|on|within|at|when|{_NUMBER})\b))"
        rf" (?:{_DATE}|{_PERIOD}{_EVENT}|{_REST})",
        rf"without (?:(?:undue|any|further|unreasonable|unnecessary) )*delay"
        rf"(?: (?:after|upon|following|as soon as)\b{_REST})?",
        rf"(?:immediately|promptly|forthwith|at once|straight away|right away)(?: (?:after|upon|on becoming"
        rf"|following|before)\b{_REST})?",
        rf"as soon as (?:(?:is )?(?:reasonably )?(?:possible|practicable){_EVENT}|{_REST})",
        r"in (?:due|good) time|in a timely (?:manner|fashion)|upon receipt(?! of)|(?:up)?on (?:termination"
        r"|expiry)(?! of)",
        rf"within (?:(?:a|the) (?:maximum )?(?:period|deadline) of |a maximum of |the (?:first"
        rf"|next) )?{_PERIOD}{_EVENT}",
        rf"within (?:an?|the|that|their) (?:[\w-]+ ){{0,2}}(?:period|time|timeframe|deadline|day|week"
        rf"|month)s?\b{_REST}",
        rf"(?:by|before|until|on or before) (?:{_DATE}|the (?:end|close|last|next|\w+th) {_REST})",
        rf"(?:at least |not? less than )?{_PERIOD} (?:before|prior to|in advance|after)\b{_REST}",
        rf"(?:on |by )?the same (?:\w+ )?day\b|on (?:or before )?(?:their|his or her|the) (?:last|first) "
        rf"(?:\w+ )?day{_REST}",
        rf"(?:at least )?(?:(?:once|twice) (?:a|per|every|each) |every |each (?=\w+\b(?![’'])))(?:{_PERIOD}|{_UNIT})"
        r"(?: thereafter| after that)?",
        r"(?:at least )?(?:annually|on an? (?:annual|yearly|quarterly|monthly|weekly|daily) basis"
        r"|(?<!\ba )(?<!the )(?:yearly|quarterly|monthly|weekly|daily)(?=$|[,.;]| (?:and|or|to|by|for|on|in|with)\b))",
        rf"for (?:a (?:minimum )?period (?:of|ending) |a minimum of )?(?:at least |not? less than )?{_PERIOD}{_EVENT}",
        rf"(?:before|prior to) (?!(?:a|the|any) (?:\w+ )?(?:court|tribunal)){_REST}",
    )
)
_LINK = (
    r",? (?:and|or|but)(?:,? (?:in any (?:event|case)|(?:where|if) (?:feasible|possible)|at the latest|thereafter),?)* "
)
DEADLINE = re.compile(rf"\b(?:{_TIME})(?:(?:{_LINK}|, (?=not? later|at the latest))(?:{_TIME}))*", re.IGNORECASE)
EXCEPTION = re.compile(
    r"\b(?:unless|except|save (?:where|for|in|as|when)|with the exception of"
    r"|(?:^|(?<=, ))other than|but not (?:if|where))\b",
    re.IGNORECASE,
)
CONDITION = re.compile(
    r"\b(?:only )?(?<!even )(?:where(?:ver)?|(?<!as )if|when(?:ever)?|provided(?: that|(?= the))|on condition that"
    r"|to the extent|in ?so ?far as|(?:for )?(?:as|so) long as|in the event|in (?:the )?case of)\b",
    re.IGNORECASE,
)
STOCK_CONDITION = re.compile(
    r"(?:where|if|when|as) (?:\w+ly )?(?:applicable|appropriate|relevant|necessary|possible|feasible|available"
    r"|any(?! \w))\b"
)
_NARROWING = re.compile(
    r"(?i)(?:and |but )?(?:only|upon|on \w+ing|on (?:\w+ ){0,2}request|at the (?:\w+ )?request|after|once|following"
    r"|during|while"
    r"|subject to|for(?! (?:example|instance|that|this)\b)|should|who|which|until|from|as (?:of|from|regards)"
    r"|with regard"
    r"|in (?:relation to|respect of|the absence|(?:\w+ ){0,3}(?:cases?|emergency|circumstances|situations?)\b))\b"
)
_PARTY_END = re.compile(
    r"(?<! and)(?<! or) (?:of(?! (?:contact|the Member|(?:its|their) services?)\b)|in|on|for|with|without|within"
    r"|to|under|from|at|by|as|that|which|who"
    r"|about|before|after|if|when|where|whether|pursuant|referred|designated|established|appointed|responsible"
    r"|competent(?= in| for)|immediately|thereof"
    r"|accordingly|using|via|through|no later|not later|every|unless|and (?:\w+ )?(?:shall|must)"
    r"|(?<!\bto )(?<!\bby )(?<!\bor )(?<!\band )(?<!, )(?<!\bof )(?:the|an?|any|all|its|their))\b"
    r"|(?<! or)(?<! and)(?<!applicable)(?<!relevant)(?<!appropriate),|[;:.](?: |$)|$"
)
_OR_ELSE = re.compile(r" (?:or|and), (?:where|if|as) (?:\w+|the case may be), ")


def narrows(words: str) -> bool:
    """Whether a phrase beside the clause limits when the duty holds, as "in addition" does not."""
    return bool(CONDITION.search(words) or STOCK_CONDITION.match(words.lower()) or _NARROWING.match(words))


def recipient_of(line: Line, verb: Token, end: int) -> str | None:
    """To whom something is told or given."""
    if verb.lemma in listed("telling") and (told := party_at(line, verb.end + 1, end)):
        return line.words(*told)
    if verb.lemma in ("notify", "inform"):  # "Notify, without undue delay, the authority"
        aside = re.compile(r", [^,]+, ").match(line.plain, verb.end, end)
        if aside and (told := party_at(line, aside.end(), end)):
            return line.words(*told)
    if verb.lemma in ("ensure", "apply", "be", "have"):
        return None
    tokens = line.tokens(verb.end, end)
    for before, token in zip([verb, *tokens], tokens, strict=False):
        opens_clause = token.lower in ("that", "which", "who", "whether") and before.tag not in ("IN", "TO")
        if opens_clause or (token.tag == "VBG" and before.lower == "on"):
            break
        leads_to_party = token.lower == "to" or (token.lower == "with" and verb.lemma in listed("sharing"))
        is_idiom = re.fullmatch(
            r"pursuant|relevant|relat\w+|regard|respect|prior|due|subject|access|risks?", before.lower
        )
        if leads_to_party and not is_idiom and (told := party_at(line, token.end + 1, end)):
            return line.words(*told)
    return None


def party_at(line: Line, start: int, end: int) -> Span | None:
    """The party whose name begins here, if one does."""
    tokens = line.tokens(start, end)
    if not tokens or line.is_verb(tokens[0]) or tokens[0].tag in ("IN", "TO", ","):
        return None
    stop = _PARTY_END.search(line.plain, start, end)
    span = (start, stop.start() if stop else end)
    if (other := _OR_ELSE.search(line.plain, start, end)) and other.start() < span[1]:
        second = party_at(line, other.end(), end)
        span = (start, second[1] if second else other.start())
    words = line.words(*span)
    return span if is_party(words) and words not in ("anyone", "anybody") else None
