from rasa_ojl.cli import common


def register(command: common.Register) -> None:
    pass
