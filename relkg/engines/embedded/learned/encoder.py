"""The encoder in use: from a sentence to the pairs of names that it may relate."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from relkg.engines.embedded.learned.layout import FLAGS, lay_out
from relkg.engines.embedded.units import Span

NETWORK_FILE, TOKENIZER_FILE = "encoder.onnx", "tokenizer.json"
FAINT = 0.01
"""A pair that is less likely than this to be related is not reported."""

Array = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Name:
    span: Span
    head: Span
    concept: float
    """The chance that it takes part in any relation."""
    extent: float
    """The chance that it begins and ends just there."""


@dataclass(frozen=True, slots=True)
class Pair:
    subject: Name
    object: Name
    types: dict[str, float]
    """The chance of each type. What is missing from 1 is the chance of no relation."""
    flags: dict[str, float]


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Passages are spread over processes instead.
        options.enable_mem_pattern = False  # It would be planned again for each length of sentence.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(folder / NETWORK_FILE, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self.types: list[str] = json.loads(self._session.get_modelmeta().custom_metadata_map["types"])

    def read(self, text: str, pieces: Sequence[Span]) -> list[Pair]:
        """The pairs in these stretches of the text, read as one sentence.

        Sentences go through alone, because in int8 those of one batch would sway each other's result.
        """
        layout = lay_out(" ".join(re.sub(r"\s", " ", text[start:end]) for start, end in pieces), self._tokenizer)
        if len(layout.heads) < 2:
            return []
        inputs = {name: np.array([row], np.int64) for name, row in layout.inputs().items()}
        types, flags, concepts, starts, ends = (scores[0] for scores in self._session.run(None, inputs))
        types = _softmax(types)
        places = [at for start, end in pieces for at in range(start, end + 1)]
        words = [(places[start], places[end]) for start, end in layout.words]
        names = _names(words, layout.heads, _sigmoid(concepts), _softmax(starts), _softmax(ends))
        return [
            Pair(
                names[subject],
                names[target],
                dict(zip(self.types, types[subject, target, 1:].tolist(), strict=True)),
                dict(zip(FLAGS, _sigmoid(flags[subject, target]).tolist(), strict=True)),
            )
            for subject, target in np.argwhere(types[..., 0] < 1 - FAINT)
            if subject != target
        ]


def _names(words: list[Span], heads: list[int], concepts: Array, starts: Array, ends: Array) -> list[Name]:
    return [
        Name(
            (words[start.argmax()][0], words[end.argmax()][1]),
            words[head],
            float(concept),
            float(start.max() * end.max()),
        )
        for head, concept, start, end in zip(heads, concepts, starts, ends, strict=True)
    ]


def _softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def _sigmoid(logits: Array) -> Array:
    return 1 / (1 + np.exp(-logits))
