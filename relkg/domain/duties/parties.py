"""Telling a party, who can be bound or told something, from a thing that is regulated."""

from __future__ import annotations

import re

from relkg.domain.names import name_key


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(name_key, words.split()))


_PARTIES = _keys(
    """accountant administration affiliate agency agent analyst anybody anyone applicant assembly assistant associate
    association attorney authority bank beneficiary board body business candidate carrier chair chief child children
    citizen client colleague commission committee company complainant consultant contact council counsel counterparty
    country court crew custodian delegate department desk division employee enterprise entity establishment everybody
    everyone executive expert facility faculty finance firm forum government group guardian guest head helpdesk host
    individual institution intern landlord lead legal management member ministry nobody nurse office official
    organisation organization panel parent parliament participant party patient payroll people person personnel police
    president principal procurement professional public recipient registry representative resident respondent
    secretariat secretary security sme specialist staff state student subject subsidiary team technician tenant
    tribunal undertaking union unit university warden we workforce you"""
)
_THINGS = _keys(
    """adapter answer behavior behaviour border browser buffer calendar center centre chapter character charter cipher
    cluster compiler computer connector container counter cover disaster door driver error factor fee filter floor
    folder further guarantee handler header identifier indicator layer ledger letter loader manner matter meter monitor
    number offer order other paper parameter parser pointer power printer quarter register reminder router
    scanner scheduler sector sensor server three timer transfer tree trigger under vector voucher waiver water"""
)
_DOER = re.compile(r"\w{2,}(?:er|or|ee)s?")
_ACRONYM = re.compile(r"[A-Z]{2,}s?")
_THING_ACRONYMS = _keys("AI API CCTV DPIA ICT ID MFA NDA PC PHI PII PIN SLA SSH TLS URL USB VPN")
_COMPOUNDS = re.compile(r"(?i)\b(?:points? of contact|contact points?|human resources|csirts? network)\b")
_AFTER_HEAD = re.compile(
    r"(?i)\s(?:of|in|on|for|with|without|to|under|from|at|by|as|that|which|who|whose|concerned|involved|acting"
    r"|(?:responsible|competent)(?= (?:for|in|to)\b)|(?<=s )\w+(?:ed|ing)|\w+(?:ed|ing)(?= (?:an?|the|to|in|as|by"
    r"|under|for|on|with)\b))\b"
    r"|\s\(|, (?:where|as|if)\b"
)
_QUANTITY = re.compile(r"(?i)^(?:each|any|all|one|none|either|both) of ")


def is_party(phrase: str) -> bool:
    """Whether a noun phrase names people or a body, as "providers of AI systems" does and "the report" does not."""
    phrase = _QUANTITY.sub("", phrase.strip())
    head = _AFTER_HEAD.split(phrase, maxsplit=1)[0]
    if (compound := _COMPOUNDS.search(phrase)) and compound.start() <= len(head):
        return True
    members = (re.findall(r"[^\W\d]+", member) for member in re.split(r",| and\b| or\b", head))
    return any(_names_party(words[-1]) for words in members if words)


def _names_party(word: str) -> bool:
    key = name_key(word.lower())
    if _ACRONYM.fullmatch(word):
        return name_key(word) not in _THING_ACRONYMS
    return key in _PARTIES or (key not in _THINGS and bool(_DOER.fullmatch(word.lower())))
