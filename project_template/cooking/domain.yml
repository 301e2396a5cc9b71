version: "3.1"

intents:
  - request_recipe:
      use_entities: []

entities:
  - recipe_type
  - ingredient
  - preparation_technique
  - origin
  - origin_adjective
  - meal
  - event
  - other_category
  - negative_recipe_type
  - negative_ingredient
  - negative_preparation_technique
  - negative_origin
  - negative_origin_adjective
  - negative_meal
  - negative_event
  - negative_other_category

slots:
  recipe_type:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: recipe_type}]
  ingredient:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: ingredient}]
  preparation_technique:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: preparation_technique}]
  origin:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: origin}]
  origin_adjective:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: origin_adjective}]
  meal:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: meal}]
  event:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: event}]
  other_category:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: other_category}]
  negative_recipe_type:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: negative_recipe_type}]
  negative_ingredient:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: negative_ingredient}]
  negative_preparation_technique:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: negative_preparation_technique}]
  negative_origin:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: negative_origin}]
  negative_origin_adjective:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: negative_origin_adjective}]
  negative_meal:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: negative_meal}]
  negative_event:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: negative_event}]
  negative_other_category:
    type: list
    influence_conversation: false
    mappings: [{type: from_entity, entity: negative_other_category}]

actions:
  - action_search_recipes

responses:
  utter_greet:
    - text: "Hello! Tell me what you feel like cooking. If I misunderstand, say so and I'll learn."
  utter_recipes:
    - text: "You could make: {recipes}."
  utter_near_recipes:
    - text: "I have no exact match. These come close: {recipes}."
  utter_unchecked_exclusion:
    - text: "I know of no dish with {excluded}, so I could not check for it. Please read the ingredients."
  utter_no_recipes:
    - text: "I have no recipe like that."
