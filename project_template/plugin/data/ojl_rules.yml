version: "3.1"

# OjlPolicy routes the rest: held chats, open repairs, fallbacks and taught questions.
rules:
  - rule: Repair a misunderstanding
    steps:
      - intent: ojl_complain
      - action: action_ojl_repair

  - rule: Call a person on request
    steps:
      - intent: ojl_request_human
      - action: action_ojl_handoff

  - rule: Answer a question, or call a person
    steps:
      - intent: ojl_question
      - action: action_ojl_answer
