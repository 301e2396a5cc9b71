import pytest
from jsonschema import ValidationError
from rasa.core.actions.action import RemoteAction

from rasa_ojl.server.mends import mend_actions


def test_an_actions_result_is_still_checked():
    mend_actions()
    validate = RemoteAction("action_any", None)._validate_action_result
    assert validate({"events": [{"event": "rewind"}], "responses": []})
    with pytest.raises(ValidationError, match="Failed to validate Action server response"):
        validate({"events": [{"event": "no such event"}]})
