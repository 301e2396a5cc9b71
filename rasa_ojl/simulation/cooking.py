"""The model-written cooking patterns and mentions."""

from rasa_ojl.bundle import bundled
from rasa_ojl.records import Mention
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.replay import Pool


def load_cooking(patterns: str = "patterns.txt") -> Pool:
    """Within a type, mentions run from the most common to the least."""
    folder = bundled("data") / "cooking"
    lines = (folder / patterns).read_text("utf-8").splitlines()
    return Pool(
        [Pattern.parse(line) for line in lines],
        [
            Mention(line, path.stem)
            for path in sorted(folder.glob("mentions/*.txt"))
            for line in path.read_text("utf-8").splitlines()
        ],
    )
