"""Documents know where they came from, are read again in one step, and have a history."""

from __future__ import annotations

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_HALF_READ_AGAIN = """
UPDATE documents SET rereading = true WHERE status != 'done' AND EXISTS (
    SELECT 1 FROM assertions JOIN passages ON passages.document_id = assertions.document_id AND number = passage
    WHERE assertions.document_id = documents.id AND passages.status != 'done' AND engine NOT IN ('import', 'reviewer')
)
"""


def upgrade() -> None:
    op.add_column("documents", sa.Column("source", sa.String))
    op.add_column("documents", sa.Column("queued_by", sa.String, nullable=False, server_default=""))
    op.add_column("documents", sa.Column("rereading", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute(_HALF_READ_AGAIN)
    op.create_table(
        "document_log",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.String, nullable=False, index=True) for name in ("document_id", "name_digest")),
        *(sa.Column(name, sa.String, nullable=False) for name in ("action", "earlier_name", "made_at", "made_by")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("gained", "lost", "changed")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("accepted_lost", "to_review")),
    )
