"""Adds `rasa ojl`. Rasa looks for command-line plugins under this module name and no other."""

from typing import Any

import pluggy


class _Hooks:
    @pluggy.HookimplMarker("rasa")
    def refine_cli(self, subparsers: Any, parent_parsers: list[Any]) -> None:
        from rasa_ojl.cli.main import refine_cli

        refine_cli(subparsers, parent_parsers)


def init_hooks(manager: pluggy.PluginManager) -> None:
    manager.register(_Hooks())
