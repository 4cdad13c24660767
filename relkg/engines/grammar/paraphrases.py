"""Everyday ways to ask, brought into the forms that the grammar reads. No rewriting drops a word that matters."""

from __future__ import annotations

import re

_WE = r"(?:we|I|you|one)"
_BE = r"(is|are|was|were)"
_OBLIGATORY = r"(?:mandatory|compulsory|obligatory|required|necessary|a requirement)"
_REWRITES = [
    (r"^(?:please,? |(?:can|could) you (?:please )?tell me )|,? please$|, (?:right|correct)$| or not$", ""),
    (r" (?:right now|now|today|currently|still|at the moment|at present|these days|at all)$", ""),
    (
        r"^(?:(?:list|show|name|find|give|tell)(?: me)? )?(?:everything|everyone|anything|all) (?:that|which|who) ",
        "what ",
    ),
    (r"^(?:list|show|name|find|give)(?: me)?(?: all| every)?(?: the)? (.+?) (?:that|which|who) ", r"which \1 "),
    (r"^(?:list|show|name|find)(?: me)?(?: all)?(?: the)? (.+?) (using|requiring|depending on) ", r"which \1 are \2 "),
    (r"^(?:list|show|tell)(?: me)? (?=wh(?:at|o|ich) )", ""),
    (r"^(?:list|show)(?: me)?(?: all)?(?: the)? (?=\w+ of )", "what are the "),
    (r"^(to|on|with|at|for|of|by|in) ((?:what|which|whom) .+)", r"\2 \1"),
    (rf"^how (?:(?:do|can) {_WE}|to) (?:prevent|avoid|stop|mitigate|block|protect against) ", "what prevents "),
    (r"^how (?:(?:is|are) (.+)|can (.+) be) (?:prevented|avoided|stopped|mitigated|blocked)$", r"what prevents \1\2"),
    (r"^why (?:do|does|did) (.+) (?:happen|occur|arise)$", r"what causes \1"),
    (r"^why (?:do we (?:get|have|see)|are there) ", "what causes "),
    (r"^what (?:is|are) the (?:root )?(?:cause of|reasons? for) ", "what causes "),
    (r"^what (?:is|are) the (?:effects?|consequences?|results?) of (.+)", r"what does \1 cause"),
    (r" due to ", " caused by "),
    (r"^(?:is|are) (.+?)(?: still)? (?:used|in use)(?: anywhere)?$", r"what uses \1"),
    (r"^(?:is|are) (.+) (?:required|mandatory|needed)$", r"what requires \1"),
    (r"^(?:has|have) (.+) been (?:replaced|superseded)$", r"what replaces \1"),
    (rf"^can {_WE} use (.+) with ", r"can \1 work with "),
    (r"^what is (?:in|inside) (?!(?:the )?scope)", "what is part of "),
    (r"^(?:is|are) (.+) missing (?!from )", r"does \1 lack "),
    (r" (?:missing|absent) from ", " not part of "),
    (r" (?:unnecessary|not necessary) (?:for|under) ", " not required by "),
    (r" a requirement (?:of|for) ", " required by "),
    (r"^(?:can|does|do) (.+) (?:run|work|function|operate|do) without ", r"does \1 not require "),
    (rf" {_OBLIGATORY} (?:under|in|according to) ", " required by "),
    (r" optional (?:under|in|for) ", " not required by "),
    (r" (?:in|within|inside) (?:the )?scope (?:of|for) ", " within the scope of "),
    (r" (?:out of|outside(?: of)?) (?:the )?scope (?:of|for) ", " outside the scope of "),
    (r"^(?:does|do) (.+) (?:have|need) to comply with ", r"is \1 subject to "),
    (r"^must (.+) comply with ", r"is \1 subject to "),
    (r"^does (?:anything|anyone|anybody) ", "what does "),
    (r"^is (?:anything|anyone|anybody) ", "what is "),
    (r" exempted from ", " exempt from "),
    (r" (used|in use) (?:at|by) ", " used by "),
    (r"^(are|were) (.+) and (.+) (compatible|incompatible|interoperable)$", r"\1 \2 \4 with \3"),
    (r"^(do|can) (.+) and (.+) (?:work together|interoperate|integrate)$", r"\1 \2 work with \3"),
    (r"^(does|do|did) (.+) have (?!to |an? dependency|support for)", r"\1 \2 include "),
    (rf"^{_BE} (.+?) (\S+)['’]s (?:manager|boss)$", r"\1 \2 the manager of \3"),
    (r"^where (?:is|are) (.+?)(?<!ed)(?<!ing)$", r"where is \1 located"),
]
_PRESENCE = re.compile(rf"(?i){_BE} (.+) (at|with|in) (.+)")


def rewritten(question: str) -> str:
    for pattern, replacement in _REWRITES:
        question = re.sub(pattern, replacement, question, count=1, flags=re.IGNORECASE)
    return question


def presence(question: str) -> str | None:
    """ "Is Ben at Acme?" and "Is Acme in Berlin?", with the verb that they leave out."""
    match = _PRESENCE.fullmatch(question)
    return match and f"{match[1]} {match[2]} {'located in' if match[3] == 'in' else 'employed at'} {match[4]}"
