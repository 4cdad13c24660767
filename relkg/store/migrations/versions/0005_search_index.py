"""The search index. `Database` fills it from the stored texts once all migrations have run."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_SQLITE = (
    "CREATE VIRTUAL TABLE sentence_index USING fts5"
    "(terms, content=sentences, content_rowid=id, tokenize=ascii, detail=none, columnsize=0)",
    "CREATE TRIGGER sentence_added AFTER INSERT ON sentences BEGIN"
    " INSERT INTO sentence_index (rowid, terms) VALUES (new.id, new.terms); END",
    "CREATE TRIGGER sentence_removed AFTER DELETE ON sentences BEGIN"
    " INSERT INTO sentence_index (sentence_index, rowid, terms) VALUES ('delete', old.id, old.terms); END",
)
_POSTGRESQL = (
    "CREATE INDEX sentence_index ON sentences USING gin (array_to_tsvector(string_to_array(terms, ' ')))"
    " WITH (gin_pending_list_limit = 256)",
)


def upgrade() -> None:
    op.create_table(
        "sentences",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column(
            "document_id", sa.String, sa.ForeignKey("documents.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("end", sa.Integer, nullable=False),
        sa.Column("is_heading", sa.Boolean, nullable=False),
        sa.Column("page", sa.Integer),
        sa.Column("locator", sa.String),
        sa.Column("terms", sa.String, nullable=False),
    )
    for statement in _SQLITE if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL:
        op.execute(statement)
