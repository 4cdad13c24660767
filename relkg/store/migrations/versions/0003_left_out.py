"""A document says what was left out of it."""

from __future__ import annotations

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("documents", sa.Column("left_out", sa.JSON(), nullable=False, server_default="[]"))
