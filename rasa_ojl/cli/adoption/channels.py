"""Which channels can push. Rasa's own are listed, since importing any one imports them all."""

from rasa_ojl.cli.adoption.components import class_named

BUILT_IN = {
    **dict.fromkeys(("callback", "facebook", "rocketchat", "slack", "socketio"), True),
    **dict.fromkeys(("telegram", "twilio", "webexteams"), True),
    **dict.fromkeys(("botframework", "cmdline", "hangouts", "mattermost", "rasa"), False),
    **dict.fromkeys(("rest", "twilio_voice"), False),
}


def pushes(name: str) -> bool | None:
    """None if a key of credentials.yml names no channel."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    from rasa_ojl.server.outputs import can_push

    channel = class_named(name)
    # Not constructed, since a channel may contact its service when it is.
    return channel and can_push(object.__new__(channel))
