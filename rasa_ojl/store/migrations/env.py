"""Alembic's entry point. `Database` hands it an open connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="ojl_schema")
context.run_migrations()
