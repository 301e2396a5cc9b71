recipe: default.v1
assistant_id: cooking
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: rasa_ojl.components.OnlineIntentClassifier
  - name: custom_components.recipe_extractor.RecipeExtractor
  - name: rasa_ojl.components.UncertaintyResponseSelector
    # How long to boil eggs says nothing about rice, so these never become placeholders.
    keep_entities: [recipe_type, ingredient, preparation_technique, origin, origin_adjective, meal, event, other_category]
  - name: FallbackClassifier
    threshold: 0.5
    ambiguity_threshold: 0

policies:
  - name: RulePolicy
  - name: rasa_ojl.components.OjlPolicy
