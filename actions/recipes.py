"""The recipe book, and a search that never returns what the user has excluded."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rasa_ojl.text import sentence_key

Term = tuple[str, ...]


def term(text: str) -> Term:
    """Folds case and plurals, so that "Berries" finds "berry"."""
    return tuple(
        word.removesuffix("s").removesuffix("e").replace("y", "i") for word in sentence_key(text)
    )


def _within(part: Term, whole: Term) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))


@dataclass(frozen=True)
class Recipe:
    name: str
    facts: Mapping[str, Sequence[str]]
    """Values by concept type."""

    @cached_property
    def _terms(self) -> list[Term]:
        return [term(text) for text in (self.name, *(v for vs in self.facts.values() for v in vs))]

    def has(self, alternatives: Sequence[Term]) -> bool:
        return any(_within(wanted, own) for wanted in alternatives for own in self._terms)


class RecipeBook:
    def __init__(self, folder: Path = Path("recipes")) -> None:
        self.recipes = [
            Recipe(
                row.pop("name"),
                {type_: list(filter(None, cell.split("|"))) for type_, cell in row.items()},
            )
            for row in _rows(folder / "recipes.csv")
        ]
        self._families = {
            term(row["family"]): [term(member) for member in row["ingredient"].split("|")]
            for row in _rows(folder / "families.csv")
        }

    def mentions(self) -> dict[str, list[str]]:
        """Makes the book a `KnowledgeSource`."""
        found: dict[str, set[str]] = {}
        for recipe in self.recipes:
            for type_, values in recipe.facts.items():
                found.setdefault(type_, set()).update(values)
        return {type_: sorted(values) for type_, values in found.items()}

    def knows(self, value: str) -> bool:
        return any(recipe.has(self._meanings(value)) for recipe in self.recipes)

    def search(self, wanted: Sequence[str], excluded: Sequence[str]) -> tuple[list[Recipe], bool]:
        """The best matches, and whether they have everything that was wanted."""
        banned = [meaning for value in excluded for meaning in self._meanings(value)]
        needs = [self._meanings(value) for value in wanted]
        scored = [(sum(map(r.has, needs)), r) for r in self.recipes if not r.has(banned)]
        best = max((score for score, _ in scored), default=0)
        matches = [recipe for score, recipe in scored if score == best and (score or not wanted)]
        return matches, best == len(wanted)

    def _meanings(self, value: str) -> list[Term]:
        """ "Nuts" covers walnuts and marzipan."""
        return [term(value), *self._families.get(term(value), ())]


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file)
