"""Fitting with scikit-learn and SciPy, and turning the result into plain arrays."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from relkg.engines.embedded.scoring.model import Array, Forest, Judge, Linear


def fit_linear(
    examples: Sequence[Sequence[str]], vectors: Array | None, answers: Array, strength: float, classes: int = 1
) -> Linear:
    """Logistic regression: of yes or no with one class, and else multinomial. A lower `strength` shrinks it more."""
    seen = Counter(key for keys in examples for key in keys)
    telling = {key for keys, answer in zip(examples, answers, strict=True) if answer for key in keys}
    keys = sorted(key for key, count in seen.items() if count >= (2 if key in telling else 8))
    places = {key: at for at, key in enumerate(keys)}
    rows = [[places[key] for key in example if key in places] for example in examples]
    starts = np.cumsum([0, *map(len, rows)])
    entries = np.ones(starts[-1], np.float32), [at for row in rows for at in row], starts
    named = sparse.csr_matrix(entries, (len(rows), len(keys)))
    dense = np.zeros((len(rows), 0), np.float32) if vectors is None else vectors
    wanted = (answers[:, None] if classes == 1 else np.eye(classes)[answers]).astype(np.float32)
    # Scaling each weight by how often its feature occurs makes the search several times shorter.
    often = np.concatenate([[seen[key] for key in keys], (dense**2).sum(axis=0), [len(rows)]])
    scale = (1 / np.sqrt(1 / strength + 0.2 * often / classes)).astype(np.float32)[:, None]

    def loss(flat: Array) -> tuple[float, Array]:
        every = flat.reshape(-1, classes).astype(np.float32) * scale
        weights = every[:-1]
        scores = named @ weights[: len(keys)] + dense @ weights[len(keys) :] + every[-1]
        total = np.logaddexp(0, scores) if classes == 1 else special.logsumexp(scores, axis=1, keepdims=True)
        errors = np.exp(scores - total) - wanted
        slope = np.vstack([named.T @ errors, dense.T @ errors, errors.sum(axis=0)])
        slope[:-1] += weights / strength
        cost = total.sum(dtype=float) - (scores * wanted).sum(dtype=float)
        return cost + (weights**2).sum(dtype=float) / strength / 2, (slope * scale).ravel().astype(float)

    limits = {"maxiter": 60, "maxcor": 5, "ftol": 1e-4}
    found = optimize.minimize(loss, np.zeros(len(scale) * classes), jac=True, method="L-BFGS-B", options=limits)
    every = found.x.reshape(-1, classes).astype(np.float32) * scale
    return Linear(np.array(keys), every[:-1], every[-1])


def fit_judge(table: Array, answers: Array) -> Judge:
    mean, spread = table.mean(axis=0), table.std(axis=0).clip(0.05)
    line = LogisticRegression(C=0.03, max_iter=300).fit((table - mean) / spread, answers)
    slopes = line.coef_[0] / spread
    return Judge(_fit_forest(table, answers), slopes, line.intercept_ - slopes @ mean)


def _fit_forest(table: Array, answers: Array) -> Forest:
    boosted = GradientBoostingClassifier(
        n_estimators=250,
        learning_rate=0.025,
        max_depth=4,
        min_samples_leaf=20,
        subsample=0.6,
        max_features=0.25,
        init="zero",
        random_state=0,
    ).fit(table, answers)
    trees = [stage[0].tree_ for stage in boosted.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])

    def children(side: str) -> Array:
        own = [np.where(getattr(t, side) < 0, np.arange(t.node_count), getattr(t, side)) for t in trees]
        return np.concatenate([nodes + root for nodes, root in zip(own, roots, strict=True)])

    return Forest(
        roots,
        np.concatenate([tree.feature.clip(0) for tree in trees]),
        np.concatenate([tree.threshold for tree in trees]),
        children("children_left"),
        children("children_right"),
        np.concatenate([tree.value[:, 0, 0] for tree in trees]) * boosted.learning_rate,
    )
