"""What to run. The command line imports this, so it loads nothing heavy."""

from dataclasses import dataclass

from rasa_ojl.responses.settings import ResponderSettings

DEFAULT = "default"
PAPER = "paper"
ABLATIONS = ("paper-divergence", "paper-probability")
"""The paper preset with only the one refusal test that is named."""
RIVALS = ("softmax", "margin", "nearest")
"""Learn from the stream, with as many human turns as the default took."""
SUPERVISED = ("tf-idf", "embeddings", "dual-lstm", "memory-network")
"""The paper's baselines, which are given every label and answer every turn."""
SYSTEMS = (DEFAULT, PAPER, *ABLATIONS, *RIVALS, *SUPERVISED)

LEVELS = (1, 2, 3, 4, 5)


@dataclass(frozen=True)
class Plan:
    systems: tuple[str, ...] = (DEFAULT,)
    """In the order of `SYSTEMS`. Rivals need the default, which sets their effort."""
    seeds: tuple[int, ...] = (0,)
    target_error: float = ResponderSettings.target_error
    encoder: str = ResponderSettings.encoder
    language: str = "en"
    delay: int = 0
    mistakes: float = 0.0
