"""Gaussian-process regression on one-hot labels, over a query's neighbours.

In every matrix here the query is the last row and column. Equations are those of Rasmussen and
Williams (2006), Gaussian Processes for Machine Learning.
"""

import numpy as np

from rasa_ojl.responses.context import KERNEL_WEIGHTS

_NOISE = 0.1
_RELEVANCE_STEPS = 3


def text_kernel(cosines: np.ndarray, sharpness: float) -> np.ndarray:
    """One for equal messages and zero for unrelated ones, which so lend no support."""
    return (np.exp(sharpness * cosines) - 1) / np.float32(np.expm1(sharpness))


def with_context(kernel: np.ndarray, views: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Multiplies in each view, as strongly as it explains the neighbours' labels.

    A few steps up the marginal likelihood (Eq. 5.9) from fixed weights, each at most a factor of e.
    """
    size = len(labels)
    distances = 1 - np.array([view @ view.T for view in views])
    among = distances[:, :-1, :-1].reshape(len(views), -1)
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    weights = KERNEL_WEIGHTS
    for _ in range(_RELEVANCE_STEPS if labels.any() else 0):
        covariance = kernel[:-1, :-1] * np.exp(-weights @ among).reshape(size, size)
        inverse = np.linalg.inv(_with_noise(covariance))
        alpha = inverse @ targets
        amplitude = (alpha * targets).sum() / size
        slopes = -0.5 * among @ ((alpha @ alpha.T / amplitude - inverse) * covariance).ravel()
        weights = weights * np.exp(np.clip(slopes * weights, -1, 1))
    return kernel * np.exp(-np.tensordot(weights, distances, 1))


def with_plain_context(kernel: np.ndarray, views: np.ndarray) -> np.ndarray:
    """Like `with_context`, at the starting weights. `views` holds those of each message."""
    scaled = (views * np.sqrt(KERNEL_WEIGHTS)[:, None]).reshape(len(views), -1)
    return kernel * np.exp(scaled @ scaled.T - KERNEL_WEIGHTS.sum())


def influences(kernel: np.ndarray) -> np.ndarray:
    """Eq. 2.25: the weight of each neighbour's target in the query's mean."""
    return np.linalg.solve(_with_noise(kernel[:-1, :-1]), kernel[-1, :-1])


def posterior_means(kernel: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.bincount(labels, influences(kernel))


def _with_noise(covariance: np.ndarray) -> np.ndarray:
    return covariance + _NOISE * np.eye(len(covariance), dtype=np.float32)
