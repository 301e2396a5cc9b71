recipe: default.v1
assistant_id: shop
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: DIETClassifier
    intent_classification: false
    number_of_transformer_layers: 0
    epochs: 15
    run_eagerly: true  # Tracing would take longer than this much training.
    learning_rate: 0.05
  - name: rasa_ojl.components.OnlineIntentClassifier
  - name: rasa_ojl.components.BiLSTMEntityExtractor
    negation_role: excluded
  - name: rasa_ojl.components.UncertaintyResponseSelector
  - name: FallbackClassifier
    threshold: 0.5
    ambiguity_threshold: 0
policies:
  - name: RulePolicy
  - name: rasa_ojl.components.OjlPolicy
    handoff_on_fallback: false
