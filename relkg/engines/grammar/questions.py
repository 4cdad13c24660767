"""Questions, as queries. A question is read whole or not at all.

Each word must belong to a name, to the wording of a relation type, or to the helper words whose meaning is known here.
Any other word might turn the question round, so it leaves the question unread.
"""

from __future__ import annotations

import re
from dataclasses import replace

from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.statements import Known, Pattern, Query, Tense
from relkg.engines.embedded.lexicon import is_participle, listed
from relkg.engines.grammar import paraphrases, rewriting
from relkg.engines.grammar.clauses import ARTICLES, BE, Clause, best_clause, members, name, plain

_AUXILIARY = r"(?:does|do|did|is|are|was|were|has|have|can|must|should|shall|will|would|could|may|might)"
_WH = r"(?:what|which|who|whom|where)"
_LINKED = r"(?:connected|related|linked|connect|relate)"
_PATHS = (
    rf"(?:how (?:does|do|is|are)|is|are) (.+?) {_LINKED} (?:to|with) (.+)",
    rf"(?:how (?:do|are)|are) (.+?) and (.+?) {_LINKED}",
    r"how (?:is|are) (.+?) associated with (.+)",
    r"(?:what is |is there |show |find )?(?:the |a |any )?(?:path|connection|link|relation|relationship)"
    r" (?:between|from) (.+?) (?:and|to) (.+)",
    r"what (?:connects|links) (.+?) (?:and|to|with) (.+)",
)
_SUFFERS = (
    r"(?:what|who|(?:what|which) (?:services|systems|components|applications))"
    r" (?:(?:would|will) )?(?:breaks?|fails?|stops? working|happens?"
    r"|go(?:es)? down|(?:is|are|be) (?:affected|impacted))"
)
_FAILS = (
    r"(?:(?:goes|went|go|is|are) (?:down|offline|away|unavailable|removed|switched off|turned off)"
    r"|fails?|failed|breaks?|dies|crashes|stops(?: working)?)"
)
_IMPACTS = (
    rf"{_SUFFERS} (?:if|when) (.+?) {_FAILS}",
    rf"{_SUFFERS} (?:without|if we (?:remove|lose|drop|switch off|turn off)) (.+)",
    rf"{_SUFFERS} (?:by|in) (?:an outage of (.+)|(.+) outage)",
    rf"what if (.+?) {_FAILS}",
    rf"(?:if|when) (.+?) {_FAILS},? {_SUFFERS}",
    r"what is the (?:impact|blast radius) of (?:losing (.+)|(.+?) (?:outage|failing|going down))",
)
_OWED = r"(?:duties|obligations|responsibilities)"
_DUTIES = {
    r"what (?:must|shall) (.+?) (?:not|never) do|what (?:is|are) (.+?) (?:not allowed|forbidden) to do"
    r"|what may (.+?) not do|what (?:is|are) (.+?) (?:prohibited|banned) from doing": ("MUST_NOT",),
    r"what (?:must|shall) (.+?) do|what (?:does|do) (.+?) (?:have|need) to do"
    r"|what (?:is|are) (.+?) (?:required|obliged) to do": ("MUST",),
    r"what may (.+?) do|what (?:is|are) (.+?) (?:allowed|permitted) to do|what rights (?:does|do) (.+?) have"
    r"|what are the rights of (.+)": ("MAY",),
    rf"(?:what are|list|show(?: me)?) (?:(?:all )?(?:the )?{_OWED} of (.+)|(.+?)['’]s? {_OWED})"
    rf"|what {_OWED} (?:does|do) (.+?) have": ("MUST", "MUST_NOT"),
}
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
    "users|consumers": ("USES", True),
    "employees|staff": ("WORKS_AT", True),
    "requirements|dependencies|obligations": ("REQUIRES", False),
}
_NEUTRAL = {
    *ARTICLES, "is", "are", "was", "were", "be", "been", "being", "do", "does", "did", "has", "have", "can",
    "now", "still", "also", "currently", "already", "really", "actually", "ever",
}  # fmt: skip
_OVER = re.compile(r"\b(?:no longer|stopped|stop|ceased(?: to)?|quit|used? to|formerly)\b")
_HOW_IT_ENDED = re.compile(r"(?i)fir|sack|dismiss|la[iy]|let|terminat|retir")
"""The graph knows that a job has ended, but not how."""
_NARROWER = re.compile(
    r"(?i)compl[iy]|conform|adher|immune|resistant|exploit|eliminat|guarantee|ensur|fix|encrypted|signed|written"
    r"|headquartered|renamed|fork|annexed|merged"
)
"""These say more than their type does. That a law applies to a firm does not show that the firm complies."""
_EVENT = re.compile(r"(?i)(?:join|hir|mov|relocat)ing")
_SCOPE = re.compile(r" (?=(?:for|in|on|during|within|under|as|when|if) )")
_NO_NAME = re.compile(r"(?i)\b(?:not|never|none|all|only|(?:any|some|every|no)(?:thing|one|body|where)?)\b")
_LONGEST_NEW_NAME = 4


