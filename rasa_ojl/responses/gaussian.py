"""The default learner: a Gaussian process fitted, at each query, to its nearest lessons.

Learning is an append, and forgetting is exact. Only the dialogue prior is fitted ahead of time.
"""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from rasa_ojl.features.encoder import Encoder
from rasa_ojl.features.sentence import UNIT, SentenceVectors
from rasa_ojl.records import Query
from rasa_ojl.responses.archive import State
from rasa_ojl.responses.calibration import Calibration, Trial
from rasa_ojl.responses.context import LAST_REPLY, SITUATION, embed_context, embed_reply
from rasa_ojl.responses.kernel import (
    influences,
    posterior_means,
    text_kernel,
    with_context,
    with_plain_context,
)
from rasa_ojl.responses.learner import Estimate
from rasa_ojl.responses.pool import BOUND, FREE, TRAINING, Pool, Rows
from rasa_ojl.responses.prior import Prior, explained, strengths
from rasa_ojl.responses.records import RANKING_LENGTH, Label, Lesson
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.responses.wording import (
    answers_a_question,
    placeholders,
    stands_alone,
    without_numbering,
)

_TRIALS = 600
_FAMILIAR = 0.15
"""The least strength at which a label can be an answer."""
_SAME = 0.9
"""The kernel value from which two messages count as one."""
_NEAR = 0.3
_BOUND_SHARE = 0.1
_BOUND_FOR_PRIOR = 80
_LUCK, _LONE_LUCK = 0.06, 0.12
"""With an encoder, and with n-grams alone."""
_WELL_KNOWN = 0.7
"""The kernel value of the nearest lesson from which the prior counts in full."""


