version: "3.1"

intents:
  - greet
  - goodbye
  - thank

responses:
  utter_goodbye:
    - text: "Goodbye!"
  utter_thank:
    - text: "Glad to help."

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