class QuestionReader:
    def __init__(self, schema: Schema, known: Known) -> None:
        self._schema, self._known = schema, known

    def read(self, question: str) -> Query | None:
        """None unless every word is accounted for."""
        text = plain(question)
        if self._is_known(name(text)):
            return Query.single(Pattern(name(text)), "about")
        readings = (
            self._truth(text),
            self._duties(text),
            self._chain(text := paraphrases.rewritten(text)),
            self._about(text),
            self._possession(text),
            self._relation(text),
            self._relation(placed) if (placed := paraphrases.presence(text)) else None,
        )
        sound = [query for query in readings if query and self._has_names(query)]
        return max(sound, key=lambda query: all(map(self._is_known, query.names)), default=None)

    def knows_wording(self, question: str) -> bool:
        """Whether the question has a relation type's wording. If it is still unread, another word is the cause."""
        clause = best_clause(paraphrases.rewritten(plain(question)), self._schema, self._is_known, open_ended=True)
        return clause is not None

    def _is_known(self, text: str) -> bool:
        return self._known.type_of(text) is not None

    def _has_names(self, query: Query) -> bool:
        """An unknown name may be a concept that the graph lacks, unless it looks like more than a name."""

        def may_be_new(text: str) -> bool:
            words = text.split()
            grammar = (listed("function_words") | listed("auxiliaries")) - {"of"}
            return (
                0 < len(words) <= _LONGEST_NEW_NAME
                and not grammar.intersection([words[0].lower(), *words[1:]])
                and not _NO_NAME.search(text)
                and (len(query.parts) == 1 or len(words) == 1)
                and bool(re.fullmatch(r"[\w][\w .&+#/-]*", text))
                and not self._known.concepts_in(text)
            )

        return bool(query.names) and all(self._is_known(n) or may_be_new(n) for n in query.names)

    def _truth(self, text: str) -> Query | None:
        match = re.fullmatch(r"(?i)is it (?:(true|correct|the case)|false|untrue|wrong) that (.+)", text)
        query = match and self._relation(paraphrases.rewritten(match[2]))
        if not match or not query or query.is_open or (not match[1] and len(query.parts) > 1):
            return None
        return replace(query, negated=query.negated == bool(match[1]), yes_or_no=True)

    def _duties(self, text: str) -> Query | None:
        text, *source = re.split(r" (?:under|according to) ", text, maxsplit=1)
        for pattern, types in _DUTIES.items():
            if party := _names_by(pattern, text):
                patterns = tuple(Pattern(party[0], kind) for kind in types)
                return Query((patterns,), "duties", scope=name(source[0]) if source else None)
        return None

    def _chain(self, text: str) -> Query | None:
        for pattern in _PATHS:
            if ends := _names_by(pattern, text):
                query = Query.single(Pattern(ends[0], None, ends[1]), "path")
                return replace(query, yes_or_no=text.lower().startswith(("is ", "are ")))
        failing = next(filter(None, (_names_by(pattern, text) for pattern in _IMPACTS)), None)
        return Query.single(Pattern(object=failing[0]), "impact") if failing else None

    def _about(self, text: str) -> Query | None:
        about = _names_by(_ABOUT, text)
        if about and (self._is_known(about[0]) or not self.knows_wording(text)):
            return Query.single(Pattern(about[0]), "about")
        return None

    def _possession(self, text: str) -> Query | None:
        """Ana's job. The parts of Zeta."""
        text = re.sub(r"(?i)^(?:what|who) (?:is|are) ", "", text)
        if owned := rewriting.possessed(text):
            return Query.single(Pattern(*owned))
        for nouns, (kind, inward) in _NOUNS.items():
            if owner := _names_by(rf"(.+?)['’]s? (?:{nouns})|(?:the )?(?:{nouns}) of (.+)", text):
                return Query.single(Pattern(None, kind, owner[0]) if inward else Pattern(owner[0], kind))
        return None

    def _relation(self, text: str) -> Query | None:
        text, any_more = re.subn(r" any ?(?:more|longer)$", "", rewriting.disuse(text, self._known))
        clause, role = self._clause(text)
        if clause is None or not (stance := _stance(clause, any_more=bool(any_more))):
            return None
        tense, negated = stance
        right, scope = self._without_scope(clause.right)
        sides = (clause.left, right)
        asked = [None if self._is_known(end) else re.fullmatch(rf"(?i){_WH}(?: (.+))?", end) for end in sides]
        ends = [[None] if wh else members(end, self._is_known) for end, wh in zip(sides, asked, strict=True)]
        joints = {j for end, names in zip(sides, ends, strict=True) if names[1:] for j in re.findall(" and | or ", end)}
        is_list = len(ends[0]) + len(ends[1]) > 2
        if is_list and (negated or any(asked) or len(joints) != 1 or min(map(len, ends)) > 1):
            return None  # "Not A or B" and "What uses A and B?" can each be read in two ways.
        if any(asked) and (scope or role or (negated and tense != "holds")):
            return None
        senses = [sense for sense in clause.senses if sense.ending] or clause.senses
        if senses[0].type == FALLBACK and (negated or tense != "holds"):
            return None
        parts = tuple(
            tuple(Pattern(b, s.type, a) if s.reverse else Pattern(a, s.type, b) for s in senses)
            for a in ends[0]
            for b in ends[1]
        )
        noun = next((wh[1] for wh in asked if wh), None)
        # After "Does it not?", a yes and a no are both ambiguous.
        yes_or_no = not any(asked) and not clause.is_denied and joints != {" or "}
        return Query(parts, "relations", tense, negated, joints == {" or "}, scope or role, noun, yes_or_no)

    def _clause(self, text: str) -> tuple[Clause | None, str | None]:
        """The question in the order of a statement, with a question word for an end, and any role that it names."""
        if inverted := re.fullmatch(rf"(?i)({_WH}(?: [\w-]+){{0,3}}?) ({_AUXILIARY}(?: not)?) (.+)", text):
            # "What does Zeta require?" In "Where does Ana work?" the preposition is implied.
            for implied in (" at", " in", "") if text.lower().startswith("where") else ("",):
                clause = best_clause(inverted[3] + implied, self._schema, self._is_known, open_ended=True)
                if clause and not clause.right:
                    return _after(inverted[2], replace(clause, right=inverted[1])), None
        fronted = re.fullmatch(rf"(?i)({_AUXILIARY}(?: not)?) (.+)", text)
        front, rest = (fronted[1], fronted[2]) if fronted and not self._is_known(text.split()[0]) else ("", text)
        if front.lower().endswith(" not"):
            return None, None  # "Doesn't it?" looks like a denial, and expects a yes.
        clause, role = best_clause(rest, self._schema, self._is_known), None
        if not clause or not self._is_known(name(clause.right)) or not self._is_known(name(clause.left)):
            # "Is Ana an auditor at Acme?" and "Is Kafka a broker?" are read as statements.
            is_copula = front.lower().split()[:1] in (["is"], ["are"], ["was"], ["were"])
            stated = re.sub(r" (?=(?:not )?(?:an?|the) )", " is ", rest, count=1) if is_copula else rest
            working, role = rewriting.employment(stated, self._known)
            kind = rewriting.kind_of(stated)
            if role:
                clause = best_clause(working, self._schema, self._is_known)
            elif kind and (not clause or self._is_known(name(kind.right))):
                clause = kind
        return clause and _after(front, clause), None if role == "employee" else role

    def _without_scope(self, text: str) -> tuple[str, str | None]:
        if not self._is_known(name(text)):
            for cut in reversed(list(_SCOPE.finditer(text))):
                if self._is_known(name(text[: cut.start()])):
                    return text[: cut.start()], text[cut.end() :]
        return text, None


