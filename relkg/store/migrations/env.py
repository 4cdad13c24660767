"""Runs the migrations on the connection that `Database` passes in."""

from alembic import context

from relkg.store.database import VERSION_TABLE
from relkg.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    render_as_batch=True,
)
context.run_migrations()
