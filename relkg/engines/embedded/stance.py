"""How a link is stated: denied, hedged, under a condition, within a scope, or not stated at all."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Candidate, Link
from relkg.engines.embedded.lexicon import listed, stem
from relkg.engines.embedded.parsing import written
from relkg.engines.embedded.syntax import child, children, is_among, is_idiom, is_noun

if TYPE_CHECKING:
    from spacy.tokens import Token

MAX_HINT = 160
# These hold whatever the clause around them says.
_TIMELESS = {
    "such_as",
    "like",
    "including",
    "including_parts",
    "and_other",
    "apposition",
    "naming",
    "appositive_name",
    "former_name",
    "colon_list",
    "namely",
    "gloss",
    "table_row",
    "named_part",
}
_CONDITION_PHRASES = ("in case of", "in the case of", "in the event of", "subject to", "as long as")
_FRONTED = re.compile(
    r"(?i)(?:(?:however|also|but|and|so|for example),? )?"
    r"((?:if|when|whenever|where|unless|once|without(?! prejudice)"
    r"|in (?:such|this|that|these|those|certain) (?:case|circumstance|situation)s?"
    r"|in (?:case|situation)s? (?:where|of|when)|in the (?:case|event))\b[^,]*),"
)
_SUPPOSING = re.compile(
    r"(?i)\b(?:whether|(?<!even )if|unless|as long as|insofar as|in so far as|or where)(?: [\w-]+){1,12}$"
)
_POSSIBLE = re.compile(r"\b(?:possible|likely|risk|chance|possibility) (?:that|for)\b[^,;]*$")
_LEGAL_WHERE = re.compile(r"^[^;:]{0,90}?\b((?:only )?where (?:the|an?|it|they)\b[^,;.]*)")
_RELEASE = re.compile(
    r"(?i)\b(?:in|as of|since|starting with|with) (?:the )?(?:release of |release |version )?v?\d+(?:\.\d+)+"
)
_TRAILING = re.compile(
    r"[^;:]{0,70}?(?<!even )(?<!as )(?<!so )(?<!verify )(?<!check )"
    r"\b((?:(?:only )?if|unless|insofar as|provided that|as long as|to the extent"
    r"|in situations where|where(?:ver)? (?:possible|feasible|necessary|appropriate|applicable))\b[^,;.]*)"
)


@dataclass(frozen=True, slots=True)
class Stance:
    negated: bool = False
    hedged: bool = False
    conditional: bool = False
    hint: str | None = None


def stance_of(candidate: Candidate) -> Stance | None:
    """None for what is only supposed."""
    link = candidate.link
    if link.construction in _TIMELESS:
        return Stance()
    chain = _governors(link.predicate[0])
    ending = link.senses[0].ending
    if _is_supposed(chain[-1]) or _is_past_habit(chain) or (ending and _is_command(chain[-1])):
        return None
    around = [word for verb in chain for word in _helpers(verb)]
    ends = [link.left, link.right, candidate.subject.head, candidate.object.head]
    negated = (
        any(_denies(word) for word in around)
        or any(is_among(verb, "denying_verbs") for verb in chain[1:])
        or any(word.lower_ in ("no", "neither") and word.dep_ != "neg" for end in ends for word in end.lefts)
        or any(_is_excepted(end.head) for end in (candidate.subject, candidate.object))
        or link.left.lower_ in ("none", "neither")
        or link.predicate[0].doc[link.predicate[0].i + 1 : link.predicate[0].i + 2].text == "neither"
        or _is_negative_cue(link.predicate)
        or ending
    )
    if negated and any(_has_exception(end.head) for end in (candidate.subject, candidate.object)):
        return None
    hedged = any(word.lower_ in listed("hedges") for word in around) or any(
        is_among(verb, "hedging_verbs") for verb in chain[1:]
    )
    hedged = hedged or (chain[-1].dep_ == "ccomp" and is_among(chain[-1].head, "reporting_verbs"))
    if negated and any(verb.lower_ == "able" for verb in chain):
        hedged = False  # "is not able to" is a plain denial.
    hedged = hedged or _inherits_hedge(chain[-1]) or _is_mere_possibility(chain[-1])
    if ending and any(word.lower_ in listed("negations") - {"no"} for word in around):
        return None  # "Alpha was not removed from Zeta" ends nothing.
    hedged = hedged or (ending and any(word.tag_ == "TO" for word in around))  # "the plan to remove"
    condition = _condition(chain, link.predicate) or _condition_nearby(chain[-1])
    hint = (
        condition
        or candidate.subject.when
        or candidate.object.when
        or (_release(link) if negated else None)
        or _scope(candidate)
    )
    return Stance(negated, hedged, bool(condition), hint and _shortened(hint))


def _governors(word: Token) -> list[Token]:
    """The word, and the verbs whose auxiliaries it shares: "is" for "is not part of"."""
    chain = [word]
    while word.dep_ != "ROOT" and child(word, "nsubj", "nsubjpass") is None:
        shares = word.dep_ == "conj" and word.tag_ != "VBZ" and child(word, "aux", "auxpass") is None
        if shares and any(joint.lower_ == "but" for joint in children(word.head, "cc")):
            break
        if not shares and word.dep_ not in ("attr", "acomp", "xcomp", "oprd"):
            break
        word = word.head
        chain.append(word)
    return chain


def _inherits_hedge(verb: Token) -> bool:
    """Of "prevent" in "Zeta may be used to prevent fraud", and of "using" in "may do so by using Alpha"."""
    head = verb.head.head if verb.dep_ == "pcomp" else verb.head
    if verb.dep_ not in ("advcl", "pcomp") or child(verb, "nsubj", "nsubjpass", "agent") is not None:
        return False
    return any(aux.lower_ in listed("hedges") for word in _governors(head) for aux in children(word, "aux"))


def _is_mere_possibility(verb: Token) -> bool:
    """It is possible that Zeta uses Alpha. There is a risk that Zeta uses Alpha."""
    before = verb.doc[max(0, verb.i - 12) : verb.i].text
    return verb.dep_ not in ("ROOT", "relcl") and bool(_POSSIBLE.search(before))


def _helpers(verb: Token) -> list[Token]:
    """Auxiliaries and adverbs: those that the parser attached, and those just before the word."""
    found = children(verb, "aux", "auxpass", "neg", "advmod", "preconj")
    found += [word for adverb in children(verb, "advmod") for word in adverb.children]
    for word in reversed(verb.doc[: verb.i]):
        if not any(word.lower_ in listed(name) for name in ("auxiliaries", "negations", "hedges", "fillers")):
            break
        found.append(word)
    return found


def _denies(word: Token) -> bool:
    following = word.doc[word.i + 1 : word.i + 2].text.lower()
    return word.lower_ in listed("negations") and following not in ("only", "just", "merely")


def _is_negative_cue(predicate: tuple[Token, ...]) -> bool:
    wording = [stem(word.text) for word in predicate]
    cues = ([stem(word) for word in cue.split("-")] for cue in listed("negative_cues"))
    return any(wording[: len(cue)] == cue for cue in cues)


def _is_excepted(noun: Token) -> bool:
    """Beta in "Alpha but not Beta"."""
    before = [
        word.lower_ for word in noun.doc[max(0, noun.i - 5) : noun.i] if word.dep_ not in ("det", "amod", "compound")
    ]
    return noun.dep_ in ("conj", "appos") and before[-1:] == ["not"]


def _has_exception(noun: Token) -> bool:
    """What is denied of "brokers other than Zeta" is not denied of brokers."""
    return noun.doc[noun.i + 1 : noun.i + 3].text.lower().startswith(("other than", "except"))


def _is_command(verb: Token) -> bool:
    """Such as "Remove Alpha from Zeta", and "You can remove Alpha from Zeta"."""
    subject = child(verb, "nsubj")
    return verb.tag_ == "VB" and (verb.dep_ == "ROOT" if subject is None else subject.lower_ == "you")


def _release(link: Link) -> str | None:
    """The version that dates an ending."""
    tokens, at = list(link.predicate[0].doc), link.predicate[0].i
    found = _RELEASE.search(written(tokens[at:])) or _RELEASE.match(written(tokens))
    return found[0] if found else None


def _is_past_habit(chain: list[Token]) -> bool:
    """What "used to" hold is neither stated nor outright denied."""
    return any(
        verb.lower_ == "used" and child(verb, "nsubj") is not None and child(verb, "dobj") is None for verb in chain[1:]
    )


def _is_supposed(verb: Token) -> bool:
    if verb.doc[0].lower_ in listed("supposing_marks") and not any(word.text == "," for word in verb.doc):
        return True
    if verb.dep_ not in ("relcl", "acl", "ROOT") and _SUPPOSING.search(written(list(verb.doc[: verb.i]))):
        return True
    for word in (verb, *verb.ancestors):
        if any(mark.lower_ in listed("supposing_marks") for mark in children(word, "mark")):
            return True
        if word.dep_ == "advcl" and word.left_edge.lower_ in ("when", "where", "whenever"):
            return True
        if word.dep_ == "ccomp" and is_among(word.head, "supposing_verbs"):
            return True
        if word.dep_ == "ccomp" and word.i > word.head.i and child(word.head, "neg") is not None:
            return True  # "It is not true that ..."
        if word.dep_ in ("relcl", "acl") and _is_sought(word.head):
            return True
        if word.dep_ == "ccomp" and word.head.lower_ in ("sure", "ensure") and word.doc[0].lower_ in ("make", "ensure"):
            return True
        if word.dep_ in ("relcl", "acl", "appos"):
            break
    return False


def _is_sought(noun: Token) -> bool:
    """Whether there may be no such thing: "Find pods that use Alpha", "If you run a tool that uses Alpha"."""
    verb = noun.head.head if noun.dep_ == "pobj" else noun.head
    if noun.dep_ not in ("dobj", "pobj") or any(word.lower_ == "the" for word in noun.lefts):
        return False
    commanded = is_among(verb, "seeking_verbs") and child(verb, "nsubj") is None
    return commanded or any(mark.lower_ in listed("supposing_marks") for mark in children(verb, "mark"))


def _condition(chain: list[Token], predicate: tuple[Token, ...]) -> str | None:
    last = chain[-1]
    for verb in (*chain, *([last.head] if last.dep_ == "conj" and child(last, "nsubj") is None else [])):
        below = [word for noun in children(verb, "dobj", "attr") for word in children(noun, "relcl", "advcl")]
        for clause in (*children(verb, "advcl", "prep"), *below):
            words = list(clause.subtree)
            if predicate[0] in words:
                continue
            text = written(words).strip(" ,")
            opening = text.lower().removeprefix("only ")
            marked = opening.split(" ")[0] in listed("condition_marks") and clause.dep_ != "prep"
            if (marked and clause.dep_ != "relcl") or opening.startswith((*_CONDITION_PHRASES, "if ", "when ")):
                return text
    return None


def _condition_nearby(verb: Token) -> str | None:
    """A condition found by word order, since the parser often hangs it on another word."""
    if verb.dep_ in ("relcl", "acl") or is_noun(verb):
        return None
    tokens = list(verb.doc)
    found = _FRONTED.match(written(tokens[: verb.i])) or _TRAILING.match(written(tokens[verb.i :]))
    if not found and any(aux.lower_ == "shall" for aux in verb.lefts):
        found = _LEGAL_WHERE.search(written(tokens[verb.i :]))
    return found[1].strip() if found else None


def _scope(candidate: Candidate) -> str | None:
    """A phrase such as "for medical devices" that limits the statement."""
    link = candidate.link
    for holder in (link.predicate[0], link.right):
        for preposition in children(holder, "prep"):
            noun = child(preposition, "pobj")
            if noun is None or not is_noun(noun) or is_among(noun, "empty_nouns") or preposition in link.predicate:
                continue
            if is_idiom(noun):
                continue
            if preposition.lower_ == "for" or (preposition.lower_ in ("in", "on") and preposition.i < holder.i):
                phrase = written(list(noun.doc[preposition.i : noun.i + 1]))
                if phrase and phrase not in candidate.subject.name and phrase not in candidate.object.name:
                    return phrase
    return None


def _shortened(hint: str) -> str:
    hint = hint[0].lower() + hint[1:]
    return hint if len(hint) <= MAX_HINT else hint[:MAX_HINT].rsplit(" ", 1)[0] + " …"
