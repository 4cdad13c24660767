"""Questions, as queries."""

from __future__ import annotations

import re
from collections.abc import Callable

from relkg.domain.schema import Schema
from relkg.domain.statements import Known, Query
from relkg.engines.grammar import rewriting
from relkg.engines.grammar.clauses import Clause, best_clause, name, plain

_AUXILIARY = r"(?:does|do|did|is|are|was|were|has|have|can|must|should|shall|will)"
_WH = r"(?:what|which|who|whom|where)"
_LINKED = r"(?:connected|related|linked|associated|connect|relate)"
_PATHS = (
    rf"how {_AUXILIARY} (.+?) {_LINKED} (?:to|with) (.+)",
    rf"how {_AUXILIARY} (.+?) and (.+?) {_LINKED}",
    r"(?:what is |is there |show |find )?(?:the |a )?(?:path|connection|link|relation|relationship)"
    r" (?:between|from) (.+?) (?:and|to) (.+)",
    r"what (?:connects|links) (.+?) (?:and|to|with) (.+)",
)
_ABOUT = (
    r"(?:what (?:is known|do (?:we|you) know) (?:about|of)|tell me about|describe|about|what about"
    r"|(?:what|who) (?:is|are)) (.+)"
)
_NOUNS = {
    "parts|components|members": ("PART_OF", True),
    "kinds|types|subtypes|examples": ("SUBTYPE_OF", True),
    "versions|variants": ("VERSION_OF", True),
    "causes": ("CAUSES", True),
    "manager|boss": ("MANAGES", True),
    "employees|staff": ("WORKS_AT", True),
    "requirements|dependencies|obligations": ("REQUIRES", False),
}


def read_question(question: str, schema: Schema, known: Known) -> Query | None:
    text = re.sub(r"(?i)^(?:is it true that|please|can you tell me) ", "", plain(question))
    text = re.sub(r" (?:now|today|currently|still|at the moment)$", "", text)

    def is_known(candidate: str) -> bool:
        return known.type_of(candidate) is not None

    if is_known(name(text)):
        return Query(name(text), kind="about")
    for pattern in _PATHS:
        if match := re.fullmatch(pattern, text, re.IGNORECASE):
            return Query(name(match[1]), (), name(match[2]), "path")
    about = re.fullmatch(_ABOUT, text, re.IGNORECASE)
    if about and is_known(name(about[1])):
        return Query(name(about[1]), kind="about")
    found = _possession(about[1] if about else text) or _relation(text, schema, is_known)
    if found is None and (place := re.fullmatch(r"(?i)where (?:is|are) (.+)", text)):
        return Query(name(place[1]), ("LOCATED_IN",))
    if found is None and (
        about or (text and len(text.split()) <= 3 and not re.match(rf"(?i)(?:{_WH}|{_AUXILIARY}|why|how|when)\b", text))
    ):
        return Query(name(about[1] if about else text), kind="about")
    return found


def _possession(text: str) -> Query | None:
    """Ana's job. The parts of Zeta."""
    if owned := rewriting.possessed(text):
        return Query(owned[0], (owned[1],))
    for nouns, (kind, inward) in _NOUNS.items():
        if match := re.fullmatch(rf"(?i)(.+?)['’]s? (?:{nouns})|(?:list )?(?:the )?(?:{nouns}) of (.+)", text):
            owner = name(match[1] or match[2])
            return Query(None, (kind,), owner) if inward else Query(owner, (kind,))
    return None


def _relation(text: str, schema: Schema, is_known: Callable[[str], bool]) -> Query | None:
    if turned := re.fullmatch(rf"(?i)(to|on|with|at|for|of|by|in) ({_WH} .+)", text):
        text = f"{turned[2]} {turned[1].lower()}"  # "To what does it apply?"
    if inverted := re.fullmatch(rf"(?i){_WH}(?: [\w-]+){{0,2}}? ({_AUXILIARY}) (.+)", text):
        # "What does Zeta require?" In "Where does Ana work?" the preposition is implied.
        for implied in (" at", " in", "") if text.lower().startswith("where") else ("",):
            clause = best_clause(inverted[2] + implied, schema, is_known, open_ended=True)
            if clause and not clause.right:
                return _query(name(clause.left), clause, None)
    if fronted := re.fullmatch(rf"(?i)({_AUXILIARY}) (.+)", text):
        # "Is Ana an auditor at Acme?" and "Is Kafka a broker?" are read as statements.
        restated = (
            re.sub(r" (?=(?:an?|the) )", " is ", fronted[2], count=1)
            if fronted[1].lower() in ("is", "are")
            else fronted[2]
        )
        text, role = rewriting.employment(restated)
        clause = best_clause(text if role else fronted[2], schema, is_known)
        kind = rewriting.kind_of(restated)
        if kind and (not clause or is_known(name(kind.right))):
            clause = kind
    else:
        clause = best_clause(rewriting.employment(text)[0], schema, is_known) or rewriting.kind_of(text)
    if clause is None:
        return None
    left, right = (
        None if re.match(rf"(?i){_WH}\b", end) and not is_known(end) else name(end)
        for end in (clause.left, clause.right)
    )
    return _query(left, clause, right) if left or right else None


def _query(left: str | None, clause: Clause, right: str | None) -> Query:
    senses = [sense for sense in clause.senses if sense.reverse == clause.senses[0].reverse]
    types = tuple(dict.fromkeys(sense.type for sense in senses))
    return Query(right, types, left) if senses[0].reverse else Query(left, types, right)
