"""A linear-chain CRF over a batch of sentences of one length.

`scores` is tokens by sentences by tags, and `moves` is previous tag by next tag. Tag 0 stands
before the first token.
"""

from typing import NamedTuple

import numpy as np


class Posterior(NamedTuple):
    tags: np.ndarray
    """Shaped like `scores`: the probability of each tag at each token."""
    ahead: np.ndarray
    behind: np.ndarray
    """The forward message into each token and the backward one out of it."""
    log_total: np.ndarray
    """For each sentence, the log of the summed weights of all its paths."""


class Chain:
    def __init__(self, moves: np.ndarray) -> None:
        self._into = np.ascontiguousarray(moves.T)
        self._odds = np.exp(moves.astype(np.float64))

    def posterior(self, scores: np.ndarray) -> Posterior:
        """The forward-backward algorithm, rescaled at each token (Rabiner 1989, section V.A)."""
        peak = scores.max(axis=2, keepdims=True)
        odds = np.exp(scores - peak, dtype=np.float64) + 1e-100
        forward = np.zeros((len(odds) + 1, *odds.shape[1:]))
        forward[0, :, 0] = 1
        scale = np.empty(peak.shape)
        # In place, since for one sentence the time goes on making small arrays.
        for before, here, after, total in zip(forward, odds, forward[1:], scale, strict=False):
            np.dot(before, self._odds, after)
            after *= here
            after /= np.add.reduce(after, axis=1, keepdims=True, out=total)
        odds /= scale
        backward, into = np.ones(odds.shape), self._odds.T
        for after, here, before in zip(backward[::-1], odds[::-1], backward[-2::-1], strict=False):
            np.dot(after * here, into, before)
        log_total = (np.log(scale) + peak).sum(axis=(0, 2))
        return Posterior(forward[1:] * backward, forward[:-1], backward * odds, log_total)

    def best_paths(self, scores: np.ndarray) -> np.ndarray:
        """Viterbi's algorithm. Gives tokens by sentences."""
        best = scores.copy()
        best[0] += self._into[:, 0]
        for at in range(1, len(best)):
            best[at] += (best[at - 1][:, None] + self._into).max(axis=2)
        paths = np.empty(best.shape[:2], np.intp)
        paths[-1] = best[-1].argmax(axis=1)
        for at in range(len(best) - 1, 0, -1):
            paths[at - 1] = (best[at - 1] + self._into[paths[at]]).argmax(axis=1)
        return paths

    def decode(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The best paths, and the probability of each tag on them."""
        chances = self.posterior(scores).tags
        paths = chances.argmax(axis=2)
        # A path that holds over half of the probability is the best one. Most sentences have
        # one, which spares them Viterbi's square of the number of tags.
        surest = chances.max(axis=2)
        unsure = (1 - surest).sum(axis=0) >= 0.5
        if not unsure.any():
            return paths, surest
        paths[:, unsure] = self.best_paths(scores[:, unsure])
        return paths, np.take_along_axis(chances, paths[..., None], axis=2)[..., 0]

    def gradients(self, scores: np.ndarray, gold: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the summed negative log-likelihood, by `scores` and by `moves`: expected less seen."""
        found, count = self.posterior(scores), len(self._odds)
        by_scores = found.tags - np.eye(count)[gold]
        by_moves = found.ahead.reshape(-1, count).T @ found.behind.reshape(-1, count) * self._odds
        np.subtract.at(by_moves, (np.vstack([np.zeros_like(gold[:1]), gold[:-1]]), gold), 1)
        return by_scores.astype(np.float32), by_moves.astype(np.float32)
