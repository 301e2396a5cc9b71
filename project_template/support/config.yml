recipe: default.v1
assistant_id: support
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: rasa_ojl.components.OnlineIntentClassifier
  - name: rasa_ojl.components.BiLSTMEntityExtractor
  - name: rasa_ojl.components.UncertaintyResponseSelector
  - name: FallbackClassifier
    threshold: 0.5
    ambiguity_threshold: 0

policies:
  - name: RulePolicy
  - name: rasa_ojl.components.OjlPolicy
