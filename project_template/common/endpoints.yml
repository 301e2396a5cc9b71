# `rasa ojl run` serves the actions itself. This address is for `rasa run` with `rasa run actions`.
action_endpoint:
  url: http://127.0.0.1:5055/webhook

tracker_store:
  type: rasa_ojl.LearningTrackerStore
  store:
    type: sql
    dialect: sqlite
    db: .ojl/conversations.db
