"""Operators and their tokens. Only a digest of each token is stored."""

import hmac
import os
import secrets
from typing import Any

import sqlalchemy as sa

from rasa_ojl.store.database import STATE_FOLDER, Database, Write, make_private_folder
from rasa_ojl.store.lessons import digest
from rasa_ojl.store.tables import operators

ADMIN = "admin"
TOKEN_FILE = STATE_FOLDER / "token"


def issue_token(write: Write, name: str) -> str:
    """Adds an operator, or replaces their token."""
    token = secrets.token_urlsafe(32)
    if not write.update(operators, operators.c.name == name, token_digest=digest(token)):
        write.insert(operators, name=name, token_digest=digest(token))
    return token


def ensure_token(database: Database) -> None:
    """On a first run without `OJL_TOKEN`, leaves the first operator's token in `TOKEN_FILE`."""
    if os.environ.get("OJL_TOKEN"):
        return
    with database.write() as write:
        if write.execute(operators.select()).first() is None:
            make_private_folder()
            TOKEN_FILE.touch(mode=0o600)
            TOKEN_FILE.write_text(issue_token(write, ADMIN) + "\n")


def operator_for(connection: Any, token: str) -> str | None:
    given = os.environ.get("OJL_TOKEN")
    if given and hmac.compare_digest(digest(token), digest(given)):
        return ADMIN
    name = sa.select(operators.c.name).where(operators.c.token_digest == digest(token))
    return connection.execute(name).scalar()
