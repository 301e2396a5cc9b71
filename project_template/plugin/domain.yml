version: "3.1"

intents:
  - ojl_complain
  - ojl_request_human
  - ojl_question
  - ojl_choose
  - ojl_cancel

entities:
  - ojl_type

actions:
  - action_ojl_understood
  - action_ojl_repair
  - action_ojl_answer
  - action_ojl_handoff
  - action_ojl_relay
  - action_ojl_deliver

responses:
  utter_ojl_understood:
    - text: "I understood: {understood}."
  # The next three make up {understood}. Add utter_ojl_type_<entity> to rename a type.
  utter_ojl_concept:
    - text: "{value} ({type})"
  utter_ojl_negated_concept:
    - text: "no {value} ({type})"
  utter_ojl_no_concept:
    - text: "nothing in particular"
  utter_ojl_ask_rephrase:
    - text: "Sorry. I understood: {understood}. How would you put it another way?"
  utter_ojl_ask_type:
    - text: "What is \"{mention}\"?"
  utter_ojl_other_types:
    - text: "something else"
  utter_ojl_no_type:
    - text: "none of these"
  utter_ojl_learned:
    - text: "Thanks, I'll remember that. Now I understand: {understood}."
  utter_ojl_corrected:
    - text: "Thanks. Now I understand: {understood}."
  utter_ojl_repair_failed:
    - text: "I'm sorry, I couldn't work out what I got wrong."
  utter_ojl_nothing_to_repair:
    - text: "Sorry about that. Tell me what you need, and I'll try again."
  utter_ojl_unclear:
    - text: "Sorry, I didn't get that. Could you rephrase it?"
  utter_ojl_handoff:
    - text: "I'll ask a person to help with this. One moment, please."
      buttons:
        - title: "Don't wait"
          payload: /ojl_cancel
  utter_ojl_noted:
    - text: "I've passed this on to a person."
  utter_ojl_resumed:
    - text: "All right. If a reply comes, I'll pass it on. What else can I do?"
  utter_ojl_timeout:
    - text: "Sorry, nobody is available right now. Your question is saved, and I'm here for anything else."
  utter_ojl_unavailable:
    - text: "Sorry, I can't help with that right now. Please try again later."
