"""When a new employer or place ends the old one, though the statement does not say so.

The test is turned round, as for questions: the statement must say nothing but that, in words that are known here.
"""

from __future__ import annotations

import re

from relkg.domain.statements import Known, Move
from relkg.domain.updates import times
from relkg.domain.updates.safety import is_english, sentences_on
from relkg.domain.updates.sorts import ORGANISATION, PERSON, PLACE, is_region, listed, may_be_one, sort_of, words_of

_OBJECT_SORTS = {"WORKS_AT": ORGANISATION, "LOCATED_IN": PLACE}
_ALONGSIDE = re.compile(
    r"\b(?:also|too|as well|both|not (?:only|just)|part[- ]time|on the side|sometimes|occasionally|temporarily|for now"
    r"|contractor|freelanc\w+|second(?:ed|ment| job| home)|on loan|on \w+days"
    r"|(?:works|is working|lives|is living|is based) .* (?:today|this \w+|on \w+day))\b"
)
_ROLE = re.compile(r"\b(?:is|became|become|as)(?: now)? (?:an? |the |its )?(.+?)(?: at |$)")


def why_not_replaced(move: Move, old: str, statement: str, known: Known) -> str | None:
    """Why a new object of an exclusive type does not end the old one. It must clearly be another of the same sort."""
    new, said = move.object, sentences_on(move, statement, known)
    if move.alongside or _ALONGSIDE.search(said) or known.is_named(old, statement):
        return "both may hold"
    if times.is_long_ago(said):
        return "it is about an earlier time"
    is_within = any(known.holds(a, kind, b) for kind in ("PART_OF", "LOCATED_IN") for a, b in ((new, old), (old, new)))
    if is_within or may_be_one(new, old) or (move.relation_type == "LOCATED_IN" and is_region(new) != is_region(old)):
        return f"{new} may be the same, or one may be within the other"
    if not (wanted := _OBJECT_SORTS.get(move.relation_type)):
        return None
    if not _is_clearly(wanted, move, said, known):
        return f"{new} is not clearly another {'employer' if wanted == ORGANISATION else 'place'}"
    return "both may hold" if is_english(statement) and not _says_no_more(wanted, move, said, known) else None


def _is_clearly(wanted: str, move: Move, said: str, known: Known) -> bool:
    sort, new = sort_of(move.object, known), re.escape(move.object)
    if sort == PERSON and not known.type_of(move.object):  # Many firms bear a person's name.
        return wanted == ORGANISATION and bool(re.search(rf" at {new}", said))
    if sort is not None:
        return sort == wanted
    # An unknown name must look like one: "Hooli", but not "Hooli's request", "the CFO" or "a Slack channel".
    last = move.object.split()[-1]
    if (last.islower() and not said.islower()) or last.lower() in listed("jobs") | listed("officers"):
        return False
    if wanted == PLACE:  # One moves to a product or a firm as well as to a city.
        return not re.search(r"\b(?:moved|migrated|switched)\b", said)
    return not re.search(rf"{new} (?:has )?(?:hired|recruited)", said)  # A person may hire someone.


def _says_no_more(wanted: str, move: Move, said: str, known: Known) -> bool:
    """Whether the clause holds only the two names, a time, a job's title, and words for working or living there."""
    clauses = re.split(r",? and (?=[a-z])", said.rstrip(".! "))
    clause = times.without_time(next((each for each in clauses if known.is_named(move.object, each)), said))
    names = {*words_of(move.subject), *words_of(move.object)}
    words = [word for word in words_of(clause) if word not in names]
    if wanted == PLACE:
        return listed("plain_words").union(listed("living_words")).issuperset(words)
    role = _role(words, re.sub(re.escape(move.object), "", clause, flags=re.IGNORECASE))
    rest = [word for word in words if word not in role]
    if "for" in rest and not {"work", "works", "working"} & set(rest):
        return False  # The account manager for a firm is seldom its employee.
    return listed("plain_words").union(listed("working_words")).issuperset(rest)


def _role(words: list[str], clause: str) -> set[str]:
    """The words of the job's title. One is the CTO "of" an employer, but the manager "of" anything."""
    if listed("no_jobs").intersection(words):
        return set()
    if officer := re.search(rf"(?i)((?:\w+ )?(?:{'|'.join(listed('officers'))})) of\b", clause):
        return {*words_of(officer[1]), "of"}
    titles = (
        words_of(each) for each in _ROLE.findall(clause) if not re.search(r"\b(?:for|on|in|with|to)\b|of $", each)
    )
    jobs = listed("jobs") | listed("officers") | {"head", "lead", "chief"}
    return {word for title in titles if len(title) <= 5 and jobs.intersection(title) for word in title}
