"""Everyday wordings, brought into the shape "subject cue object"."""

from __future__ import annotations

import re

from relkg.domain.schema import Schema
from relkg.domain.statements import Known
from relkg.domain.updates.sorts import ORGANISATION, listed, sort_of, words_of
from relkg.engines.embedded.cues import Sense
from relkg.engines.grammar.clauses import Clause, best_clause, name

_ADVERBS = r"(?: (?:now|currently|still|also|not|no longer))*"
_ROLE = re.compile(
    rf"(?P<who>.+?)(?P<before>{_ADVERBS}) (?P<verb>is|was|became|has become|used to be|(?:works|is"
    r" working|is employed|serves) as)"
    rf"(?P<after>{_ADVERBS}) (?P<article>an? |the )?(?P<role>.+?) (?:at|(?P<loose>for|with|of)(?!.* at )) (?P<where>.+)"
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


def clauses(text: str, schema: Schema, known: Known) -> list[str]:
    """Cut at "and" or "but" where a verb follows. A clause that shares the subject begins with "it"."""

    def read(part: str) -> Clause | None:
        return best_clause(employment(part, known)[0], schema, lambda each: known.type_of(each) is not None)

    text = (
        re.sub(r" to (?:join|work (?:at|for)) ", " and joined ", text) if re.search(r" (?:left|quit) ", text) else text
    )
    for joint in re.finditer(r",? (?:and|but)(?: then)? ", text):
        head, tail = text[: joint.start()], text[joint.end() :]
        shared, own = read(f"it {tail}"), read(tail)
        if shared and shared.left == "it" and _is_finite(shared):
            tail = f"it {tail}"
        elif not own or not _is_finite(own):
            continue
        if read(head) or departure(head):
            return [head, *clauses(tail, schema, known)]
    return [text]


def _is_finite(clause: Clause) -> bool:
    return bool(clause.helpers or re.match(r"[a-z]+(?:s|ed|ft)\b", clause.wording))


def with_subject(text: str, subject: str) -> str:
    return re.sub(r"(?i)^(?:now,? )?(?:he|she|they|it)\b", lambda _: subject, text) if subject else text


def without_asides(text: str) -> str:
    """Without an opening remark, or a closing reason, neither of which changes what is stated."""
    text = re.sub(
        r"(?i)^(?:FYI[,:]?|(?:sadly|unfortunately|update|note|news|btw|by the way)[,:]) |, sadly$|!+$(?<!Yahoo!)",
        "",
        text,
    )
    return re.sub(r"(?<= )((?:left|quit|dropped) .+?) because of .+", r"\1", text)


def switch(text: str) -> tuple[str, str, str] | None:
    """(subject, old, new)."""
    match = next(filter(None, (re.fullmatch(pattern, text) for pattern in _SWITCHES)), None)
    if instead := re.fullmatch(r"(.+?)(?: now)? (?:uses|works (?:at|for)) (.+?)(?: now)? instead of (.+)", text):
        return name(instead[1]), name(instead[3]), name(instead[2])
    return (name(match[1]), name(match[2]), name(match[3])) if match else None


def jobless(text: str) -> str | None:
    """Who is said to have no job at all."""
    match = re.fullmatch(r"(.+?) (?:is (?:now )?(?:unemployed|retired|jobless)|(?:has )?retired)", text)
    return name(match[1]) if match else None


def departure(text: str) -> str | None:
    """Who is said to have left a job, where the employer is not named."""
    wording = (
        r"(?:has )?(?:just )?(?:quit|resigned|left|(?:lost|quit|left) (?:(?:his|her|their) job|the (?:company|firm)))"
        r"|(?:was|got|has been) (?:just )?(?:laid off|fired|sacked|dismissed|terminated|let go|made redundant)"
    )
    match = re.fullmatch(rf"(.+?) (?:{wording})", text)
    return name(match[1]) if match else None


def disuse(text: str, known: Known) -> str:
    """ "Acme dropped Kafka" becomes "Acme stopped using Kafka", if the graph knows what was dropped."""
    if (gone := re.fullmatch(r"(.+) (?:was|has been) (?:removed|dropped) from (.+)", text)) and known.holds(
        name(gone[2]), "USES", name(gone[1])
    ):
        return f"{gone[2]} stopped using {gone[1]}"
    past = "dropped|ditched|decommissioned|retired|uninstalled|discontinued|(?:got|gotten) rid of|(?:gave|given) up"
    match = re.fullmatch(rf"(.+) (?:({past})|drop|ditch|decommission|get rid of) (.+)", text)
    if not match or known.type_of(name(match[3])) is None:
        return text
    return f"{match[1]} {'stopped' if match[2] else 'stop'} using {match[3]}"


def employment(text: str, known: Known) -> tuple[str, str | None]:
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
    if (now := re.fullmatch(r"(.+) (?:is now|now is) (?:at|with) (.+)", text)) and _may_employ(now[2], known):
        text = f"{now[1]} works at {now[2]}"
    text = re.sub(r" (?:laid|let) (.+) (?:off|go)$", r" laid off \1", text)
    text = re.sub(r" works (remotely|(?:full|part)[- ]time) ((?:at|for) .+)", r" works \2 \1", text)
    text = re.sub(
        r" (?:took|got|started|accepted|has) an? (?:new )?(?:job|position|role) (?:at|with) ", " works at ", text
    )
    text = re.sub(r" (?:started|began)(?: work| working)? (?:at|for) ", " joined ", text)
    text = re.sub(r"['’]s (?:new |current )?employer is ", " works at ", text)
    match = _ROLE.fullmatch(text)
    if not match or not _is_job(match, known):
        return text, None
    role, adverbs = re.sub(r"^(?:former |ex-)", "", match["role"]), match["before"] + match["after"]
    if role != match["role"] or match["verb"] == "used to be":
        adverbs += " no longer"
    return f"{match['who']}{adverbs} {'worked' if match['verb'] == 'was' else 'works'} at {match['where']}", role


def _may_employ(text: str, known: Known) -> bool:
    sort = sort_of(text, known)
    return sort == ORGANISATION or (sort is None and text.istitle() and " " not in text)


def _is_job(match: re.Match[str], known: Known) -> bool:
    """One is an auditor at a firm, but also an expert at Python, and the manager of a service."""
    words = words_of(match["role"]) or [""]
    sort = sort_of(match["where"], known)
    if words[-1] in listed("no_jobs") or words[0] in listed("no_jobs"):
        return False
    if words[-1] in listed("officers") or match["verb"].endswith(" as"):
        return True
    if words[-1] in listed("jobs") or words[0] == "head":
        return sort == ORGANISATION or not match["loose"]
    return sort == ORGANISATION and bool(match["article"]) and not match["loose"]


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
