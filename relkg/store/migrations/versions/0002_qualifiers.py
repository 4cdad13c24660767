"""Qualifiers, endings and locators; set-aside reasons as codes; and verdicts that say what they meant."""

from __future__ import annotations

import json
import re

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_CODES = {
    "The document has too many ASSOCIATED_WITH assertions, and this is among the least confident.": "over_share",
    "A denied PART_OF, SUBTYPE_OF or VERSION_OF makes no relation.": "denied_structure",
    "A reviewer added it, and then took that back.": "added_by_reviewer",
}
# Format 0001 had no flag for an ending, and knew one by this wording.
_ENDING = re.compile(
    r"(?i)\b(?:no longer|any ?more|any longer|stop(?:s|ped)|ceas(?:es|ed)|remov(?:es|ed|al)|drop(?:s|ped)|discontinued"
    r"|retired|abandoned|phased out|withdr[ae]wn?|left|quits?|resigned|stepped down|departed|fired|dismissed|laid off"
    r"|(?:moved|migrated) (?:away|off|out)|(?:ne|n['’]) ?\w+ plus|nicht mehr|ya no)\b|不再|已移除"
)


def upgrade() -> None:
    db = op.get_bind()
    _add_columns()
    _convert_assertions(db)
    _convert_verdicts(db)
    op.drop_table("retractions")
    op.create_table(
        "endings",
        *(sa.Column(name, sa.String(), primary_key=True) for name in ("origin", "id", "assertion_id")),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("pair", "relation_id", "reason")),
        sa.Column("rank", sa.Integer(), nullable=False),
    )
    op.create_index("ix_endings_id", "endings", ["id"])
    op.create_index("ix_endings_pair", "endings", ["pair"])
    # Opening the workspace then finds the locators and derives the graph again.
    db.execute(sa.text("UPDATE relkg_state SET unweighed = EXISTS (SELECT 1 FROM relations)"))


def _add_columns() -> None:
    for name in ("qualifiers", "locator", "why"):
        op.add_column("assertions", sa.Column(name, sa.String()))
    op.add_column("assertions", sa.Column("is_ending", sa.Boolean(), nullable=False, server_default=sa.false()))
    for table in ("relations", "edges"):
        op.add_column(table, sa.Column("exceptions", sa.JSON(), nullable=False, server_default="[]"))
        for name in ("since", "until", "deadline", "recipient"):
            op.add_column(table, sa.Column(name, sa.String()))
    op.add_column("edges", sa.Column("flags", sa.JSON(), nullable=False, server_default="[]"))


def _convert_assertions(db: sa.Connection) -> None:
    scoped = db.execute(sa.text("SELECT id, context_hint FROM assertions WHERE context_hint <> ''")).all()
    rows = [{"id": id, "qualifiers": json.dumps({"context_hint": hint}, ensure_ascii=False)} for id, hint in scoped]
    _update(db, "UPDATE assertions SET qualifiers = :qualifiers WHERE id = :id", rows)
    op.drop_column("assertions", "context_hint")
    denials = db.execute(sa.text("SELECT id, evidence FROM assertions WHERE is_negated")).all()
    rows = [{"id": id} for id, evidence in denials if _ENDING.search(_own_words(evidence))]
    _update(db, "UPDATE assertions SET is_ending = true WHERE id = :id", rows)
    db.execute(sa.text("UPDATE assertions SET why = set_aside, set_aside = 'failed_gate' WHERE set_aside IS NOT NULL"))
    rows = [{"why": why, "code": code} for why, code in _CODES.items()]
    _update(db, "UPDATE assertions SET set_aside = :code WHERE why = :why", rows)


def _own_words(evidence: str) -> str:
    """Of a quoted list, only the lead-in and the last item are about the assertion."""
    first, *rest = evidence.splitlines() or [""]
    return f"{first} {rest[-1]}" if rest and first.rstrip().endswith(":") else evidence


def _convert_verdicts(db: sa.Connection) -> None:
    log = db.execute(sa.text("SELECT id, batch, act FROM decisions")).all()
    acts = [(id, batch, json.loads(act)) for id, batch, act in log]
    by_hand = set(db.scalars(sa.text("SELECT id FROM assertions WHERE engine = 'reviewer'")))
    quoted = {batch for _, batch, act in acts if act["action"] == "restore" and act["assertion"] in by_hand}
    splits = {batch for _, batch, act in acts if act["action"] == "split"}
    rows = []
    for id, batch, act in acts:
        saw_only_denials = act.get("seen_against") and not act["seen_for"] and not act["stated"]
        if saw_only_denials and act["sources"]:
            change = {"denied": True}  # A corrected denial is still a denial.
        elif saw_only_denials and act["action"] == "accept" and batch not in splits:
            change = {"stated": True}  # To overrule a denial is to state the relation.
        elif act["action"] == "accept" and batch in quoted:
            change = {"stated": False}  # A relation that was added with a quote rests on that quote.
        else:
            continue
        rows.append({"id": id, "act": json.dumps(act | change, ensure_ascii=False)})
    _update(db, "UPDATE decisions SET act = :act WHERE id = :id", rows)


def _update(db: sa.Connection, statement: str, rows: list[dict]) -> None:
    if rows:
        db.execute(sa.text(statement), rows)
