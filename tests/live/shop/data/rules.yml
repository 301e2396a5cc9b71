version: "3.1"
rules:
  - rule: FAQ
    steps:
      - intent: faq
      - action: utter_faq
  - rule: Travel
    steps:
      - intent: travel
      - action: utter_travel
  - rule: Track
    steps:
      - intent: track
      - action: action_ojl_answer
  - rule: Two-stage fallback
    steps:
      - intent: nlu_fallback
      - action: action_two_stage_fallback
      - active_loop: action_two_stage_fallback
  - rule: Start the form
    steps:
      - intent: order
      - action: order_form
      - active_loop: order_form
  - rule: End the form
    condition:
      - active_loop: order_form
    steps:
      - action: order_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_ordered
