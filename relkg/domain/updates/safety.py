"""The reasons for which a reading of a statement is not acted on. Wrongly ending a true fact is the worst outcome.

Each rule gives its reason in words, or None if it has no objection. Rules about wording apply to English only.
"""

from __future__ import annotations

import re
from datetime import date

from relkg.domain.language import detect_language
from relkg.domain.schema import Schema
from relkg.domain.statements import ANY, Known, Move
from relkg.domain.updates.sorts import ORGANISATION, PERSON, PLACE, is_region, listed, may_be_one, sort_of, words_of

MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
YEAR = r"(?:19|20)\d\d"

# Lower case only, as May and Will are names.
_HEDGE = re.compile(
    r"\b(?:may|might|could|would|should|will|perhaps|maybe|possibly|probably|likely|reportedly|allegedly|apparently"
    r"|supposedly|rumou?r\w*|thinks?|thinking|thought|believes?|heard|seems?|considering|about to"
    r"|going to|almost|nearly|(?:not true|untrue|false|claims?|claimed|denies|denied|said|says) that"
    r"|(?:wants?|wanted|plans?|planned|planning|hopes?|intends?|expected|threaten\w*|tried|trying) to)\b"
    r"|['’]ll\b|^(?:Perhaps|Maybe|Possibly|Probably|Reportedly|Allegedly|Apparently|Rumou?r|Suppose|If|Unless)\b|\?\s*$"
)
_FUTURE = re.compile(
    r"\b(?:joins|starts|begins|leaves|quits|moves|relocates|retires|resigns|tomorrow|soon|next (?:\w+day|week|month"
    rf"|quarter|year|{MONTHS})|(?:is|are) (?:joining|starting|leaving|quitting|moving|relocating|retiring|dropping)"
    rf"|(?:works|lives) .* (?:from|starting)(?: in| on)? (?:\d|\w+day|{MONTHS})\w*)\b"
)
_ALONGSIDE = re.compile(
    r"\b(?:also|too|as well|both|not (?:only|just)|part[- ]time|on the side|sometimes|occasionally|temporarily|for now"
    r"|contractor|freelanc\w+|second(?:ed|ment| job| home)|on loan|on \w+days|(?:on|at) weekends|in the \w+ings"
    r"|(?:works|is working|lives|is living|is based) .* (?:today|this \w+|on \w+day"
    r"|until|during|for (?:a|the|\w+) \w+))\b"
)
_NOT = r"(?:\bnot|n['’]t|\bnever)"
_PARTLY_DENIED = re.compile(
    rf"{_NOT}(?: \w+)? (?:only|just|merely|solely|exclusively|always|necessarily|often|much)\b"
    rf"|{_NOT}\b.* (?:much|often|alone|only|enough|exclusively)\W*$"
)
_DENIAL = re.compile(
    rf"(?i){_NOT}\b|\b(?:no|cannot|neither|none|without|lack|exempt|incompatib|independent|conflict|out|free of|un\w)"
)
_ENDS = (
    r"left|leav|quit|resign|retir|depart|step|part(?:ed|ing)|fir(?:e|ing)|sack|dismiss|la(?:id|y)|let\b|gone|terminat"
    r"|stop|ceas|end(?:ed)?\b|finish|drop|ditch|decommission|remov|uninstall|rid\b|abandon|phas|mov|switch|migrat"
    r"|replac|swap|chang|transferr|relocat|went|lost|cancel|discontinu|gave up|given up"
)
_ENDING = re.compile(
    rf"(?i)\b(?:{_ENDS}|no longer|any ?(?:more|longer)|former|ex-|previous|used to|over\b|last day|unemployed|jobless)"
)
_UNDONE = re.compile(
    rf"{_NOT}(?: yet| been| be| get)* (?:{_ENDS})|\b(?:(?:came|come|is|went) back|returned|re-?joined|re-?hired)\b"
)
_ENGLISH = re.compile(
    r"(?i)\b(?:the|is|are|was|were|does|do|did|has|have|not|and|at|of|to|for|with|on|in|wh[a-z]+|how|works?|uses?|lives?"
    r"|likes?|[a-z]{2,}ed|[a-z]{3,}ing)\b"
)
_DATE = re.compile(
    rf"(?i)\b(?:in|on|since|as of|until) ((?:(?:\d\d? )?(?:{MONTHS})(?: \d\d?,?)? )?{YEAR}(?:-\d\d-\d\d)?)\b"
)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])\s+|[;\n]")
_OBJECT_SORTS = {"WORKS_AT": ORGANISATION, "LOCATED_IN": PLACE}


def is_hedged(sentence: str) -> bool:
    return bool(_HEDGE.search(sentence.strip()))


def is_future(sentence: str) -> bool:
    return bool(_FUTURE.search(sentence)) or any(year > date.today().year for year in _years(sentence))


