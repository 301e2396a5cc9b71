"""Routes the turns that rules cannot see: held chats, open repairs and uncertain answers."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from rasa.core.policies.policy import Policy, PolicyPrediction, confidence_scores_for
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.shared.core.domain import Domain
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ojl.components.base import one_line_errors
from rasa_ojl.learning import dialogue, kinds
from rasa_ojl.learning.dialogue import ANSWER, DELIVER, HANDOFF, RELAY, REPAIR, Exchange
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.settings import parse_settings

_MISSES = (dialogue.FALLBACK, "out_of_scope")


@dataclass(frozen=True)
class PolicySettings:
    priority: int = 7
    """Above RulePolicy's 6, so that a form does not take a complaint for an answer."""
    handoff_on_fallback: bool = True
    """False leaves the first `nlu_fallback` in a row to the assistant's own rules."""


@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class OjlPolicy(Policy):
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return dict(vars(PolicySettings()))

    def train(
        self, training_trackers: list[TrackerWithCachedStates], domain: Domain, **kwargs: Any
    ) -> Resource:
        with one_line_errors():
            parse_settings(PolicySettings, self.config, "config.yml, OjlPolicy")
        return self._resource

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        said = list(islice(dialogue.exchanges(dialogue.as_json(tracker.events)), 2))
        action = self._next_action(said, tracker, domain) if said else None
        if action not in domain.action_names_or_texts:
            return self._prediction(self._default_predictions(domain))
        scores = confidence_scores_for(action, 1.0, domain)
        return PolicyPrediction(
            scores,
            type(self).__name__,
            self.priority,
            is_no_user_prediction=True,
            hide_rule_turn=True,
        )

    def _next_action(
        self, said: list[Exchange], tracker: DialogueStateTracker, domain: Domain
    ) -> str | None:
        now, sender = said[0], tracker.sender_id
        done = set(now.actions)
        # These three can pass the turn on, undoing themselves; after any other it is decided.
        if not done <= {DELIVER, RELAY, REPAIR} or now.reverted or dialogue.REPLAY in now.parse:
            return None
        if runtime().serving:
            live = runtime().live
            live.sync(None if done else now.id)
            if live.has_mail(sender) and DELIVER not in done:
                return DELIVER
            if live.is_held(sender):
                return "action_listen" if RELAY in done else RELAY
        if tracker.latest_action_name != "action_listen":
            return None

        repairing = len(said) > 1 and said[1].outcome("repair")
        if (
            repairing
            and REPAIR not in done
            and now.intent not in (dialogue.REQUEST_HUMAN, "restart")
        ):
            return REPAIR
        if now.selection.get("sure") and now.selection["reason"] == "taught" and _is_learned(now):
            return ANSWER
        if REPAIR not in done and now.parse.get(dialogue.READING, {}).get("complaint"):
            return REPAIR
        if tracker.active_loop_name and now.intent in (dialogue.COMPLAIN, dialogue.REQUEST_HUMAN):
            return REPAIR if now.intent == dialogue.COMPLAIN else HANDOFF
        return ANSWER if self._needs_selector(said, tracker, domain) else None

    def _needs_selector(
        self, said: list[Exchange], tracker: DialogueStateTracker, domain: Domain
    ) -> bool:
        now = said[0]
        if not now.selection:
            return False
        sure, retrieval = now.selection["sure"], now.intent in domain.retrieval_intents
        if sure and retrieval and not _is_learned(now):
            return False  # The assistant's own rule utters it.
        if sure and now.selection["reason"] == "taught":
            return True
        # What a form can use is its own. What it has rejected may be a question.
        if tracker.active_loop_name and not tracker.is_active_loop_rejected:
            return False
        if retrieval or now.intent == kinds.QUESTION_INTENT:
            return True
        if now.intent not in _MISSES:
            return False
        at_once = now.intent == dialogue.FALLBACK and self.config["handoff_on_fallback"]
        again = len(said) > 1 and said[1].intent in _MISSES and said[1].id != now.id
        return sure or ((at_once or again) and not tracker.active_loop_name)


def _is_learned(now: Exchange) -> bool:
    return kinds.answer_lesson_id(now.selection["label"]) is not None
