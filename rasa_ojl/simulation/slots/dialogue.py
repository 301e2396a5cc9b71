"""One dialogue of the paper's scenario (its section 5.1): a request, and at most one repair."""

from dataclasses import dataclass
from random import Random

from rasa_ojl.learning.collector import RETRACTION, Outcome, carry_on, correction
from rasa_ojl.records import Example
from rasa_ojl.simulation.slots.assistant import Assistant
from rasa_ojl.simulation.slots.users import Noise, User, mistaken
from rasa_ojl.slots.repair import TYPES_OFFERED


@dataclass(frozen=True)
class Dialogue:
    heard: Example
    rephrase: str | None = None
    click: str | None = None
    corrected: Example | None = None
    """The second reading that the assistant offered, if it came to one."""


@dataclass(frozen=True)
class Scenario:
    assistant: Assistant
    opening: str
    rng: Random
    noise: Noise = Noise()

    def play(self, user: User, message_id: str) -> Dialogue:
        assistant, noise = self.assistant, self.noise
        heard = assistant.hear(user.sender, user.request)
        if self._happens(noise.leave):
            return Dialogue(heard)
        if user.accepts(heard) or self._happens(noise.overlook):
            assistant.collect(user.sender, carry_on(message_id, heard))
            return Dialogue(heard)
        if self._happens(noise.wrong):
            user = mistaken(user, assistant.reader.primer, self.rng)
            if user.accepts(heard):
                assistant.collect(user.sender, carry_on(message_id, heard))
                return Dialogue(heard)

        dialogue = self._repair(user, heard)
        if dialogue.corrected is None:
            return dialogue
        assistant.collect(user.sender, correction(message_id, heard, dialogue.corrected))
        repaired = user.accepts(dialogue.corrected)
        if not (repaired or self._happens(noise.leave) or self._happens(noise.overlook)):
            # A second complaint takes the correction back. The user then leaves.
            assistant.collect(user.sender, Outcome(RETRACTION, message_id, {}))
        return dialogue

    def _repair(self, user: User, heard: Example) -> Dialogue:
        reader, click = self.assistant.reader, None
        negation = next(iter(reader.primer.cues.negative), "without")
        rephrase = user.rephrase(heard, self.opening, negation, self.rng)
        proposal = self.assistant.repair(heard, rephrase)
        if proposal and (asked := proposal.question) and not self._happens(self.noise.leave):
            offered = reader.likeliest_types(heard.text, asked, heard.requested)[:TYPES_OFFERED]
            if click := user.click(asked, offered):
                proposal = proposal.answer(click, reader)
        if proposal is None or proposal.question or proposal.example == heard:
            return Dialogue(heard, rephrase, click)
        return Dialogue(heard, rephrase, click, proposal.example)

    def _happens(self, chance: float) -> bool:
        return self.rng.random() < chance
