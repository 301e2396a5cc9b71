version: "3.1"

responses:
  utter_greet:
    - text: "Hello! How can I help?"
