"""Answers a recipe request."""

from functools import cached_property
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from actions.recipes import RecipeBook
from rasa_ojl.records import NEGATIVE, base_type

SHOWN = 3


class ActionSearchRecipes(Action):
    def name(self) -> str:
        return "action_search_recipes"

    @cached_property
    def book(self) -> RecipeBook:
        return RecipeBook()

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        filled = {
            slot: values
            for slot, values in tracker.slots.items()
            if values and base_type(slot) in self.book.recipes[0].facts
        }
        # Each request stands alone, so what an earlier one left in the slots is cleared.
        named = {entity["entity"] for entity in tracker.latest_message["entities"]}
        asked = [(slot, str(value)) for slot in filled if slot in named for value in filled[slot]]
        wanted = [value for slot, value in asked if not slot.startswith(NEGATIVE)]
        excluded = [value for slot, value in asked if slot.startswith(NEGATIVE)]

        recipes, exact = self.book.search(wanted, excluded)
        response = (
            "utter_no_recipes"
            if not recipes
            else "utter_recipes"
            if exact
            else "utter_near_recipes"
        )
        dispatcher.utter_message(
            response=response, recipes=", ".join(r.name for r in recipes[:SHOWN])
        )
        if recipes and (unknown := [value for value in excluded if not self.book.knows(value)]):
            dispatcher.utter_message(
                response="utter_unchecked_exclusion", excluded=", ".join(unknown)
            )
        return [SlotSet(slot, None) for slot in filled if slot not in named]
