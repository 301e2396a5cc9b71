"""The operators' console at `/ojl`, and the chat page at `/ojl/chat`."""

from typing import Any

from sanic import Blueprint

from rasa_ojl.server.console.chat import add_chat
from rasa_ojl.server.console.pages import add_pages


def add_console(blueprint: Blueprint, on_new_message: Any) -> None:
    add_pages(blueprint)
    add_chat(blueprint, on_new_message)