def _names_by(pattern: str, text: str) -> list[str]:
    match = re.fullmatch(pattern, text, re.IGNORECASE)
    return [name(group) for group in match.groups() if group] if match else []


def _after(front: str, clause: Clause) -> Clause:
    """The clause with the words that stood before its subject among its helpers."""
    return replace(clause, helpers=(*front.lower().split(), *clause.helpers))


def _stance(clause: Clause, *, any_more: bool) -> tuple[Tense, bool] | None:
    """The clause's tense and whether it is negated. None if a helper word leaves either in doubt."""
    said, verb = " ".join(clause.helpers), clause.wording.split()[0].lower()
    rest, over = _OVER.subn("", said)
    words = set(rest.split())
    denials = sum(word in ("not", "never") for word in clause.helpers)
    ends = any(sense.ending for sense in clause.senses)
    is_past = bool({"did", "was", "were", "ever"} & words) or (is_participle(verb) and not BE & words)
    if words - _NEUTRAL - {"not", "never"} or denials > 1 or over + ends + clause.is_negative > 1:
        return None
    if _EVENT.match(verb) or _NARROWER.match(verb):
        return None
    if is_participle(verb) and BE & words and clause.wording.lower() == verb:
        return None
    if "can" in words:
        return None if denials or over or ends or clause.is_negative else ("can hold", False)
    if ends:
        is_done = (is_past or ({"has", "have"} & words and is_participle(verb))) and not verb.endswith("ing")
        return ("ended", bool(denials)) if is_done and not _HOW_IT_ENDED.match(verb) else None
    if over:
        is_plain = not denials or re.search(r"(?:not|never) (?:stop|ceased|quit)", said)
        return ("ended", bool(denials)) if is_plain else None
    if any_more and denials:
        return None if clause.is_negative else ("ended", False)
    return "held" if is_past else "holds", bool(denials) != clause.is_negative
