"""The plugin's extractor, with everything in the recipe book added to its knowledge base."""

from rasa.engine.recipes.default_recipe import DefaultV1Recipe

from actions.recipes import RecipeBook
from rasa_ojl.components.extractor import BiLSTMEntityExtractor, ExtractorSettings
from rasa_ojl.slots.knowledge import KnowledgeSource


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=True)
class RecipeExtractor(BiLSTMEntityExtractor):
    @classmethod
    def knowledge_sources(cls, settings: ExtractorSettings) -> list[KnowledgeSource]:
        return [*super().knowledge_sources(settings), RecipeBook()]
