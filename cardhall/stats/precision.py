"""The little linear algebra that Bradley–Terry needs, so that bot authors need not install numpy."""

import math
import random
from collections.abc import Iterable, Sequence
from operator import mul

# Exact variances cost the cube of the size: a third of a second at this one.
EXACT_UP_TO = 300
SAMPLES = 32


def dot(left: Iterable[float], right: Iterable[float]) -> float:
    return sum(map(mul, left, right), 0.0)


class Precision:
    """The inverse covariance of some strengths: a weighted graph's Laplacian plus `priors` on the diagonal."""

    def __init__(self, size: int, edges: Sequence[tuple[int, int, float]], priors: Sequence[float]) -> None:
        self.size, self.edges, self.priors = size, edges, priors
        self.neighbours: list[list[int]] = [[] for _ in range(size)]
        self.weights: list[list[float]] = [[] for _ in range(size)]
        for one, other, weight in edges:
            self.neighbours[one].append(other)
            self.neighbours[other].append(one)
            self.weights[one].append(weight)
            self.weights[other].append(weight)
        self.diagonal = [own + sum(weights) for own, weights in zip(self.priors, self.weights, strict=True)]

    def times(self, vector: list[float]) -> list[float]:
        rows = zip(self.diagonal, vector, self.neighbours, self.weights, strict=True)
        return [own * value - dot(weights, [vector[i] for i in others]) for own, value, others, weights in rows]

    def solve(self, target: list[float], tolerance: float) -> list[float]:
        """The x with `self.times(x) == target`, by conjugate gradients scaled by the diagonal."""
        answer, residual = [0.0] * self.size, target
        direction = [r / d for r, d in zip(residual, self.diagonal, strict=True)]
        error = dot(residual, direction)
        good_enough = error * tolerance**2
        for _ in range(2 * self.size):
            if error <= good_enough:
                break
            pushed = self.times(direction)
            step = error / dot(direction, pushed)
            answer = [x + step * d for x, d in zip(answer, direction, strict=True)]
            residual = [r - step * p for r, p in zip(residual, pushed, strict=True)]
            scaled = [r / d for r, d in zip(residual, self.diagonal, strict=True)]
            previous, error = error, dot(residual, scaled)
            direction = [s + error / previous * d for s, d in zip(scaled, direction, strict=True)]
        return answer

    def variances(self, centred: bool = True) -> list[float]:
        """The variance of each strength; if `centred`, less the mean of them all, which needs equal priors."""
        return self.exact_variances(centred) if self.size <= EXACT_UP_TO else self.sampled_variances(centred)

    def exact_variances(self, centred: bool = True) -> list[float]:
        factor = self._cholesky()
        of_the_mean = 1 / sum(self.priors) if centred else 0
        variances = []
        for start in range(self.size):
            column = [1 / factor[start][start]]  # of the factor's inverse
            for row in factor[start + 1 :]:
                column.append(-dot(row[start:], column) / row[-1])
            variances.append(max(dot(column, column) - of_the_mean, 0.0))
        return variances

    def sampled_variances(self, centred: bool = True) -> list[float]:
        """Exact given the neighbours' strengths, plus what the doubt about those adds, found from seeded samples."""
        rng = random.Random(0)
        variances = [1 / own for own in self.diagonal]
        for _ in range(SAMPLES):
            noise = [rng.gauss(0, math.sqrt(prior)) for prior in self.priors]
            for one, other, weight in self.edges:
                push = math.sqrt(weight) if rng.random() < 0.5 else -math.sqrt(weight)
                noise[one] += push
                noise[other] -= push
            sample = self.solve(noise, tolerance=0.003)
            mean = sum(sample) / self.size if centred else 0
            for i, own in enumerate(self.diagonal):
                variances[i] += (sample[i] - noise[i] / own - mean) ** 2 / SAMPLES
        return variances

    def _cholesky(self) -> list[list[float]]:
        factor: list[list[float]] = []
        for i in range(self.size):
            dense = [0.0] * self.size
            for other, weight in zip(self.neighbours[i], self.weights[i], strict=True):
                dense[other] -= weight
            row: list[float] = []
            for above, entry in zip(factor, dense, strict=False):
                row.append((entry - dot(row, above)) / above[-1])
            row.append(math.sqrt(self.diagonal[i] - dot(row, row)))
            factor.append(row)
        return factor
