version: "3.1"

intents:
- greet
- order
- inform
- deny
- faq
- ask_price
- out_of_scope
- talk_to_staff

entities:
- dish
- city

slots:
  dish:
    type: text
    mappings:
    - type: from_entity
      entity: dish
  city:
    type: text
    mappings:
    - type: from_entity
      entity: city
  note:
    type: text
    mappings:
    - type: from_text
      conditions:
      - active_loop: order_form
        requested_slot: note

forms:
  order_form:
    required_slots: [dish, city, note]

responses:
  utter_greet:
  - text: Welcome to
      the diner.
  utter_ask_dish:
  - text: Which dish?
  utter_ask_city:
  - text: Which city?
  utter_ask_note:
  - text: Any note for the cook?
  utter_ordered:
  - text: "{dish} to {city}: {note}"
  utter_price:
  - text: Everything is ten euros.
  utter_rephrase:
  - text: Say that again?
  utter_out_of_scope:
  - text: I only take orders.
  utter_phone_us:
  - text: Please phone us.
  utter_faq/hours:
  - text: We open at noon.
  utter_faq/cards:
  - text: We take all cards.

# Chats are short.
session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