class GaussianLearner:
    def __init__(self, sentences: SentenceVectors, calibration: Calibration) -> None:
        self._sentences = sentences
        self._calibration = calibration
        self._pool = Pool(sentences.width)
        self._prior: Prior | None = None
        self._in_prior: frozenset[int] = frozenset()
        self.threshold: float | None = calibration.threshold
        # N-grams alone give lower cosines and a rougher order of neighbours.
        self._neighbours, self._sharpness = (64, 3.0) if sentences.encoder.width else (128, 1.0)

    @classmethod
    def train(
        cls, examples: Sequence[Lesson], settings: ResponderSettings, encoder: Encoder
    ) -> "GaussianLearner":
        texts = [without_numbering(example.query.text) for example in examples]
        luck = _LUCK if encoder.width else _LONE_LUCK
        self = cls(SentenceVectors.fit(encoder, texts), Calibration(luck=luck))
        self.learn_many([*examples, *(_names_as_examples(examples) if encoder.width else ())])
        rows = np.random.default_rng(settings.seed).permutation(len(examples))[:_TRIALS]
        trials = [trial for row in rows for trial in self._trials(row)]
        self._calibration = self._calibration.fitted(trials, settings.target_error)
        self.threshold = self._calibration.threshold
        return self

    def embed_many(self, queries: Sequence[Query]) -> np.ndarray:
        rows = [
            np.append(self._embed(query), embed_context(query, self._sentences) / 4)
            for query in queries
        ]
        return np.array(rows, np.float32) / UNIT

    def estimate_many(self, queries: Sequence[Query], seeds: Sequence[int]) -> list[Estimate]:
        return [self._estimate(query) for query in queries]

    def learn_many(self, lessons: Sequence[Lesson]) -> None:
        if not lessons:
            return
        views = [embed_context(each.query, self._sentences) for each in lessons if each.id >= 0]
        self._pool.append(
            Rows(
                np.array([each.id for each in lessons]),
                [each.label.id for each in lessons],
                np.array([_kind(each) for each in lessons]),
                np.array([self._embed(each.query) for each in lessons]),
                np.array(views),
            )
        )

    def forget_one(self, lesson_id: int) -> None:
        # Weights cannot forget one lesson, so they go until the next consolidation.
        if self._pool.row_of[lesson_id] in self._in_prior:
            self._adopt(None)
        self._pool.remove(lesson_id)

    def consolidate(self, labels: Mapping[str, Label]) -> None:
        """Fits the prior anew, if enough lessons depend on their dialogue."""
        pool = self._pool
        ids = np.array([each for each in pool.row_of if each >= 0], np.int64)
        rows = np.array([pool.row_of[each] for each in ids.tolist()], np.int64)
        bound = (pool.kinds[rows] == BOUND).sum()
        if bound < max(_BOUND_FOR_PRIOR, _BOUND_SHARE * len(rows)):
            self._adopt(None)
        else:
            answers = [pool.labels[row] for row in rows]
            self._adopt(Prior.fit(ids, pool.vectors[rows], pool.views[rows], answers, labels))

    def to_state(self) -> State:
        calibration = dataclasses.asdict(self._calibration)
        prior = vars(self._prior) if self._prior else {}
        return {
            **{f"prior.{name}": value for name, value in prior.items()},
            "rarity": self._sentences.rarity,
            "calibration": calibration,
        } | self._pool.to_state()

    @classmethod
    def from_state(
        cls, state: State, settings: ResponderSettings, encoder: Encoder
    ) -> "GaussianLearner":
        self = cls(SentenceVectors(encoder, state["rarity"]), Calibration(**state["calibration"]))
        self._pool.append(Rows(*(state[each.name] for each in dataclasses.fields(Rows))))
        if "prior.names" in state:
            self._adopt(Prior(*(state[f"prior.{each.name}"] for each in dataclasses.fields(Prior))))
        return self

    def _adopt(self, prior: Prior | None) -> None:
        ids = prior.trained_on.tolist() if prior else ()
        self._prior, self._in_prior = prior, frozenset(self._pool.row_of[each] for each in ids)

    def _embed(self, query: Query) -> np.ndarray:
        return self._sentences.embed_one(without_numbering(query.text))

    def _estimate(self, query: Query) -> Estimate:
        if not self._pool.row_of:
            return Estimate((), {})
        pool, vector = self._pool, self._embed(query)
        rows = pool.nearest(vector, None, self._neighbours)
        names, labels = self._labels(rows)
        kernel = self._text_kernel(rows, vector)
        in_context = False
        if _depends_on_context(kernel, labels, pool.kinds[rows]):
            views = embed_context(query, self._sentences)
            in_context = (self._views(rows, views) != views)[:, SITUATION].any()
        if in_context and self._prior:
            return self._by_rule(self._prior, query, rows, kernel, views)
        if in_context:
            rows = pool.nearest(vector, views, self._neighbours)
            names, labels = self._labels(rows)
            around = np.stack([*self._views(rows, views), views], axis=1).astype(np.float32) / UNIT
            kernel = with_context(self._text_kernel(rows, vector), around, labels)
            means = posterior_means(kernel, labels)
        else:
            means = self._strengths(kernel, names, labels)
        witness = rows[np.where(labels == means.argmax(), kernel[-1, :-1], -np.inf).argmax()]
        return self._ranked(names, means, self._astray(query, witness))

    def _by_rule(
        self, prior: Prior, query: Query, rows: np.ndarray, kernel: np.ndarray, views: np.ndarray
    ) -> Estimate:
        """Eq. 2.38: the prior's strengths, moved by its errors on the lessons that it never saw."""
        pool = self._pool
        fresh = np.array([row not in self._in_prior for row in rows.tolist()])
        around = np.concatenate([self._views(rows, views), views[None]])
        vectors = np.vstack([pool.vectors[rows[fresh]], self._embed(query)])
        chances = prior.chances(vectors, around[np.append(fresh, True)])
        numbers = {name: number for number, name in enumerate(prior.names)}
        labels = [numbers.setdefault(pool.labels[row], len(numbers)) for row in rows[fresh]]
        means = np.zeros(len(numbers))
        # A network is as sure of a strange message as of a known one.
        familiarity = min(kernel[-1, :-1].max() / _WELL_KNOWN, 1)
        means[: len(prior.names)] = strengths(chances[-1]) * familiarity
        if labels:
            weights = influences(with_plain_context(kernel, around / np.float32(UNIT)))[fresh]
            np.add.at(means, labels, weights)
            means[: len(prior.names)] -= weights @ explained(chances[:-1])
        asked_before = (around[:-1, LAST_REPLY] == views[LAST_REPLY]).all(axis=1).any()
        astray = not asked_before and answers_a_question(query)
        return dataclasses.replace(self._ranked(list(numbers), means, astray), by_rule=True)

    def _strengths(self, kernel: np.ndarray, names: list[str], labels: np.ndarray) -> np.ndarray:
        nearest = np.zeros(len(names))
        np.maximum.at(nearest, labels, kernel[-1, :-1])
        counts = np.array([self._pool.counts[name] for name in names])
        return self._calibration.earned(posterior_means(kernel, labels), nearest, counts)

    def _ranked(self, names: Sequence[str], means: np.ndarray, astray: bool) -> Estimate:
        order = np.argsort(-means, kind="stable")[:RANKING_LENGTH]
        leaders = [names[each] for each in order]
        chances = self._calibration.probabilities(means[order])
        return Estimate(
            tuple(zip(leaders, chances.tolist(), strict=True)),
            dict(zip(leaders, means[order].tolist(), strict=True)),
            "unfamiliar" if astray or means[order[0]] < _FAMILIAR else None,
        )

    def _astray(self, query: Query, row: int) -> bool:
        """Whether a bare "yes" would be answered by what it meant after some other question."""
        if self._pool.kinds[row] != BOUND or stands_alone(query):
            return False
        return bool((self._pool.views[row, LAST_REPLY] != embed_reply(query)).any())

    def _views(self, rows: np.ndarray, own: np.ndarray) -> np.ndarray:
        """A training example holds anywhere, so it takes the query's own context."""
        views = self._pool.views[rows]
        views[self._pool.kinds[rows] == TRAINING] = own
        return views

    def _labels(self, rows: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The labels among `rows`, and each row's as an index into them."""
        index: dict[str, int] = {}
        labels = [index.setdefault(self._pool.labels[row], len(index)) for row in rows.tolist()]
        return list(index), np.array(labels)

    def _text_kernel(self, rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
        vectors = np.concatenate([self._pool.vectors[rows], vector[None]]).astype(np.float32)
        return text_kernel(vectors @ vectors.T / UNIT**2, self._sharpness)

    def _trials(self, row: int) -> list[Trial]:
        """Judges one training example as a new question, and as one that is out of scope."""
        vector, label = self._pool.vectors[row], self._pool.labels[row]
        wide = self._pool.nearest(vector, None, 4 * self._neighbours)
        cosines = self._pool.vectors[wide].astype(np.float32) @ vector.astype(np.float32)
        wide = wide[np.argsort(-cosines, kind="stable")]
        alike = np.array([self._pool.labels[each] == label for each in wide])
        trials = []
        for in_scope, rows in ((True, wide[wide != row]), (False, wide[~alike])):
            if len(rows) and (not in_scope or alike.sum() > 1):
                rows = rows[: self._neighbours]
                names, labels = self._labels(rows)
                means = self._strengths(self._text_kernel(rows, vector), names, labels)
                best = np.sort(means)[::-1][:RANKING_LENGTH]
                right = names[means.argmax()] == label
                trials.append(Trial(best.tolist(), right, in_scope, label))
        return trials


def _names_as_examples(examples: Sequence[Lesson]) -> list[Lesson]:
    """An intent's name, such as `card_arrival`, is one more way to ask for it."""
    intents = dict.fromkeys(each.label for each in examples if each.label.id == each.label.text)
    return [
        Lesson(-len(examples) - number, Query(intent.text.replace("_", " ")), intent)
        for number, intent in enumerate(intents, 1)
    ]


def _kind(lesson: Lesson) -> int:
    if lesson.id < 0:
        return TRAINING
    # Which placeholders an answer takes depends on those that the dialogue has used.
    return FREE if stands_alone(lesson.query) and not placeholders(lesson.label.text) else BOUND


def _depends_on_context(kernel: np.ndarray, labels: np.ndarray, kinds: np.ndarray) -> bool:
    """Whether the near lessons are tied to their contexts, or give one message two labels."""
    if (kinds == TRAINING).all():
        return False
    support = kernel[-1, :-1].clip(0) ** 2
    if support[kinds == BOUND].sum() > _BOUND_SHARE * support.sum():
        return True
    near = (kinds != TRAINING) & (kernel[-1, :-1] > _NEAR)
    return bool(((kernel[:-1, :-1][near] > _SAME) & (labels[near, None] != labels)).any())
