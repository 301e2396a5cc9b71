"""The plugin's actions. Importing this package registers them with any Rasa action server."""

from rasa_ojl.actions.handoff import ActionAnswer, ActionDeliver, ActionHandoff, ActionRelay
from rasa_ojl.actions.repair import ActionRepair, ActionUnderstood

__all__ = [
    "ActionAnswer",
    "ActionDeliver",
    "ActionHandoff",
    "ActionRelay",
    "ActionRepair",
    "ActionUnderstood",
]
