"""What is done to a passage's findings where the duties pack is on, whichever engine made them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from relkg.domain.names import fold, name_key
from relkg.domain.records import Assertion, Concept, Finding
from relkg.domain.schema import DUTY_TYPES
from relkg.domain.vague import why_no_concept

NATIONAL_LAW = "through national law"
"""The scope of a duty that a directive lays on a party by way of the Member States."""
_THROUGH_STATES = re.compile(r"(?i)(?:each )?Member States? shall (?:ensure|provide|require)(?: that)?(?=$|[;,])")
_BIDDING = re.compile(r"\b(?:shall|must|(?:required|obliged) to)\b")


def is_duty(assertion: Assertion) -> bool:
    return assertion.relation_type in DUTY_TYPES


def with_usual_scope(duty: Assertion) -> Assertion:
    """A model may only quote the text, so it gives "Member States shall ensure that" for `NATIONAL_LAW`."""
    scope = duty.qualifiers.context_hint and _THROUGH_STATES.sub(NATIONAL_LAW, duty.qualifiers.context_hint)
    return replace(duty, qualifiers=replace(duty.qualifiers, context_hint=scope))


def why_no_party(name: str) -> str | None:
    """What a duty's subject is instead of a party. A law does bind "entities", and a policy "you"."""
    what = why_no_concept(name)
    is_bound = what == "a bare generic word" or fold(name) in ("you", "we", "anyone", "everyone")
    return None if is_bound else what


def repeats_duty(said: Assertion, duties: Sequence[Assertion]) -> bool:
    """Whether a REQUIRES comes from a clause that also gave a duty."""
    if said.relation_type != "REQUIRES" or said.start is None or said.end is None:
        return False
    return any(
        (duty.start or 0) < said.end
        and said.start < (duty.end or 0)
        and (_BIDDING.search(said.predicate_raw) or fold(said.object) in fold(f"{duty.subject} {duty.object}"))
        for duty in duties
    )


def spares_duties(finding: Finding, kept: Sequence[Assertion]) -> bool:
    """Whether a finding leaves parties and actions alone. A duty can still be doubted as a whole."""
    about = finding.about
    if isinstance(about, Concept):
        ends = {name_key(end) for each in kept if is_duty(each) for end in (each.subject, each.object)}
        return name_key(about.name) not in ends
    if about and is_duty(about):
        return finding.code == "nonexistent_relationship" or finding.new_type in DUTY_TYPES
    return finding.new_type not in DUTY_TYPES
