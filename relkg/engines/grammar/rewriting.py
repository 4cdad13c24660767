"""Everyday wordings, brought into the shape "subject cue object"."""

from __future__ import annotations

import re
from collections.abc import Callable

from relkg.domain.schema import Schema
from relkg.engines.embedded.cues import Sense
from relkg.engines.grammar.clauses import Clause, best_clause, name

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_UNIT = r"(?:day|week|month|quarter|year|spring|summer|autumn|fall|winter|\w+day)"
_TIME = (
    r"(?:now|today|yesterday|recently|currently|nowadays|these days|again|too|as well|for good"
    rf"|(?:last|this) (?:{_UNIT}|{_MONTH})"
    rf"|(?:an?|\w+|a few) {_UNIT}s? ago|(?:in|since|on|as of) (?:(?:\d\d? )?(?:{_MONTH})(?:"
    rf" \d\d?,?)?(?: \d{{4}})?|\d{{4}}(?:-\d\d-\d\d)?|today))"
)
_ADVERBS = r"(?: (?:now|currently|still|also|not|no longer))*"
_ROLE = re.compile(
    rf"(?P<who>.+?)(?P<before>{_ADVERBS}) (?P<verb>is|was|became|has become|used to be|(?:works|is"
    r" working|is employed|serves) as)"
    rf"(?P<after>{_ADVERBS}) (?P<article>an? |the )?(?P<role>.+?) (?:at|(?P<loose>for|with|of)(?!.* at )) (?P<where>.+)"
)
_JOB = re.compile(
    r"(?i)\b(?:engineer|developer|programmer|manager|director|analyst|scientist|researcher|designer|architect|officer"
    r"|lawyer|counsel|accountant|auditor|consultant|employee|intern|president|professor|nurse|teacher|c[a-z]{1,2}o|vp)$"
)
_NO_JOB = re.compile(
    r"(?i)\b(?:guest|visitor|customer|client|speaker|candidate|applicant|fan|user|shareholder|investor|attendee|patient"
    r"|student|member|advis[eo]r|volunteer|contributor|regular|tool|library|system|service|standard|used|good|bad"
    r"|future|prospective|aspiring)\b"
)
_SWITCHES = (
    r"(.+?)(?: has| have)? (?:moved|switched|migrated|changed|transferred|relocated|went)(?: jobs|"
    r" over)? from (.+?) to (.+)",
    r"(.+?)(?: has| have)? (?:replaced|swapped) (.+?) (?:with|for) (.+)",
    r"(.+?)(?: has| have)? (?:left|quit|dropped) (.+?) (?:for|in favou?r of) (?![a-z]+(?: [a-z]+)*$)(.+)",
)
_POSSESSIONS = {
    "WORKS_AT": "job|employer|workplace|company|work|employment|role|occupation|position",
    "LOCATED_IN": "location|home|city|address|headquarters",
}


def sentences(text: str) -> list[str]:
    """A full stop after an initial, a title or "Inc." ends no sentence."""
    ends = (
        r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|Jr|Sr|St|Co)\.)(?<!\b(?:Mrs|Inc|Ltd)\.)(?<!\b(?:Prof|Corp|Bros)\.)"
    )
    return [part.strip() for part in re.split(rf"{ends}(?<!Yahoo!)\s+|\s*[;\n]\s*", text) if part.strip()]


def clauses(text: str, schema: Schema, is_known: Callable[[str], bool]) -> list[str]:
    """Cut at "and" or "but" where a verb follows. A clause that shares the subject begins with "it"."""
    text = (
        re.sub(r" to (?:join|work (?:at|for)) ", " and joined ", text) if re.search(r" (?:left|quit) ", text) else text
    )
    for joint in re.finditer(r",? (?:and|but)(?: then)? ", text):
        head, tail = text[: joint.start()], text[joint.end() :]
        shared = best_clause(employment(f"it {tail}")[0], schema, is_known)
        own = best_clause(employment(tail)[0], schema, is_known)
        if shared and shared.left == "it" and _is_finite(shared):
            tail = f"it {tail}"
        elif not own or not _is_finite(own):
            continue
        if best_clause(employment(head)[0], schema, is_known):
            return [head, *clauses(tail, schema, is_known)]
    return [text]


