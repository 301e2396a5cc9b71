from sanic import Blueprint


def add_monitoring(blueprint: Blueprint) -> None:
    pass
