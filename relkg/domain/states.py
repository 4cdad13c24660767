"""The states that documents, assertions and relations can be in. The values are stored, and shown in records."""

from __future__ import annotations

from enum import StrEnum, auto


class Maturity(StrEnum):
    VALIDATED = "VALIDATED"
    CANDIDATE = "CANDIDATE"
    CONFLICTING = "CONFLICTING"
    AMBIGUOUS_TYPE = "AMBIGUOUS_TYPE"
    CONTEXT_DEPENDENT = "CONTEXT_DEPENDENT"
    NEGATED = "NEGATED"
    REJECTED = "REJECTED"
    ENDED = "ENDED"


class Queue(StrEnum):
    """Where a relation waits for a reviewer."""

    CONFLICTING = auto()
    CHANGED = auto()
    AMBIGUOUS = auto()
    QUARANTINE = auto()
    CONDITIONAL = auto()
    CANDIDATES = auto()
    DUTIES = auto()


class Flag(StrEnum):
    """Something that a reader of a relation should know."""

    SUSPECTED_COMMON_SOURCE = "SUSPECTED_COMMON_SOURCE"
    NEW_EVIDENCE = "NEW_EVIDENCE"
    QUESTIONED = "QUESTIONED"
    ENDING_PROPOSED = "ENDING_PROPOSED"
    VERDICTS_CLASH = "VERDICTS_CLASH"
    QUOTE_CHANGED = "QUOTE_CHANGED"
    UNVERIFIED = "UNVERIFIED"


class Stance(StrEnum):
    """How an assertion bears on a relation."""

    SUPPORTS = auto()
    DENIES = auto()
    EXCEPTS = auto()
    """It denies the relation only within a scope of its own."""
    PREDATES = auto()
    """It is a "not yet" from before every affirmation, or an ending that a reviewer dismissed."""
    OPPOSES = auto()
    """It affirms an opposite relation."""
    ENDS = auto()
    SUPERSEDED = auto()
    """It affirmed the relation in an earlier version of its document."""


class SetAside(StrEnum):
    """Why an assertion is not live. The gate adds a sentence for the reviewer."""

    FAILED_GATE = auto()
    DENIED_STRUCTURE = auto()
    """A denied PART_OF, SUBTYPE_OF or VERSION_OF, which can still propose an ending."""
    OVER_SHARE = auto()
    """Its document has too many ASSOCIATED_WITH assertions."""
    ADDED_BY_REVIEWER = auto()
    """It is live only through the decision that added it, so that an undo takes it away."""
    SUPERSEDED = auto()
    """A new version has changed its sentence. It is kept to show what a reviewer accepted."""


class EdgeChange(StrEnum):
    """What has happened to an edge."""

    ADDED = auto()
    CHANGED = auto()
    """Its names, qualifiers, flags, decision or quotes are not what they were."""
    REFRESHED = auto()
    """It says the same, but its citations may differ: a quote has moved, or a document has a new name or version."""
    REMOVED = auto()


class DocumentStatus(StrEnum):
    QUEUED = auto()
    RUNNING = auto()
    DONE = auto()
    PARTIAL = auto()
    FAILED = auto()


class PassageStatus(StrEnum):
    PENDING = auto()
    DONE = auto()
    FAILED = auto()
