"""Finds the top-level folders that ship with the package."""

from pathlib import Path

from rasa_ojl.errors import OjlError

_PACKAGE = Path(__file__).resolve().parent


def bundled(name: str) -> Path:
    """The folder `data`, `project_template`, `actions` or `custom_components`."""
    # A wheel has only `bundled`. Beside an installed package lie other people's folders.
    packed = _PACKAGE / "bundled"
    folder = (packed if packed.is_dir() else _PACKAGE.parent) / name
    if not folder.is_dir():
        raise OjlError(f"The bundled folder {folder} is missing. Reinstall rasa-ojl.")
    return folder