def _is_finite(clause: Clause) -> bool:
    return bool(clause.helpers or re.match(r"[a-z]+(?:s|ed|ft)\b", clause.wording))


def with_subject(text: str, subject: str) -> str:
    return re.sub(r"(?i)^(?:now,? )?(?:he|she|they|it)\b", lambda _: subject, text) if subject else text


def without_time(text: str) -> str:
    text = re.sub(rf"(?i)^{_TIME}, |^(?:now|today|yesterday) (?=(?-i:[A-Z]))", "", text)
    return re.sub(rf"(?:,? {_TIME})+!*$", "", text)


def switch(text: str) -> tuple[str, str, str] | None:
    """(subject, old, new)."""
    match = next(filter(None, (re.fullmatch(pattern, text) for pattern in _SWITCHES)), None)
    return (name(match[1]), name(match[2]), name(match[3])) if match else None


def jobless(text: str) -> str | None:
    wording = (
        r"(?:is (?:now )?(?:unemployed|retired|jobless)|(?:has )?(?:retired|resigned|(?:lost|quit|left)"
        r" (?:his|her|their) job))"
    )
    match = re.fullmatch(rf"(.+?) {wording}", text)
    return name(match[1]) if match else None


def employment(text: str) -> tuple[str, str | None]:
    """ "Ana is an auditor at Acme" becomes "Ana works at Acme", with the role."""
    text = re.sub(r" (?:resigned|stepped down|retired) as .+? (?:at|of|from) ", " left ", text)
    text = re.sub(
        r" (quit|left|lost|resigned from) (?:his|her|their) (?:job|position|role|post) (?:at|with) ", " left ", text
    )
    text = (
        re.sub(r" is (no longer|not) (?:at|with) ", r" \1 works at ", text)
        if re.search("longer|anymore|any more", text)
        else text
    )
    text = re.sub(r" (?:is now|now is) (?:at|with) ", " works at ", text)
    text = re.sub(
        r" (?:took|got|started|accepted|has) an? (?:new )?(?:job|position|role) (?:at|with) ", " works at ", text
    )
    text = re.sub(r"['’]s (?:new |current )?employer is ", " works at ", text)
    match = _ROLE.fullmatch(text)
    if not match or (_NO_JOB.search(match["role"]) and not _JOB.search(match["role"])):
        return text, None
    if not _JOB.search(match["role"]) and (match["loose"] or not (match["article"] or match["verb"].endswith("as"))):
        return text, None
    role, adverbs = re.sub(r"^(?:former |ex-)", "", match["role"]), match["before"] + match["after"]
    if role != match["role"] or match["verb"] == "used to be":
        adverbs += " no longer"
    return f"{match['who']}{adverbs} {'worked' if match['verb'] == 'was' else 'works'} at {match['where']}", role


def kind_of(text: str) -> Clause | None:
    """Kafka is a message broker."""
    match = re.fullmatch(r"(.+?) (?:is|are)( not| no longer)? an? ((?:(?! at ).)+)", text)
    return (
        Clause(match[1], ("is", *(match[2] or "").split()), "is a", match[3], (Sense("SUBTYPE_OF"),)) if match else None
    )


def possessed(text: str) -> tuple[str, str] | None:
    """ "Ana's job" gives (Ana, WORKS_AT)."""
    for kind, words in _POSSESSIONS.items():
        match = re.fullmatch(rf"(?i)(.+?)['’]s? (?:current )?(?:{words})|the (?:current )?(?:{words}) of (.+)", text)
        if match:
            return name(match[1] or match[2]), kind
    return None
