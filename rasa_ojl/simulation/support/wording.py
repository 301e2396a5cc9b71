"""Puts acts and replies into words."""

from random import Random

from rasa_ojl.simulation.dialogues import Exchange
from rasa_ojl.simulation.support.acts import Act, Reply
from rasa_ojl.simulation.support.script import Feeling, Paraphrases, Script


class Wording:
    """Draws a paraphrase for the customer, sometimes with a feeling that the agent must heed."""

    def __init__(self, script: Script, emotion: float, random: Random) -> None:
        self._script = script
        self._emotion = emotion
        self._random = random

    def exchange(self, act: Act, reply: Reply) -> Exchange:
        if act.kind == "feeling":
            voiced = self._script.feelings[reply.key]
            return Exchange(self._draw(voiced.says), voiced.reply)
        user = self._request(act)
        bot = _name_products(self._script.replies[reply.key], reply.products)
        if feeling := self._feeling(reply):
            return Exchange(f"{self._draw(feeling.says)} {user}", f"{feeling.opening} {bot}")
        return Exchange(user, bot)

    def _feeling(self, reply: Reply) -> Feeling | None:
        if self._random.random() >= self._emotion:
            return None
        fitting = [each for each in self._script.feelings.values() if reply.key in each.before]
        return self._random.choice(fitting) if fitting else None

    def _request(self, act: Act) -> str:
        requests = self._script.requests
        text = self._draw(self._templates(act))
        if act.topic:
            for part in ("noun", "more"):
                if f"<{part}>" in text:
                    words = self._draw(self._script.features[act.topic][part])
                    text = text.replace(f"<{part}>", words)
        if "<order>" in text:
            order = requests["numbered_order" if act.gives_order else "order"]
            text = text.replace("<order>", self._draw(order))
        if len(act.products) < ("<a>" in text) + ("<b>" in text):
            # Subject ellipsis: the first product goes unnamed.
            text = text.replace("<a>", self._draw(requests["pronoun"])).replace("<b>", "<a>")
        return _name_products(text, act.products)

    def _templates(self, act: Act) -> Paraphrases:
        requests = self._script.requests
        forms = self._script.features[act.topic] if act.topic else {}
        if act.kind in ("ask", "verify"):
            return forms[act.kind]
        if act.kind != "compare":
            return requests[act.kind]
        if not act.topic:
            return requests["compare_pair" if act.products else "compare"]
        if not act.products:
            return requests["compare_feature"]
        if len(act.products) == 1:
            return forms["versus"]
        return forms["versus"] + requests["compare_feature_pair"]

    def _draw(self, paraphrases: Paraphrases) -> str:
        return self._random.choice(self._random.choice(paraphrases))


def _name_products(text: str, products: tuple[int, ...]) -> str:
    for marker, number in zip(("<a>", "<b>"), products, strict=False):
        text = text.replace(marker, f"$product_{number}$")
    return text
