"""What a user can set, and what each preset stands for."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class TaggerSettings:
    preset: Literal["default", "paper"] = "default"
    encoder: str = "auto"
    """For the default preset; see `load_encoder`."""
    vectors: str = "en_core_web_md"
    """For the paper preset: a spaCy model's name or folder, or a word2vec file."""
    epochs: int | None = field(default=None, metadata={"ge": 1})
    """Passes over the examples. Unset, it follows from how many there are."""
    seed: int = field(default=0, metadata={"ge": 0})

    @property
    def paper(self) -> bool:
        return self.preset == "paper"
