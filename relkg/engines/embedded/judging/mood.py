"""Whether a relation's own clause states it, hedges it, or only plans or imagines it."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from relkg.engines.embedded.judging.clauses import (
    Clause,
    after,
    before,
    complemented,
    describes_some,
    governors,
    helpers,
    is_command,
    phrase_start,
)
from relkg.engines.embedded.judging.negation import is_negated
from relkg.engines.embedded.judging.truth import Truth
from relkg.engines.embedded.lexicon import listed, pattern
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import child, children, is_among, is_noun, is_passive

if TYPE_CHECKING:
    from spacy.tokens import Token


def mood_of(clause: Clause) -> Truth:
    """What the relation's own verb group makes of it, apart from plain negation: "may use", "plans to use"."""
    chain = governors(clause.word)
    if _is_only_planned(clause, chain) or _is_comparison(clause) or _is_misread(clause):
        return Truth.UNSAID
    if any(word.pos_ == "ADV" and is_among(word, "refuting_words") for word in helpers(chain)):
        return Truth.DENIED  # "wrongly lists"
    return Truth.HEDGED if _is_hedged(clause, chain) else Truth.PASSED


def _is_only_planned(clause: Clause, chain: list[Token]) -> bool:
    """Whether it is wished, planned or foreseen, or did not come about."""
    above = [w for w in complemented(clause.word) if w not in clause.ends and w.dep_ not in ("dobj", "pobj")]
    if len(chain) > 1 and chain[-2].dep_ == "xcomp" and chain[-1].lemma_ == "be":
        above += children(chain[-1], "nsubj")  # "The plan is to remove"
    above += [word for word in chain[1:] if is_noun(word) and after(word, 1) == "to"]
    if chain[-1].dep_ == "acl" and child(chain[-1], "aux") is not None and chain[-1].head not in clause.ends:
        above.append(chain[-1].head)  # "the plan to remove"
    if clause.word.tag_ == "VBG" and clause.word.i and clause.word.nbor(-1).pos_ == "VERB":
        above.append(clause.word.nbor(-1))  # "considered using", wherever the parser hung it
    lead = before(clause.word, 4)
    return (
        is_unreal(above)
        or (clause.word.tag_ == "VBN" and bool(pattern("counterfactual").search(lead)))
        or (any(word.lower_ in ("will", "'ll") for word in helpers(chain)) and _is_forecast(clause))
        or bool(pattern("not_come_about").search(before(clause.word, 7)))
    )


def _is_comparison(clause: Clause) -> bool:
    """Zeta works like a pantry. Zeta needs Alpha like a fish needs a bicycle."""
    verbs = [word for word in clause.word.doc if word.lemma_ == clause.word.lemma_ and word.pos_ == "VERB"]
    return any(pattern("simile").search(before(verb, 6)) for verb in verbs[1:]) or any(
        pattern("likened").search(before(phrase_start(end), 2)) for end in clause.ends if _is_compared(end)
    )


def _is_misread(clause: Clause) -> bool:
    """Whether the wording only looks like the relation."""
    if clause.type == "USES":  # "Systems used for research" does not say what research uses.
        return clause.predicate[-1].lower_ == "for" and describes_some(clause)
    return _is_true_of_some(clause) if clause.type == "SUBTYPE_OF" else _is_replaced_with_another(clause)


def _is_hedged(clause: Clause, chain: list[Token]) -> bool:
    if pattern("hardly_any").search(before(clause.subject, 4)):
        return True
    hedges = {word.lower_ for word in helpers(chain)} & listed("hedges")
    if hedges - {"can", "ca", "cannot"} or (hedges and not is_negated(clause)):  # "Cannot" leaves no doubt.
        return True
    if clause.type == "USES" and len(chain) > 1 and chain[-1].dep_ == "ROOT" and is_command(chain[-1]):
        return True  # "Configure Zeta to use Alpha" says that it can.
    if clause.type == "REPLACES" and is_among(clause.word, "moving_verbs") and clause.word.tag_ in ("VB", "VBG"):
        return True  # So does "how to migrate from Alpha to Zeta".
    if _is_only_allowed(clause, chain[-1]):
        return True
    return any(_leaves_open(governor, word, clause) for word, governor in pairwise(chain))


