"""`rasa ojl init`: copies a starter assistant."""

import argparse
import shutil
from pathlib import Path

from rasa_ojl.bundle import bundled
from rasa_ojl.cli import common
from rasa_ojl.errors import OjlError

TEMPLATES = ("cooking", "support")


def register(command: common.Register) -> None:
    parser = command("init", init, "Create a starter assistant.")
    parser.add_argument("folder", metavar="DIR", type=Path, help="A new or empty folder.")
    parser.add_argument(
        "--template", choices=TEMPLATES, default="cooking",
        help="cooking finds recipes; support starts with no answers. Default: cooking.",
    )  # fmt: skip
    common.add_yes(parser)


def init(args: argparse.Namespace) -> None:
    folder = args.folder
    try:
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise OjlError(
                f"{folder} is not empty. Name a new folder, or use `rasa ojl add` there."
            )
        create(folder, args.template)
    except OSError as error:
        raise OjlError(
            f"Cannot write to {folder} ({error.strerror}). Name another folder."
        ) from None
    print(f"Created the {args.template} assistant. Start it with:\n  cd {folder} && rasa ojl run")


def create(folder: Path, template: str) -> None:
    from rasa_ojl.cli.starter import write_cooking_data, write_domain

    def copy(source: Path, target: Path) -> None:
        # Contents only: an installed package's files may be read-only.
        for path in source.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                (target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target / path.relative_to(source))

    templates = bundled("project_template")
    for layer in ("plugin", "common", template):
        copy(templates / layer, folder)
    write_domain(
        [templates / layer / "domain.yml" for layer in (template, "common", "plugin")], folder
    )
    (folder / "actions").mkdir()
    shutil.copyfile(bundled("actions") / "__init__.py", folder / "actions" / "__init__.py")
    if template == "cooking":
        for package in ("actions", "custom_components"):
            copy(bundled(package), folder / package)
        write_cooking_data(folder)
