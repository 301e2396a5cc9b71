"""Generates the five nested sets. The output is frozen, so that results stay comparable."""

from random import Random

from rasa_ojl.errors import SettingError
from rasa_ojl.simulation.dialogues import Dialogue
from rasa_ojl.simulation.support.customer import Customer
from rasa_ojl.simulation.support.script import load_script
from rasa_ojl.simulation.support.wording import Wording


def generate(level: int, count: int, seed: int) -> list[Dialogue]:
    """`count` dialogues of SubD`level`. A larger count extends the same list."""
    script = load_script()
    if not 1 <= level <= len(script.levels):
        raise SettingError(f"There is no level {level}. Choose 1 to {len(script.levels)}.")
    if count < 0:
        raise SettingError(f"Cannot generate {count} dialogues. Ask for 0 or more.")
    rules = script.levels[level - 1]
    # With the level in the seed, a test set of one level never echoes another's training set.
    random = Random(f"{level}:{seed}")
    wording = Wording(script, rules.emotion, random)
    return [
        tuple(wording.exchange(*step) for step in Customer(script, rules, random).converse())
        for _ in range(count)
    ]
