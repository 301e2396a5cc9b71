"""The shop's business rules.

The agent draws no random numbers and sees only what the customer has stated, so the right reply
always follows from the visible dialogue.
"""

from rasa_ojl.simulation.support.acts import Act, Reply

ORDER_TASKS = ("invoice", "logistics", "return", "exchange")
_NEED_PHONE = ("return", "exchange")
_NEW_QUESTIONS = ("ask", "verify", "browse", "compare")
_CONTINUATIONS = ("switch", "follow_up", "name_feature", "name_product", "name_pair")


class Agent:
    """Answers one dialogue, and asks for whatever a request still lacks."""

    def __init__(self) -> None:
        self.subject: tuple[int, ...] = ()
        """The product or pair under discussion."""
        self.feature: str | None = None
        self.knows_order = False
        self._knows_phone = False
        self._comparing = False
        self._order_task = ""

    def reply(self, act: Act) -> Reply:
        if act.kind in _NEW_QUESTIONS:
            self._open(act)
            return self._about_products()
        if act.kind in _CONTINUATIONS:
            self._continue(act)
            return self._about_products()
        if act.kind in (*ORDER_TASKS, "name_order", "name_phone"):
            return self._about_order(act)
        return Reply(act.topic or act.kind)

    def _open(self, act: Act) -> None:
        self._comparing = act.kind == "compare"
        self.feature = act.topic
        if not self._comparing and len(self.subject) == 2:
            # After a comparison, "it" could be either product.
            self.subject = ()
        self._take(act.products)

    def _continue(self, act: Act) -> None:
        self.feature = act.topic or self.feature
        self._take(act.products)

    def _take(self, products: tuple[int, ...]) -> None:
        if self._comparing and len(self.subject) == len(products) == 1:
            self.subject += products
        elif products:
            self.subject = products

    def _about_products(self) -> Reply:
        if not self.subject:
            return Reply("which_pair" if self._comparing else "which_product")
        if self._comparing and len(self.subject) == 1:
            return Reply("which_other")
        if self.feature is None:
            return Reply("which_feature")
        verb = "compare" if self._comparing else "tell"
        return Reply(f"{verb}_{self.feature}", tuple(sorted(self.subject)))

    def _about_order(self, act: Act) -> Reply:
        if act.kind in ORDER_TASKS:
            self._order_task = act.kind
        self.knows_order |= act.gives_order
        self._knows_phone |= act.kind == "name_phone"
        if not self.knows_order:
            return Reply("which_order")
        if self._order_task in _NEED_PHONE and not self._knows_phone:
            return Reply("which_phone")
        return Reply(self._order_task)
