from typing import Any

from sanic import Blueprint


def add_console(blueprint: Blueprint, on_new_message: Any) -> None:
    pass
