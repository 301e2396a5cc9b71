"""What a user can set on the selector and the intent classifier."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class PaperSettings:
    """Read by `preset: paper` alone. The paper has `batch_size: 32` and no safeguards."""

    batch_size: int = field(default=1, metadata={"ge": 1})
    kl_warmup_steps: int = field(default=10_000, metadata={"ge": 1})
    divergence_test: bool = True
    probability_test: bool = True
    safeguards: bool = True
    """Answer repeated questions from memory, refuse unfamiliar words, and draw checks."""


@dataclass(frozen=True)
class ResponderSettings:
    preset: Literal["default", "paper"] = "default"
    encoder: str = "auto"
    target_error: float = field(default=0.02, metadata={"gt": 0, "lt": 1})
    learning: bool = True
    seed: int = field(default=0, metadata={"ge": 0})
    paper: PaperSettings = PaperSettings()
