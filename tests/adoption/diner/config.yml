recipe: default.v1
assistant_id: diner
language: en

pipeline:
- name: WhitespaceTokenizer
# Tuned by hand.
- name: DIETClassifier
  epochs: 73  # More overfits.
- name: EntitySynonymMapper
- name: ResponseSelector
  retrieval_intent: faq
- name: ResponseSelector
  retrieval_intent: chitchat

policies:
- name: RulePolicy
