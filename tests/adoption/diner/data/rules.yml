version: "3.1"

rules:
- rule: greet
  steps:
  - intent: greet
  - action: utter_greet
- rule: faq
  steps:
  - intent: faq
  - action: utter_faq
- rule: ask_price
  steps:
  - intent: ask_price
  - action: utter_price
- rule: nlu_fallback
  steps:
  - intent: nlu_fallback
  - action: utter_rephrase
- rule: out_of_scope
  steps:
  - intent: out_of_scope
  - action: utter_out_of_scope
- rule: talk_to_staff
  steps:
  - intent: talk_to_staff
  - action: utter_phone_us
- rule: start the form
  steps:
  - intent: order
  - action: order_form
  - active_loop: order_form
- rule: submit the form
  condition:
  - active_loop: order_form
  steps:
  - action: order_form
  - active_loop: null
  - slot_was_set:
    - requested_slot: null
  - action: utter_ordered
