"""Operators and their tokens. Only a digest of each token is stored."""

import hmac
import os
import secrets
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import DataError
from rasa_ojl.store.database import STATE_FOLDER, Database, Write, make_private_folder
from rasa_ojl.store.lessons import digest, log
from rasa_ojl.store.tables import operators, state
from rasa_ojl.text import fold

ADMIN = "admin"
TOKEN_FILE = STATE_FOLDER / "token"
MAX_NAME_CHARS = 60


def issue_token(write: Write, name: str) -> str:
    """Adds an operator, or replaces their token."""
    token = secrets.token_urlsafe(32)
    if not write.update(operators, operators.c.name == name, token_digest=digest(token)):
        write.insert(operators, name=name, token_digest=digest(token))
    return token


def names(connection: Any) -> list[dict[str, Any]]:
    rows = sa.select(operators.c.name, operators.c.created_at).order_by(operators.c.name)
    return [dict(row) for row in connection.execute(rows).mappings()]


def find(connection: Any, name: str) -> str | None:
    """The operator's name as it is stored, whatever the case or spacing of `name`."""
    known = (each["name"] for each in names(connection))
    return next((each for each in known if fold(each).split() == fold(name).split()), None)


def add(write: Write, name: str, actor: str) -> tuple[str, str]:
    """Gives an operator, new or not, a fresh token. Returns their name and the token."""
    name = find(write, name) or " ".join(name.split())
    # Names in brackets stand for what was shared with no operator, as in "(votes)".
    if not (name[:1].isalnum() and name.isprintable() and len(name) <= MAX_NAME_CHARS):
        raise DataError(
            f"{name[:MAX_NAME_CHARS]!r} cannot be a name. Start with a letter or a digit, and "
            f"use at most {MAX_NAME_CHARS} printable characters."
        )
    log(write, actor, "issued a token", detail=name)
    return name, issue_token(write, name)


def remove(write: Write, name: str, actor: str) -> str:
    """Their token stops working at once. What they approved keeps their name."""
    stored = find(write, name)
    if stored is None:
        raise DataError(f"There is no operator {name!r}. `rasa ojl operators` lists them.")
    write.execute(operators.delete().where(operators.c.name == stored))
    log(write, actor, "removed an operator", detail=stored)
    return stored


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


def chat_key(database: Database) -> str:
    """The secret with which every replica signs the chat page's sessions. Made on first use."""
    with database.read() as connection:
        if key := connection.scalar(sa.select(state.c.chat_key)):
            return key
    with database.write() as write:
        unset = state.c.chat_key.is_(None)
        write.execute(state.update().where(unset).values(chat_key=secrets.token_hex(32)))
        return write.execute(sa.select(state.c.chat_key)).scalar()
