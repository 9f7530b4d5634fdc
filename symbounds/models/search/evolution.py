"""Several runs of the evolution strategy CMA-ES side by side, so that one array operation serves them all."""

import math

import numpy as np

from symbounds.models.arrays.layout import Array

FULL_COVARIANCE = 48
"""With more genes than this, only the variances are adapted."""


class Evolution:
    """Maximises. `ask` gives (genes, runs × brood) and `tell` takes the scores of those columns."""

    def __init__(self, starts: Array, steps: Array, brood: int, random: np.random.Generator) -> None:
        self.mean, self.brood, self.random = starts, brood, random
        runs, size = starts.shape
        weights = math.log(brood // 2 + 0.5) - np.log(np.arange(1, brood // 2 + 1))
        self.weights = weights / weights.sum()
        self.mass = mass = 1 / (self.weights**2).sum()
        self.full = size <= FULL_COVARIANCE
        self.step_rate = (mass + 2) / (size + mass + 5)
        self.damping = 1 + self.step_rate + 2 * max(0, math.sqrt((mass - 1) / (size + 1)) - 1)
        self.shape_rate = min(0.5, 4 * mass / ((size + 2) ** 2 + mass) * (1 if self.full else (size + 2) / 6))
        self.step, self.path = steps, np.zeros((runs, size))
        self.covariance = np.tile(np.eye(size), (runs, 1, 1)) if self.full else np.ones((runs, size))
        self._normal = self._moves = starts

    def ask(self) -> Array:
        runs, size = self.mean.shape
        self._normal = self.random.standard_normal((runs, self.brood, size))
        if self.full:
            self._moves = self._normal @ np.linalg.cholesky(self.covariance).swapaxes(1, 2)
        else:
            self._moves = self._normal * np.sqrt(self.covariance)[:, None]
        return np.ascontiguousarray((self.mean[:, None] + self.step[:, None, None] * self._moves).reshape(-1, size).T)

    def tell(self, scores: Array) -> None:
        runs, size = self.mean.shape
        best = np.arange(runs)[:, None], np.argsort(-scores.reshape(runs, -1), axis=1)[:, : len(self.weights)]
        moves, rate = self._moves[best], self.step_rate
        self.mean = np.clip(self.mean + self.step[:, None] * (self.weights @ moves), -9, 9)
        self.path = (1 - rate) * self.path + math.sqrt(rate * (2 - rate) * self.mass) * (
            self.weights @ self._normal[best]
        )
        stretch = np.linalg.norm(self.path, axis=1) / math.sqrt(size - 0.4)
        self.step = np.clip(self.step * np.exp(rate / self.damping * (stretch - 1)), 1e-6, 3)
        if self.full:
            seen = (moves.swapaxes(1, 2) * self.weights) @ moves + 1e-9 * np.eye(size)
        else:
            seen = self.weights @ moves**2 + 1e-9
        self.covariance += self.shape_rate * (seen - self.covariance)
