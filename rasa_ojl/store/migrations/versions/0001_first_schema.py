"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "ojl_audit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("lesson_id", sa.Integer(), nullable=True),
        sa.Column("detail", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_ojl_audit_lesson_id"), "ojl_audit", ["lesson_id"], unique=False)
    op.create_table(
        "ojl_blobs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "ojl_checks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("context", sa.JSON(), nullable=False),
        sa.Column("check_rate", sa.Float(), nullable=False),
        sa.Column("was_right", sa.Boolean(), nullable=True),
        sa.Column("operator", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_ojl_checks_sender"), "ojl_checks", ["sender"], unique=False)
    op.create_index(op.f("ix_ojl_checks_was_right"), "ojl_checks", ["was_right"], unique=False)
    op.create_table(
        "ojl_collected",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_ojl_collected_created_at"), "ojl_collected", ["created_at"], unique=False
    )
    op.create_table(
        "ojl_forgotten",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "ojl_lessons",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("concern", sa.Text(), nullable=True),
        sa.Column("approved_by", sa.Text(), nullable=True),
        sa.Column("corrected", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("taught", sa.BigInteger(), nullable=False),
        sa.Column("approved", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("shared_at", sa.Float(), nullable=True),
        sa.Column("expires_at", sa.Float(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_ojl_lessons_approver", "ojl_lessons", ["approved_by", "status", "id"], unique=False
    )
    op.create_index("ix_ojl_lessons_approved", "ojl_lessons", ["approved_by", "shared_at"])
    op.create_index(op.f("ix_ojl_lessons_expires_at"), "ojl_lessons", ["expires_at"], unique=False)
    op.create_index(
        "ix_ojl_lessons_review", "ojl_lessons", ["status", "corrected", "id"], unique=False
    )
    op.create_index(op.f("ix_ojl_lessons_revision"), "ojl_lessons", ["revision"], unique=False)
    op.create_index(op.f("ix_ojl_lessons_shared_at"), "ojl_lessons", ["shared_at"], unique=False)
    op.create_index(
        "ix_ojl_lessons_status", "ojl_lessons", ["status", "kind", "taught"], unique=False
    )
    op.create_table(
        "ojl_operators",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("token_digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        sa.UniqueConstraint("token_digest"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "ojl_state",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("learner_seen_at", sa.Float(), nullable=True),
        sa.Column("purged", sa.BigInteger(), nullable=True),
        sa.Column("pruned", sa.BigInteger(), nullable=True),
        sa.Column("collected_from", sa.Float(), nullable=True),
        sa.Column("recovered_at", sa.Float(), nullable=True),
        sa.Column("chat_key", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "ojl_tallies",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("day", "name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "ojl_tickets",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("operator", sa.Text(), nullable=True),
        sa.Column("holds_until", sa.Float(), nullable=True),
        sa.Column("route", sa.JSON(), nullable=False),
        sa.Column("context", sa.JSON(), nullable=False),
        sa.Column("announced", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("closed_at", sa.Float(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("sender", "message_id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_ojl_tickets_announced"), "ojl_tickets", ["announced"], unique=False)
    op.create_index(op.f("ix_ojl_tickets_created_at"), "ojl_tickets", ["created_at"], unique=False)
    op.create_index(
        op.f("ix_ojl_tickets_holds_until"), "ojl_tickets", ["holds_until"], unique=False
    )
    op.create_index(op.f("ix_ojl_tickets_revision"), "ojl_tickets", ["revision"], unique=False)
    op.create_index(op.f("ix_ojl_tickets_status"), "ojl_tickets", ["status"], unique=False)
    op.create_table(
        "ojl_versions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("snapshot", sa.BigInteger(), nullable=False),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.Column("scores", sa.JSON(), nullable=False),
        sa.Column("trained_on", sa.JSON(), nullable=False),
        sa.Column("mastered", sa.JSON(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("loaded_at", sa.Float(), nullable=True),
        sa.Column("examined", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("model", "base", "number"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_ojl_versions_revision"), "ojl_versions", ["revision"], unique=False)
    op.create_table(
        "ojl_evidence",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("lesson_id", sa.Integer(), nullable=False),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["lesson_id"],
            ["ojl_lessons.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_ojl_evidence_created_at"), "ojl_evidence", ["created_at"], unique=False
    )
    op.create_index(op.f("ix_ojl_evidence_lesson_id"), "ojl_evidence", ["lesson_id"], unique=False)
    op.create_index(
        "ix_ojl_evidence_sender", "ojl_evidence", ["sender", "message_id"], unique=False
    )
    op.create_table(
        "ojl_messages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("ticket_id", sa.Integer(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("operator", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("queued", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["ticket_id"],
            ["ojl_tickets.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_ojl_messages_queued"), "ojl_messages", ["queued"], unique=False)
    op.create_index(op.f("ix_ojl_messages_ticket_id"), "ojl_messages", ["ticket_id"], unique=False)
    op.execute("INSERT INTO ojl_state (id, revision) VALUES (1, 0)")
