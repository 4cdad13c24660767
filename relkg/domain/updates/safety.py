"""The reasons for which a reading of a statement is not acted on. Wrongly ending a true fact is the worst outcome.

Each rule gives its reason in words, or None if it has no objection. Rules about wording apply to English only.
"""

from __future__ import annotations

import re

from relkg.domain.language import detect_language
from relkg.domain.names import name_key
from relkg.domain.relation import Relation
from relkg.domain.schema import Schema
from relkg.domain.statements import ANY, Known, Move
from relkg.domain.updates import times

# Lower case only, as May and Will are names.
_HEDGE = re.compile(
    r"\b(?:according to|I guess|may|might|could|would|should|will|perhaps|maybe|possibly|probably"
    r"|likely|reportedly|allegedly|apparently"
    r"|supposedly|rumou?r\w*|thinks?|thinking|thought|believes?|heard|seems?|considering|about to"
    r"|going to|almost|nearly|(?:not true|untrue|false|claims?|claimed|denies|denied|said|says) that"
    r"|(?:wants?|wanted|plans?|planned|planning|hopes?|intends?|expected|threaten\w*|tried|trying) to)\b"
    r"|['’]ll\b|^(?:Perhaps|Maybe|Possibly|Probably|Reportedly|Allegedly|Apparently|Rumou?r|Suppose|If|Unless)\b|\?\s*$"
)
_NOT = r"(?:\bnot|n['’]t|\bnever)"
_PARTLY_DENIED = re.compile(
    rf"(?:{_NOT}|no longer)(?: \w+)? (?:only|just|merely|solely|exclusively|always|necessarily|often|much|directly"
    r"|fully|mainly|primarily|usually)\b"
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
    rf"(?i)\b(?:{_ENDS}|no longer|any ?(?:more|longer)|former|ex-|previous|used to|over\b|last day|unemployed|jobless"
    r"|redundant|instead of)"
)
_UNDONE = re.compile(
    rf"{_NOT}(?: yet| been| be| get)* (?:{_ENDS})|\b(?:(?:came|come|is|went) back|returned"
    r"|re-?joined|re-?hired|and back|kidding|joking)\b"
)
_ENGLISH = re.compile(
    r"(?i)\b(?:the|is|are|was|were|does|do|did|has|have|not|and|at|of|to|for|with|on|in|wh[a-z]+|how|works?|uses?|lives?"
    r"|likes?|[a-z]{2,}ed|[a-z]{3,}ing)\b"
)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])\s+|[;\n]")
_ROLE_ENDED = re.compile(
    r"\b(?:(?:no longer|used to be) (?:an?|the) |an? former |an ex-|(?:stepped down|resigned) as (?:an? |the )?)(.+?)"
    r" (?:at|of|for|from|with) "
)


def is_hedged(sentence: str) -> bool:
    return bool(_HEDGE.search(sentence.strip()))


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
    said = sentences_on(move, statement, known)
    if is_hedged(said):
        return "the statement is hedged"
    if move.action != "deny" and times.is_future(said):
        return "it has not happened yet"
    if move.action == "add" or not is_english(statement):
        return None
    if move.action == "deny" and (times.is_for_a_time(said) or re.search(r"\b(?:did|was|were|had) ?n[o'’]t", said)):
        return "it is denied only for some time"
    if move.action == "deny":
        return None if _DENIAL.search(said) and not is_partly_denied(said) else "the statement does not deny it"
    own_cue = any(cue.split()[0][:4] in said for cue in (*kind.ending_cues, *kind.reverse_ending_cues))
    has_ended = (speaks_of_ending(said) or own_cue) and not _UNDONE.search(statement)
    return None if has_ended else "the statement does not say that it has ended"


def why_not_ended(relation: Relation, statement: str) -> str | None:
    """Whoever is no longer a manager at a firm may still work there, unless that was the job that the graph holds."""
    role = _ROLE_ENDED.search(statement) if relation.relation_type == "WORKS_AT" else None
    if role and name_key(role[1]) not in (name_key(relation.scope or ""), "employee"):
        return f"only the role of {role[1]} is said to have ended"
    return None


def sentences_on(move: Move, statement: str, known: Known) -> str:
    """The sentences that name the move's object, or else its subject."""
    sentences = _SENTENCE_END.split(statement)
    for end in (move.object, move.subject):
        if end != ANY and (found := [each for each in sentences if known.is_named(end, each)]):
            return " ".join(found)
    return statement
