"""Renames entities, so that one answer can serve every value, and fills them back in."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Example, Query, Turn, base_type
from rasa_ojl.text import Key, key, tokenize_all

PLACEHOLDER = re.compile(r"\$[^\W\d][\w-]*_\d+\$")


def name_entities(said: Sequence[Example], keep: Collection[str] = ()) -> dict[str, str]:
    """Values by placeholder, for the user's messages so far.

    They are numbered by order of appearance, from the latest message backwards, so that
    `$order_1$` is the order now asked about, whatever came up earlier in the chat.
    """
    values: dict[str, str] = {}
    seen: set[Key] = set()
    counts: Counter[str] = Counter()
    for example in reversed(said):
        for span in example.spans:
            type_, value = base_type(span.type), span.of(example.text)
            if type_ not in keep and key(value) and key(value) not in seen:
                seen.add(key(value))
                counts[type_] += 1
                values[f"${re.sub(r'[^A-Za-z0-9_-]', '_', type_)}_{counts[type_]}$"] = value
    return values


def rename(text: str, values: Mapping[str, str]) -> str:
    names: Phrases[str] = Phrases({key(value): name for name, value in values.items()})
    tokens = tokenize_all(text) if names else ()
    for first, last, name in reversed(list(names.longest(tokens))):
        text = text[: tokens[first].start] + name + text[tokens[last - 1].end :]
    return text


def rename_query(query: Query, values: Mapping[str, str]) -> Query:
    history = tuple(Turn(turn.speaker, rename(turn.text, values)) for turn in query.history)
    return Query(rename(query.text, values), history)


def fill(text: str, values: Mapping[str, str]) -> str | None:
    """None where the conversation has no value for a placeholder."""
    if not all(name in values for name in PLACEHOLDER.findall(text)):
        return None
    return PLACEHOLDER.sub(lambda match: values[match[0]], text)
