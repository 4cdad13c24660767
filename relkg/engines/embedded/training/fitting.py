"""The training loop: seeded, and resumable from its last checkpoint."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, count, islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from relkg.engines.embedded.training.examples import UNKNOWN, Example, one_pass
from relkg.engines.embedded.training.network import Network
from relkg.engines.embedded.training.recipe import Recipe

TRANSFORMER_RATE, HEAD_RATE = 8e-5, 1.5e-3
WARM_UP = 0.04
HOLD = 0.3
"""The learning rate stays at its height for this share of the run, and then falls to nothing."""
FINISH = 0.76
"""From this share of the run on, only the finishing examples are shown, with all that state nothing."""
THINNING = 3
CHECKPOINT_SECONDS = 240
PRETRAINED_SHARE = 0.25
"""At the end the transformer goes this far back to its pretrained weights, which suits text unlike the labelled."""


@dataclass
class Progress:
    steps: int = 0
    finishing_steps: int = 0
    sentences: int = 0
    seconds: float = 0.0


def fit(
    network: Network,
    examples: Sequence[Example],
    finishing: Sequence[Example],
    recipe: Recipe,
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    """Trains the network in place, going on from the checkpoint if there is one."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    pretrained = [weight.detach().clone() for weight in network.transformer.parameters()]
    network.to(device).train()
    optimizer = _optimizer(network)
    progress = Progress()
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        progress = Progress(**saved["progress"])
        report(f"Going on from step {progress.steps:,}.")
    early = _batches(examples, recipe.seed, THINNING, progress.steps - progress.finishing_steps)
    late = _batches(finishing, recipe.seed, 1, progress.finishing_steps)
    steps = recipe.epochs * len(one_pass(examples, recipe.seed, 0))
    began, saved_at, losses = time.monotonic() - progress.seconds, progress.seconds, []

    def share_done() -> float:
        return max(progress.steps / steps, progress.seconds / 60 / recipe.minutes if recipe.minutes else 0)

    while (done := share_done()) < 1:
        torch.manual_seed(recipe.seed * 1_000_003 + progress.steps)
        batch = next(late if done >= FINISH else early)
        height = min((done + 1 / steps) / WARM_UP, 1, (1 - done) / (1 - HOLD))
        for group, rate in zip(optimizer.param_groups, (TRANSFORMER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * height
        loss = _loss(network, batch, device)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        progress.steps += 1
        progress.finishing_steps += done >= FINISH
        progress.sentences += len(batch)
        progress.seconds = time.monotonic() - began
        if progress.seconds - saved_at >= CHECKPOINT_SECONDS or share_done() >= 1:
            _save(checkpoint, network, optimizer, progress)
            mean = sum(losses) / len(losses)
            report(f"{done:4.0%}: {progress.sentences:,} sentences in {progress.seconds / 60:.0f} min, loss {mean:.2f}")
            saved_at, losses = progress.seconds, []
    network.cpu().eval()
    for weight, original in zip(network.transformer.parameters(), pretrained, strict=True):
        weight.data.lerp_(original, PRETRAINED_SHARE)


def _optimizer(network: Network) -> torch.optim.Optimizer:
    pretrained = [weight for weight in network.transformer.parameters() if weight.requires_grad]
    new = [weight for name, weight in network.named_parameters() if not name.startswith("transformer.")]
    return torch.optim.AdamW([{"params": pretrained}, {"params": new}], betas=(0.9, 0.99), fused=True)


def _batches(examples: Sequence[Example], seed: int, thinning: int, skipped: int) -> Iterator[list[Example]]:
    passes = (one_pass(examples, seed, number, thinning=thinning) for number in count())
    return islice(chain.from_iterable(passes), skipped, None)


def _save(checkpoint: Path, network: Network, optimizer: torch.optim.Optimizer, progress: Progress) -> None:
    """A crash while writing leaves the last checkpoint whole."""
    state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "progress": asdict(progress)}
    partial = checkpoint.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(checkpoint)


def _loss(network: Network, batch: Sequence[Example], device: torch.device) -> Tensor:
    """Summed over the batch, and scaled to about one sentence."""
    columns = zip(*(example.layout.inputs().values() for example in batch), strict=True)
    inputs = [pad_sequence([torch.tensor(row) for row in rows], True, -1).to(device) for rows in columns]
    scores = network(*inputs)
    is_head = inputs[-1] >= 0
    classes = torch.where(is_head[:, :, None] & is_head[:, None], 0, UNKNOWN)
    concepts = torch.zeros_like(scores.concepts)
    for at, example in enumerate(batch):
        for (subject, target), kind in example.classes.items():
            classes[at, subject, target] = kind
    loss = cross_entropy(scores.types.flatten(0, 2), classes.flatten(), ignore_index=UNKNOWN, reduction="sum")
    if names := [(at, *name) for at, example in enumerate(batch) for name in example.names]:
        rows, firsts, lasts, heads = torch.tensor(names, device=device).T
        concepts[rows, heads] = 1
        for pointer, words in ((scores.starts, firsts), (scores.ends, lasts)):
            loss = loss + 0.3 * cross_entropy(pointer[rows, heads], words, reduction="sum")
        cells = [(at, *cell, *flags) for at, example in enumerate(batch) for cell, flags in example.flags.items()]
        table = torch.tensor(cells, device=device)
        flags = scores.flags[table[:, 0], table[:, 1], table[:, 2]]
        loss = loss + 0.4 * binary_cross_entropy_with_logits(flags, table[:, 3:].float(), reduction="sum")
    loss = loss + 0.5 * binary_cross_entropy_with_logits(scores.concepts[is_head], concepts[is_head], reduction="sum")
    return loss / 16
