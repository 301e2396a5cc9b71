"""`rasa ojl run`: trains if needed, then serves Rasa, the actions and the learner."""

import argparse
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

from rasa_ojl.cli import common
from rasa_ojl.errors import ModelError, OjlError, SettingError

_SOURCES = ("config.yml", "domain.yml", "domain", "data")


def register(command: common.Register) -> None:
    from rasa.cli.arguments.run import set_run_arguments

    parser = command("run", run, "Train if needed, then serve Rasa, the actions and the learner.")
    set_run_arguments(parser)
    parser.add_argument("--actions", default="actions", help="The assistant's own actions package.")
    parser.set_defaults(interface="127.0.0.1")


def run(args: argparse.Namespace) -> None:
    from rasa.core.utils import AvailableEndpoints

    database, _ = common.open_store()
    with database.write():
        pass
    database.engine.dispose()
    _check_port(args.interface, args.port)
    for option in ("endpoints", "credentials"):
        given = getattr(args, option)
        if given not in (None, f"{option}.yml") and not Path(given).exists():
            raise SettingError(f"There is no file {given}. Correct --{option}.")
        setattr(args, option, given or f"{option}.yml")
    endpoints = AvailableEndpoints.read_endpoints(args.endpoints)
    if "LearningTrackerStore" not in str(endpoints.tracker_store and endpoints.tracker_store.type):
        raise SettingError(
            f"{args.endpoints} does not use rasa_ojl.LearningTrackerStore, so nothing would be "
            "learned. Run `rasa ojl add`."
        )
    if not (args.remote_storage or endpoints.model):
        _ensure_model(Path(getattr(args, "model-as-positional-argument", None) or args.model), args)
    _serve(args, endpoints)


def _check_port(interface: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in interface else socket.AF_INET
    try:
        socket.create_server((interface, port), family=family).close()
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise OjlError(
            f"Cannot listen on {interface}:{port} ({cause}). Choose another --port."
        ) from None


def _ensure_model(model: Path, args: argparse.Namespace) -> None:
    args.model = str(model)
    if model != Path("models"):
        if not model.is_file() and not any(model.glob("*.tar.gz")):
            raise ModelError(f"There is no model at {model}. Run `rasa train`, or drop --model.")
        return
    trained = max((path.stat().st_mtime for path in model.glob("*.tar.gz")), default=0)
    sources = [path for name in _SOURCES for path in (Path(name), *Path(name).rglob("*"))]
    if trained and all(path.stat().st_mtime <= trained for path in sources if path.is_file()):
        return
    # In a process of its own, so that the server does not keep training's memory.
    domain = [] if Path("domain.yml").exists() or not Path("domain").is_dir() else ["-d", "domain"]
    if subprocess.run([sys.executable, "-m", "rasa", "train", *domain]).returncode:
        raise ModelError("Training failed. Put right what is reported above, and run this again.")


def _serve(args: argparse.Namespace, endpoints: Any) -> None:
    from rasa.core.run import serve_application
    from rasa.shared.utils.common import minimal_kwargs
    from rasa.utils.common import configure_logging_and_warnings
    from rasa.utils.io import configure_colored_logging
    from rasa.utils.log_utils import configure_structlog

    from rasa_ojl.server.local_actions import LocalActions

    # Rasa has done this for `rasa ojl`, but not for `rasa-ojl`; its default logs every message.
    if not hasattr(args, "loglevel"):
        configure_logging_and_warnings()
        configure_colored_logging(None)
        configure_structlog()

    async def check_loaded(app: Any, loop: Any) -> None:
        if not app.ctx.agent.is_ready() and not endpoints.model:
            raise SystemExit(f"Error: The model at {args.model} did not load. Run `rasa train`.")

    endpoints.action = LocalActions(endpoints.action, args.actions)
    has_credentials = Path(args.credentials).exists()
    options = minimal_kwargs(vars(args), serve_application) | {
        "channel": args.connector or (None if has_credentials else "rest"),
        "credentials": args.credentials if has_credentials else None,
        "endpoints": endpoints,
        "server_listeners": [(check_loaded, "after_server_start")],
    }
    serve_application(args.model, **options)
