"""One word and one colour for each maturity, on every page and in every export."""

MATURITY_LOOKS = {
    "VALIDATED": ("Validated", "#16a34a"),
    "CANDIDATE": ("Candidate", "#7c8aa0"),
    "CONFLICTING": ("Conflicting", "#e03131"),
    "AMBIGUOUS_TYPE": ("Ambiguous type", "#9b5de5"),
    "CONTEXT_DEPENDENT": ("Context-dependent", "#e08a00"),
    "NEGATED": ("Negated", "#d6479b"),
    "REJECTED": ("Rejected", "#8d6e63"),
    "ENDED": ("Ended", "#2b9bb3"),
}

ANSWER_LOOKS = {
    "CONFIRMED": ("Confirmed", MATURITY_LOOKS["VALIDATED"][1]),
    "REFUTED": ("Refuted", MATURITY_LOOKS["NEGATED"][1]),
    "CONTESTED": ("Contested", MATURITY_LOOKS["CONFLICTING"][1]),
    "UNCERTAIN": ("Uncertain", MATURITY_LOOKS["CANDIDATE"][1]),
    "NO_EVIDENCE": ("No evidence", "#9aa0a6"),
}
STEP_WORDS = {"add": "Add", "deny": "Deny", "end": "End", "reject": "Reject", "remove_concept": "Remove"}
