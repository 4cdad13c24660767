"""The learned weights as plain arrays: using them, and reading and writing their file."""

from __future__ import annotations

import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from relkg.errors import RelkgError

Array = NDArray[Any]

FILE = "scorer.npz"
FORMAT = 2
"""Raise it when a feature changes its meaning, so that older files are refused."""


@dataclass(frozen=True)
class Linear:
    """A weight for each named feature, and for each place of a vector that follows them."""

    keys: Array
    weights: Array
    bias: Array

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys.tolist())}

    def scores(self, examples: Sequence[Sequence[str]], vectors: Array | None = None) -> Array:
        """Log odds: a row for each example, and a column for each class."""
        rows, found = self._rows, np.empty((len(examples), len(self.bias)), np.float32)
        for at, keys in enumerate(examples):
            found[at] = self.weights[[rows[key] for key in keys if key in rows]].sum(axis=0)
        if vectors is not None:
            found += np.einsum("ij,jk->ik", vectors, self.weights[len(rows) :])
        return found + self.bias


@dataclass(frozen=True)
class Forest:
    """Boosted trees, their nodes in one list. A leaf is its own child."""

    roots: Array
    column: Array
    limit: Array
    below: Array
    above: Array
    value: Array

    def scores(self, table: Array) -> Array:
        """Log odds for each row."""
        rows = np.arange(len(table))[:, None]
        nodes = np.tile(self.roots, (len(table), 1))
        while True:
            low = table[rows, self.column[nodes]] <= self.limit[nodes]
            onward = np.where(low, self.below[nodes], self.above[nodes])
            if (onward == nodes).all():
                return self.value[nodes].sum(axis=1)
            nodes = onward


@dataclass(frozen=True)
class Paths:
    """What the path between two noun phrases says. The first class is "no relation"."""

    linear: Linear
    classes: Array
    """Each a relation type, behind "<" if the later phrase is the subject and ">" if the earlier is."""

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.classes.tolist())}

    def knows(self, kind: str) -> bool:
        return f">{kind}" in self.columns or f"<{kind}" in self.columns

    def chances(self, examples: Sequence[Sequence[str]]) -> Array:
        odds = np.exp(self.linear.scores(examples))
        return odds / odds.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Judge:
    """Boosted trees and a logistic regression on one table. Their mean does better than either."""

    forest: Forest
    slopes: Array
    intercept: Array

    def scores(self, table: Array) -> Array:
        return (self.forest.scores(table) + (table * self.slopes).sum(axis=1) + self.intercept) / 2


@dataclass(frozen=True)
class Model:
    paths: Paths
    names: Linear
    """Whether a name is a concept."""
    wording: Linear
    """Whether a candidate is right, by its words alone."""
    judge: Judge
    """Whether a candidate is right, by the three above, by its form and by its rivals."""


_PARTS = {"Linear": Linear, "Forest": Forest, "Paths": Paths, "Judge": Judge}


def chance(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds))


def save(model: Model, path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, format=FORMAT, **_flat(model, ""))


def _flat(part: Any, prefix: str) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for field in fields(part):
        value, name = getattr(part, field.name), prefix + field.name
        if field.type in _PARTS:
            arrays |= _flat(value, f"{name}.")
        elif value.dtype.kind == "U":  # As one text, since an array pads each string to the longest.
            arrays[name] = np.frombuffer("\n".join(value.tolist()).encode(), np.uint8)
        else:
            arrays[name] = value.astype(np.float16) if field.name == "weights" else value
    return arrays


def _built(kind: Any, arrays: Any, prefix: str) -> Any:
    def part(name: str, annotation: str) -> Any:
        if annotation in _PARTS:
            return _built(_PARTS[annotation], arrays, f"{name}.")
        value = arrays[name]
        if value.dtype == np.uint8:
            return np.array(value.tobytes().decode().split("\n"), object)
        return value.astype(np.float32) if value.dtype == np.float16 else value

    return kind(*(part(prefix + field.name, str(field.type)) for field in fields(kind)))


@cache
def load(path: Path) -> Model:
    try:
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"] != FORMAT:
                raise ValueError("another format")
            return _built(Model, arrays, "")
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile, zlib.error) as error:
        raise RelkgError(
            f"{path} is no scorer that this version of relkg can read; remove it, or make it again with `relkg train`."
        ) from error


def current() -> Model:
    """The model in RELKG_MODELS if there is one, and else the one that ships."""
    folder = os.environ.get("RELKG_MODELS")
    own = Path(folder).expanduser() / FILE if folder else None
    return load(own if own and own.is_file() else Path(__file__).with_name(FILE))
