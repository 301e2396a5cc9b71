version: "3.1"

rules:
  - rule: Say what was understood, then search
    steps:
      - intent: request_recipe
      - action: action_ojl_understood
      - action: action_search_recipes
