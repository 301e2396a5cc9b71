version: "3.1"
intents:
  - faq
  - order:
      use_entities: []
  - travel:
      use_entities: []
  - track:
      use_entities: []
  - out_of_scope
entities:
  - topping:
      roles: [excluded]
  - city:
      roles: [origin, destination]
  - order_id
slots:
  topping:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: topping}]
  city:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: city}]
  note:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: order_form, requested_slot: note}]
forms:
  order_form:
    required_slots: [topping, city, note]
responses:
  utter_greet: [{text: Hello!}]
  utter_ask_topping: [{text: "Which topping?"}]
  utter_ask_city: [{text: "Which city?"}]
  utter_ask_note: [{text: "Any note?"}]
  utter_ordered: [{text: "Ordered {topping} to {city}: {note}"}]
  utter_travel: [{text: Have a good trip.}]
  utter_ask_rephrase: [{text: "Say it another way?"}]
  utter_faq/hours: [{text: We open at nine.}]
  utter_faq/payment: [{text: We take cards and cash.}]
  utter_faq/vouchers: [{text: Vouchers last a year.}]
