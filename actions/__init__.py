"""The assistant's actions. The import below turns on the plugin's."""

import rasa_ojl.actions  # noqa: F401
