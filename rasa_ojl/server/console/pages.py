"""Serves the two pages and their files. They hold no data, so they need no token."""

import hashlib
from pathlib import Path
from typing import Any

from sanic import Blueprint, response
from sanic.request import Request

from rasa_ojl.learning.runtime import runtime

STATIC = Path(__file__).parent / "static"
# Not `mimetypes`, which follows the machine's own settings: a module of the wrong type is not run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    # With Trusted Types and no policy, the browser itself refuses to parse a string as markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def add_pages(blueprint: Blueprint) -> None:
    @blueprint.get("/")
    async def console_page(request: Request) -> Any:
        return _file(request, "console.html")

    @blueprint.get("/chat")
    async def chat_page(request: Request) -> Any:
        if runtime().live.config.chat_page == "off":
            return response.text("The chat page is switched off.", 404)
        return _file(request, "chat.html")

    @blueprint.get("/static/<name>")
    async def static_file(request: Request, name: str) -> Any:
        return _file(request, name)


def _file(request: Request, name: str) -> Any:
    path = next((each for each in STATIC.iterdir() if each.name == name), None)
    if path is None or path.suffix not in _TYPES:
        return response.text("There is no such file.", 404)
    content = path.read_bytes()
    headers = _HEADERS | {"ETag": f'"{hashlib.sha256(content).hexdigest()[:20]}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return response.empty(304, headers)
    return response.raw(content, 200, headers, f"{_TYPES[path.suffix]}; charset=utf-8")