def _is_only_allowed(clause: Clause, verb: Token) -> bool:
    """That Beta "allows Zeta to use Alpha" says that Zeta can."""
    allower = verb.head if verb.dep_ == "ccomp" else verb
    doer = child(verb, "nsubj") if verb.dep_ == "ccomp" else child(verb, "dobj")
    allowed = is_among(allower, "allowing_verbs") and allower.i < clause.word.i and not is_negated(clause)
    return allowed and doer is not None and doer in clause.ends and not set(children(allower, "nsubj")) & {*clause.ends}


def _leaves_open(governor: Token, word: Token, clause: Clause) -> bool:
    """Whether a word is not known to pass truth on to the verb after it: "is said to use", "is accused of using"."""
    if word.dep_ == "pcomp" and word.tag_ == "VBG" and governor.lower_ not in listed("passing_prepositions"):
        follows = word.i == governor.i + 1 and governor.head.pos_ == "VERB"
        return follows and not pattern("negative_preposition").search(before(word, 3))
    if word.dep_ != "xcomp" or word.i - governor.i > 2 or word.tag_ == "VBG":
        return False
    if governor.lower_ == "able":
        return not is_negated(clause)
    return not any(is_among(governor, name) for name in ("passing_verbs", "denying_verbs", "stopping_verbs"))


def has_modal(chain: list[Token]) -> bool:
    return any(aux.lower_ in listed("hedges") for word in chain for aux in children(word, "aux"))


def is_unreal(chain: list[Token]) -> bool:
    """Whether a verb group only plans, wishes or imagines."""
    if any(pattern("counterfactual").search(before(word, 4)) for word in chain if word.tag_ == "VBN"):
        return True
    return any(_is_intention(word) for word in chain)


def _is_intention(word: Token) -> bool:
    if word.lower_ in ("intended", "meant", "considered") and is_passive(word) and after(word, 1) != "using":
        return word.lower_ != "considered" and before(word, 1) in ("was", "were")
    if word.lower_ in ("going", "about", "like"):
        return after(word, 1) == "to"
    return is_among(word, "intending_words") and not word_of(word).is_name and word.dep_ != "compound"


def _is_replaced_with_another(clause: Clause) -> bool:
    """In "Zeta replaced Alpha with Beta" it is not Zeta that takes over."""
    verb = clause.word
    swaps = clause.type == "REPLACES" and verb.lemma_ == "replace" and clause.subject == child(verb, "nsubj")
    return swaps and after(clause.object, 1) == "with"


def _is_true_of_some(clause: Clause) -> bool:
    """Providers that are SMEs. An operator may be an importer. A deployer is a person, an agency or a body."""
    kind = clause.object
    has_rival = kind.dep_ == "conj" or any(child(other, "det") is not None for other in children(kind, "conj"))
    if has_rival and kind.i > clause.word.i > clause.subject.i:
        joints = (word.lower_ for member in (kind, *kind.conjuncts) for word in children(member, "cc"))
        if "or" in joints and phrase_start(kind).lower_ != "other":
            return True
    may = any(word.lower_ in ("may", "could", "might") for word in helpers(governors(clause.word)))
    picked = describes_some(clause) and clause.subject.is_ancestor(clause.word) and clause.word.lemma_ == "be"
    return picked or (may and phrase_start(clause.subject).lower_ in ("a", "an"))


def _is_forecast(clause: Clause) -> bool:
    """Whether a "will" is about a time to come. An ending that is announced counts all the same."""
    subject = child(governors(clause.word)[-1], "nsubj")
    if subject is not None and subject.like_num:  # "Phase two"
        subject = phrase_start(subject)
    planned = subject is not None and subject.lower_ in listed("planners")
    ahead = planned or pattern("future").search(f"{before(clause.word)} {after(clause.word)}")
    return bool(ahead) and not is_among(clause.word, "removing_verbs") and "longer" not in before(clause.word, 4)


def _is_compared(noun: Token) -> bool:
    """Whether a "like" before it would compare, as in "works like a pantry", and not give an example."""
    return noun.dep_ != "pobj" or not is_noun(noun.head.head)