def is_partly_denied(sentence: str) -> bool:
    """ "Does not only use" and "does not always use" deny nothing."""
    return bool(_PARTLY_DENIED.search(sentence))


def is_english(text: str) -> bool:
    """A few foreign words are too little for language detection, so the text must also have an English one."""
    return bool(_ENGLISH.search(text)) and detect_language(text) == "en"


def speaks_of_ending(sentence: str) -> bool:
    return bool(_ENDING.search(sentence))


def why_not_said(move: Move, statement: str, schema: Schema, known: Known) -> str | None:
    """Why the statement's own words do not bear out an ending, a denial, or an addition of an exclusive type."""
    if move.action == "reject" or move.action == "remove_concept":
        return "it says not to delete" if re.search(rf"(?i){_NOT} (?:delete|remove|erase|forget)", statement) else None
    kind = schema.relations[move.relation_type]
    if move.action == "add" and not kind.exclusive:
        return None
    said = _sentences_on(move, statement, known)
    if is_hedged(said):
        return "the statement is hedged"
    if move.action != "deny" and is_future(said):
        return "it has not happened yet"
    if move.action == "add" or not is_english(statement):
        return None
    if move.action == "deny":
        return None if _DENIAL.search(said) and not is_partly_denied(said) else "the statement does not deny it"
    own_cue = any(cue.split()[0][:4] in said for cue in (*kind.ending_cues, *kind.reverse_ending_cues))
    has_ended = (speaks_of_ending(said) or own_cue) and not _UNDONE.search(statement)
    return None if has_ended else "the statement does not say that it has ended"


def why_not_replaced(move: Move, old: str, statement: str, known: Known) -> str | None:
    """Why a new object of an exclusive type does not end the old one. It must clearly be another of the same sort."""
    new, said = move.object, _sentences_on(move, statement, known)
    if move.alongside or _ALONGSIDE.search(said) or known.is_named(old, statement):
        return "both may hold"
    if any(year < date.today().year - 1 for year in _years(said)):
        return "it is about an earlier time"
    is_within = any(known.holds(a, kind, b) for kind in ("PART_OF", "LOCATED_IN") for a, b in ((new, old), (old, new)))
    if is_within or may_be_one(new, old) or (move.relation_type == "LOCATED_IN" and is_region(new) != is_region(old)):
        return f"{new} may be the same, or one may be within the other"
    wanted = _OBJECT_SORTS.get(move.relation_type)
    if wanted and not _is_clearly(wanted, move, said, known):
        return f"{new} is not clearly another {'employer' if wanted == ORGANISATION else 'place'}"
    return None


def _is_clearly(wanted: str, move: Move, said: str, known: Known) -> bool:
    sort, new = sort_of(move.object, known), re.escape(move.object)
    if wanted == ORGANISATION and (
        listed("no_jobs").intersection(words_of(said.replace(move.object, "")))
        or listed("events").intersection(words_of(said.rpartition(move.object)[2]))
    ):
        return False
    if sort == PERSON and not known.type_of(move.object):  # Many firms bear a person's name.
        return wanted == ORGANISATION and bool(re.search(rf" at {new}", said))
    if sort is not None:
        return sort == wanted
    # An unknown name must look like one: "Hooli", but not "Hooli's request", "the CFO" or "a Slack channel".
    last = move.object.split()[-1]
    has_job = wanted == ORGANISATION and last == move.object and listed("jobs").intersection(words_of(said))
    if (last.islower() and not said.islower() and not has_job) or last.lower() in listed("jobs") | listed("officers"):
        return False
    if wanted == PLACE:  # One moves to a product as well as to a city.
        return not re.search(r"\b(?:moved|migrated|switched)\b", said) or sort_of(move.subject, known) == PERSON
    # A person may hire someone, and one may be the manager of anything.
    role = re.search(rf"(\w+) of (?:the )?{new}", said)
    return not re.search(rf"{new} (?:has )?(?:hired|recruited)", said) and (
        not role or role[1].lower() in listed("officers")
    )


def date_of(move: Move, statement: str, known: Known) -> str | None:
    """When the statement says that it happened, if it gives one date that will still be clear in a year."""
    dates = set(_DATE.findall(_sentences_on(move, statement, known)))
    return dates.pop() if len(dates) == 1 else None


def _years(text: str) -> list[int]:
    return [int(year) for year in re.findall(rf"\b(?:in|on|from) (?:\d\d? )?(?:\w+ )?(?:\d\d?, )?({YEAR})\b", text)]


def _sentences_on(move: Move, statement: str, known: Known) -> str:
    """The sentences that name the move's object, or else its subject."""
    sentences = _SENTENCE_END.split(statement)
    for end in (move.object, move.subject):
        if end != ANY and (found := [each for each in sentences if known.is_named(end, each)]):
            return " ".join(found)
    return statement
