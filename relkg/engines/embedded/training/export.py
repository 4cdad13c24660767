"""From a trained network to the files that the engine loads: int8 ONNX, and a tokenizer with fewer pieces."""

from __future__ import annotations

import json
import logging
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from relkg.engines.embedded.learned.encoder import NETWORK_FILE, TOKENIZER_FILE
from relkg.engines.embedded.learned.layout import lay_out
from relkg.engines.embedded.training.network import Network, Scores

COMMON_MERGES = 4_000
"""The tokenizer's commonest pieces are kept, whether or not training met them."""
MOST_MET = 11_000
"""Of the pieces that training met, so many of the commonest are kept."""


class ByteEmbedding(nn.Module):
    """Rows of an embedding in a byte for each number, each row on its own scale."""

    scales: Tensor
    rows: Tensor

    def __init__(self, weights: Tensor) -> None:
        super().__init__()
        self.register_buffer("scales", weights.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127)
        self.register_buffer("rows", (weights / self.scales).round().to(torch.int8))

    def forward(self, pieces: Tensor) -> Tensor:
        return nn.functional.embedding(pieces, self.rows).float() * nn.functional.embedding(pieces, self.scales)


def export(network: Network, tokenizer: Tokenizer, met: Iterable[int], types: Sequence[str], folder: Path) -> None:
    """`met` has the pieces of the training sentences. The network is of no further use afterwards."""
    tokenizer, kept = _pruned(tokenizer, {piece for piece, _ in Counter(met).most_common(MOST_MET)})
    (folder / TOKENIZER_FILE).write_text(tokenizer.to_str(), encoding="utf-8")
    embeddings = network.transformer.embeddings
    embeddings.word_embeddings = ByteEmbedding(embeddings.word_embeddings.weight.detach()[kept])
    inputs = lay_out("The ledger service needs a message broker.", tokenizer).inputs()
    with TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer warns of batches, which the engine does not use.
        whole = Path(scratch, NETWORK_FILE)
        torch.onnx.export(
            network.eval(),
            tuple(torch.tensor([row]) for row in inputs.values()),
            whole,
            dynamo=False,
            input_names=list(inputs),
            output_names=list(Scores._fields),
            dynamic_axes={name: {1: f"{name}_length"} for name in inputs},
        )
        model = onnx.load(whole)
        onnx.helper.set_model_props(model, {"types": json.dumps(list(types))})
        logging.getLogger().addFilter(_is_no_advice)
        # Seven bits, because processors without VNNI overflow on eight.
        quantize_dynamic(
            model, folder / NETWORK_FILE, op_types_to_quantize=["MatMul", "LSTM"], per_channel=True, reduce_range=True
        )


def _is_no_advice(record: logging.LogRecord) -> bool:
    """The quantiser tells its user to prepare the model, which this one does not need."""
    return "pre-processing" not in record.getMessage()


def _pruned(tokenizer: Tokenizer, met: set[int]) -> tuple[Tokenizer, list[int]]:
    """A byte-pair tokenizer that keeps the given pieces, and the old id of each of its pieces.

    It spells other words in shorter pieces. Any other kind of tokenizer is left whole.
    """
    stored = json.loads(tokenizer.to_str())
    model = stored["model"]
    if model["type"] != "BPE":
        return tokenizer, list(range(tokenizer.get_vocab_size()))
    made = {left + right for left, right in model["merges"]}
    wanted = {piece for piece, at in model["vocab"].items() if at in met or piece not in made}
    wanted.update(left + right for left, right in model["merges"][:COMMON_MERGES])
    for left, right in reversed(model["merges"]):
        if left + right in wanted:
            wanted.update((left, right))
    pieces = sorted(wanted, key=model["vocab"].get)
    kept = [model["vocab"][piece] for piece in pieces]
    model["vocab"] = {piece: at for at, piece in enumerate(pieces)}
    model["merges"] = [merge for merge in model["merges"] if wanted.issuperset((*merge, "".join(merge)))]
    for added in stored["added_tokens"]:
        added["id"] = model["vocab"][added["content"]]
    return Tokenizer.from_str(json.dumps(stored)), kept
