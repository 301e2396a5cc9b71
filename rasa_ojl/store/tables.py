"""The schema. Every change to it needs a migration in `migrations/versions`."""

from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData()

PENDING, SHARED, WITHDRAWN, ERASED = "pending", "shared", "withdrawn", "erased"
BY_KNOWLEDGE, BY_VOTES = "(knowledge base)", "(votes)"


class AnyText(sa.TypeDecorator):
    """Takes any string that a client can send: PostgreSQL refuses NUL, and all, lone surrogates."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Any) -> str | None:
        return value and value.encode(errors="replace").decode().replace("\0", "\ufffd")


def _table(name: str, *columns: Any) -> sa.Table:
    # Ids are never reused: caches and model versions go on referring to deleted rows.
    key = sa.Column("id", sa.Integer, primary_key=True)
    return sa.Table(name, metadata, key, *columns, sqlite_autoincrement=True)


def _column(name: str, type_: Any, *args: Any, **options: Any) -> sa.Column:
    return sa.Column(name, type_, *args, **{"nullable": False, **options})


def _optional(name: str, type_: Any, *args: Any, **options: Any) -> sa.Column:
    return sa.Column(name, type_, *args, **options)


state = _table(
    "ojl_state",
    # Raised first in every write, so writers take turns and revisions commit in order.
    _column("revision", sa.BigInteger),
    _optional("learner_seen_at", sa.Float),
    # The revisions at which servers last had to rebuild their models, and reread their tickets.
    _optional("purged", sa.BigInteger),
    _optional("pruned", sa.BigInteger),
    # What happened before the first time is never collected; before the second, it all has been.
    _optional("collected_from", sa.Float),
    _optional("recovered_at", sa.Float),
    _optional("chat_key", sa.Text),
)

lessons = _table(
    "ojl_lessons",
    _column("kind", sa.Text),
    _optional("digest", sa.Text, unique=True),
    _column("text", AnyText),
    _column("body", sa.JSON),
    _column("status", sa.Text),
    _optional("concern", AnyText),
    _optional("approved_by", AnyText),
    _column("corrected", sa.Boolean, default=False),
    _column("revision", sa.BigInteger, index=True),
    _column("taught", sa.BigInteger, default=0),
    _column("approved", sa.BigInteger, default=0),
    _column("created_at", sa.Float),
    _optional("shared_at", sa.Float, index=True),
    _optional("expires_at", sa.Float, index=True),
    sa.Index("ix_ojl_lessons_status", "status", "kind", "taught"),
    sa.Index("ix_ojl_lessons_review", "status", "corrected", "id"),
    sa.Index("ix_ojl_lessons_approver", "approved_by", "status", "id"),
    sa.Index("ix_ojl_lessons_approved", "approved_by", "shared_at"),
)

evidence = _table(
    "ojl_evidence",
    _column("lesson_id", sa.Integer, sa.ForeignKey(lessons.c.id), index=True),
    _column("sender", AnyText),
    _column("message_id", AnyText),
    _column("kind", sa.Text),
    _column("confirmed", sa.Boolean, default=False),
    _column("revision", sa.BigInteger),
    _column("created_at", sa.Float, index=True),
    sa.Index("ix_ojl_evidence_sender", "sender", "message_id"),
)

meanings = _table(
    "ojl_meanings",
    _column("lesson_id", sa.Integer, sa.ForeignKey(lessons.c.id)),
    _column("digest", sa.Text),
    _column("vector", sa.LargeBinary),
    sa.UniqueConstraint("lesson_id", "digest"),
)

collected = _table(
    "ojl_collected",
    _column("digest", sa.Text, unique=True),
    _column("created_at", sa.Float, index=True),
)

forgotten = _table(
    "ojl_forgotten", _column("digest", sa.Text, unique=True), _column("created_at", sa.Float)
)

audit = _table(
    "ojl_audit",
    _column("actor", AnyText),
    _column("action", sa.Text),
    _optional("lesson_id", sa.Integer, index=True),
    _optional("detail", AnyText),
    _column("created_at", sa.Float),
)

blobs = _table(
    "ojl_blobs", _column("digest", sa.Text, unique=True), _column("data", sa.LargeBinary)
)

versions = _table(
    "ojl_versions",
    _column("model", sa.Text),
    _column("base", sa.Text),
    _column("number", sa.Integer),
    _column("status", sa.Text),
    _column("snapshot", sa.BigInteger),
    _column("files", sa.JSON),
    _column("scores", sa.JSON),
    _column("trained_on", sa.JSON),
    _column("mastered", sa.JSON),
    _column("revision", sa.BigInteger, index=True),
    _column("created_at", sa.Float),
    # On a base: when a server last loaded it, and the revision that the learner has dealt with.
    _optional("loaded_at", sa.Float),
    _optional("examined", sa.BigInteger),
    sa.UniqueConstraint("model", "base", "number"),
)

tickets = _table(
    "ojl_tickets",
    _column("sender", AnyText),
    _column("message_id", AnyText),
    _column("question", AnyText),
    _column("reason", sa.Text),
    _column("status", sa.Text, index=True),
    _optional("operator", AnyText),
    _optional("holds_until", sa.Float, index=True),
    _column("route", sa.JSON),
    _column("context", sa.JSON),
    _column("announced", sa.Boolean, default=False, index=True),
    _column("revision", sa.BigInteger, index=True),
    _column("created_at", sa.Float, index=True),
    _optional("closed_at", sa.Float),
    sa.UniqueConstraint("sender", "message_id"),
)

messages = _table(
    "ojl_messages",
    _column("ticket_id", sa.Integer, sa.ForeignKey(tickets.c.id), index=True),
    _column("speaker", sa.Text),
    _optional("operator", AnyText),
    _column("text", AnyText),
    _column("queued", sa.Boolean, index=True),
    _column("created_at", sa.Float),
)

checks = _table(
    "ojl_checks",
    _column("sender", AnyText, index=True),
    _column("message_id", AnyText),
    _column("question", AnyText),
    _column("context", sa.JSON),
    _column("check_rate", sa.Float),
    _optional("was_right", sa.Boolean, index=True),
    _optional("operator", AnyText),
    _column("created_at", sa.Float),
)

tallies = _table(
    "ojl_tallies",
    _column("day", sa.Text),
    _column("name", sa.Text),
    _column("count", sa.BigInteger),
    sa.UniqueConstraint("day", "name"),
)

operators = _table(
    "ojl_operators",
    _column("name", AnyText, unique=True),
    _column("token_digest", sa.Text, unique=True),
    _column("created_at", sa.Float),
)
