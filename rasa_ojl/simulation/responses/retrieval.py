"""The paper's tf-idf baseline: reply as in the most similar training turn."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from rasa_ojl.records import Query
from rasa_ojl.responses.wording import tokens_with_placeholders
from rasa_ojl.simulation.dialogues import MAX_HISTORY
from rasa_ojl.simulation.responses.data import Turns

_HISTORIES = (0, 1, 2, MAX_HISTORY)
_MOST_HELD_OUT = 1000
_CHUNK = 256


class TfIdf:
    def __init__(self, turns: Turns, history: int) -> None:
        """Reads the message and `history` utterances before it. Equal texts vote on the reply."""
        self._history = history
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for query, label in turns:
            votes[self._text(query)][label.id] += 1
        self._replies = [counts.most_common(1)[0][0] for counts in votes.values()]
        self._vectorizer = TfidfVectorizer(analyzer=_tokens, dtype=np.float32)
        self._known = self._vectorizer.fit_transform(votes)

    @classmethod
    def train(cls, turns: Turns) -> "TfIdf":
        """Held-out training turns decide how much history to read."""
        cut = len(turns) - min(len(turns) // 10, _MOST_HELD_OUT)
        queries = [query for query, _ in turns[cut:]]

        def hits(history: int) -> int:
            replies = cls(turns[:cut], history).reply_many(queries)
            return sum(a == b.id for a, (_, b) in zip(replies, turns[cut:], strict=True))

        return cls(turns, max(_HISTORIES, key=hits))

    def reply_many(self, queries: Sequence[Query]) -> list[str]:
        replies = []
        for start in range(0, len(queries), _CHUNK):
            vectors = self._vectorizer.transform(map(self._text, queries[start : start + _CHUNK]))
            replies += [self._replies[i] for i in (self._known @ vectors.T.toarray()).argmax(0)]
        return replies

    def _text(self, query: Query) -> str:
        past = query.history[max(len(query.history) - self._history, 0) :]
        return "\n".join([*(turn.text for turn in past), query.text])


def _tokens(text: str) -> list[str]:
    return [token for line in text.split("\n") for token in tokens_with_placeholders(line)]
