"""A customer who works through a few scenarios with the agent."""

from collections.abc import Sequence
from random import Random

from rasa_ojl.simulation.support.acts import Act, Reply
from rasa_ojl.simulation.support.agent import ORDER_TASKS, Agent
from rasa_ojl.simulation.support.script import Level, Script

MAX_PRODUCTS = 3
"""Replies name products by number, so this limit sets the number of distinct replies."""

_QUESTIONS = {
    "payment": ("payment_methods", "how_to_buy", "instalments", "payment_time"),
    "delivery": ("courier", "delivery_time", "delivery_fee"),
}
_FAULT_FEELINGS = {
    "system_error": "bad_system",
    "nfc_error": "bad_nfc",
    "network_error": "bad_network",
}
_GENERAL_COMPLAINTS = ("too_dear", "poor_quality", "slow_service")


class Customer:
    """Plays one dialogue. It reads the agent's state only for what both sides have heard."""

    def __init__(self, script: Script, level: Level, random: Random) -> None:
        self._level = level
        self._random = random
        self._features = list(script.features)
        self._comparable = [name for name, forms in script.features.items() if "versus" in forms]
        self._agent = Agent()
        self._products_named = 0
        self._steps: list[tuple[Act, Reply]] = []

    def converse(self) -> list[tuple[Act, Reply]]:
        if self._chance(0.25):
            self._say(Act("greet"))
        for scenario in self._plan():
            self._play(scenario)
        if self._chance(0.25):
            self._say(Act("goodbye"))
        return self._steps

    def _plan(self) -> list[str]:
        lengths = self._level.lengths
        (length,) = self._random.choices(range(1, len(lengths) + 1), lengths)
        weights = dict(self._level.scenarios)
        plan = []
        for _ in range(length):
            (scenario,) = self._random.choices(list(weights), list(weights.values()))
            plan.append(scenario)
            # People come back to products, but do not return one order twice.
            if scenario not in ("product", "verify", "compare"):
                del weights[scenario]
        return plan

    def _play(self, scenario: str) -> None:
        if scenario in ("product", "verify"):
            self._enquire("ask" if scenario == "product" else "verify")
        elif scenario == "compare":
            self._compare()
        elif scenario in _QUESTIONS:
            for kind in self._random.sample(_QUESTIONS[scenario], self._random.randint(1, 2)):
                self._say(Act(kind))
        elif scenario in ORDER_TASKS:
            self._see_to_order(scenario)
        elif scenario in _FAULT_FEELINGS:
            self._report(scenario)
        elif scenario == "praise":
            self._say(Act("feeling", "praise"))
        else:
            self._say(Act("feeling", self._random.choice(_GENERAL_COMPLAINTS)))

    def _enquire(self, kind: str) -> None:
        if kind == "ask" and self._chance(0.2):
            self._say(Act("browse", products=self._other_product()))
        else:
            named = self._other_product() if self._chance(0.7) else ()
            self._say(Act(kind, self._other_feature(self._features), named))
        for _ in range(self._random.randint(0, 3)):
            feature = self._other_feature(self._features)
            draw = self._random.random()
            if draw < 0.4:
                self._say(Act(kind, feature))
            elif draw < 0.55:
                self._say(Act("follow_up", feature))
            elif draw < 0.9:
                self._say(Act("switch", products=self._other_product()))
            else:
                self._say(Act(kind, feature, self._other_product()))

    def _compare(self) -> None:
        feature = self._other_feature(self._comparable) if self._chance(0.75) else None
        if len(self._agent.subject) == 1 and self._chance(0.6):
            # "Is it cheaper than ...?", or "Which is cheaper?" with the rival still to be named.
            products = self._other_product() if self._chance(0.7) else ()
        elif self._agent.subject or self._chance(0.7):
            products = self._pair()
        else:
            products = ()
        self._say(Act("compare", feature, products))
        for _ in range(self._random.randint(0, 2)):
            kind = self._random.choice(("compare", "follow_up"))
            self._say(Act(kind, self._other_feature(self._comparable)))

    def _see_to_order(self, task: str) -> None:
        self._say(Act(task, gives_order=not self._agent.knows_order and self._chance(0.3)))

    def _report(self, fault: str) -> None:
        self._say(Act(fault))
        if self._level.emotion and self._chance(0.35):
            self._say(Act("feeling", _FAULT_FEELINGS[fault]))
        if fault == "system_error" and self._chance(0.6):
            self._say(Act("how_to_update"))
        # As in the paper's Table 7, some give up on a faulty phone.
        settled = any(act.kind in ("return", "exchange") for act, _ in self._steps)
        if not settled and self._chance(0.25):
            self._see_to_order(self._random.choice(("return", "exchange")))

    def _say(self, act: Act) -> None:
        """Makes a request, then answers the agent's questions until it is met."""
        reply = self._agent.reply(act)
        self._steps.append((act, reply))
        if reply.key in ("which_product", "which_other"):
            self._say(Act("name_product", products=self._missing_product(reply)))
        elif reply.key == "which_pair":
            self._say(Act("name_pair", products=self._pair()))
        elif reply.key == "which_feature":
            features = self._comparable if len(self._agent.subject) == 2 else self._features
            self._say(Act("name_feature", self._random.choice(features)))
        elif reply.key == "which_order":
            self._say(Act("name_order", gives_order=True))
        elif reply.key == "which_phone":
            self._say(Act("name_phone"))

    def _missing_product(self, question: Reply) -> tuple[int, ...]:
        if question.key == "which_product" and self._products_named:
            return (self._random.randint(1, self._products_named),)
        return self._other_product()

    def _other_product(self) -> tuple[int, ...]:
        subject = self._agent.subject
        return (self._product(besides=subject if len(subject) == 1 else ()),)

    def _pair(self) -> tuple[int, ...]:
        first = self._product(besides=())
        return first, self._product(besides=(first,))

    def _product(self, besides: tuple[int, ...]) -> int:
        known = [number for number in range(1, self._products_named + 1) if number not in besides]
        if known and (self._products_named == MAX_PRODUCTS or self._chance(0.3)):
            return self._random.choice(known)
        self._products_named += 1
        return self._products_named

    def _other_feature(self, features: Sequence[str]) -> str:
        return self._random.choice([name for name in features if name != self._agent.feature])

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability
