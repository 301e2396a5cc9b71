"""The chats that a person holds, and those with replies to deliver."""

from collections.abc import Iterable

from rasa_ojl.store.tickets import Presence


class Chats:
    """Never changed once made, so that any thread can read it without a lock."""

    def __init__(self, tickets: Iterable[Presence] = ()) -> None:
        latest = {ticket.id: ticket for ticket in tickets}.values()
        self.tickets = [t for t in latest if t.holds_until is not None or t.has_mail]
        self.held = {t.sender for t in self.tickets if t.holds_until is not None}
        self.routes = {(t.sender, t.route["channel"]) for t in self.tickets if t.has_mail}
        self.with_mail = {sender for sender, _ in self.routes}
