"""Edges hold what tells a change, removed edges keep their names, and the total spent outlives its documents."""

from __future__ import annotations

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    db = op.get_bind()
    for table in ("relations", "edges"):
        op.add_column(table, sa.Column("note", sa.String()))
        op.add_column(table, sa.Column("locators", sa.JSON(), nullable=False, server_default="[]"))
        op.add_column(table, sa.Column("quotes_digest", sa.String()))
    for name in ("decided_by", "decided_at"):
        op.add_column("edges", sa.Column(name, sa.String()))
    for name in ("subject_type", "object_type", "documents"):
        op.add_column("edges", sa.Column(name, sa.String(), nullable=False, server_default=""))
    db.execute(
        sa.text("UPDATE edges SET documents = coalesce((SELECT documents FROM relations WHERE id = edges.id), '')")
    )
    op.create_table(
        "removed_edges",
        sa.Column("edge_id", sa.String(), nullable=False, index=True),
        sa.Column("document_id", sa.String(), sa.ForeignKey("documents.id", ondelete="CASCADE"), index=True),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("subject", "relation_type", "object")),
    )
    for name in ("calls", "prompt_tokens", "completion_tokens"):
        op.add_column("relkg_state", sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
        db.execute(sa.text(f"UPDATE relkg_state SET {name} = (SELECT coalesce(sum({name}), 0) FROM documents)"))
    # Opening the workspace then derives the graph again.
    db.execute(sa.text("UPDATE relkg_state SET unweighed = unweighed OR EXISTS (SELECT 1 FROM relations)"))
