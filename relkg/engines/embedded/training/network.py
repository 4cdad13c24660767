"""The network: a pretrained transformer, a table of word pairs, and two pointers to the ends of each name."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from transformers import AutoConfig, AutoModel

from relkg.engines.embedded.learned.layout import FLAGS, LONGEST_REACH, SHAPES

WORD_WIDTH = 256
PAIR_WIDTH = 128
FARTHEST = 24
"""Greater distances between words count as this one."""
IMPOSSIBLE = -1e4
MASKED = 0.04
"""The share of pieces hidden in training, so that sentences are not learned by heart. Dropout would cost far more."""


class Scores(NamedTuple):
    """Logits. A pair is indexed by sentence, subject head and object head; a name by sentence and head."""

    types: Tensor
    """For each pair: no relation, then each type."""
    flags: Tensor
    concepts: Tensor
    """Whether the head's name takes part in any relation."""
    starts: Tensor
    ends: Tensor
    """For each head and word, whether the name ends there."""


class Network(nn.Module):
    def __init__(self, base: str, layers: int, types: int, mask_piece: int) -> None:
        super().__init__()
        self.mask_piece = mask_piece
        config = AutoConfig.from_pretrained(base)
        config.num_hidden_layers = min(layers, config.num_hidden_layers)
        config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.0
        self.transformer = AutoModel.from_pretrained(
            base, config=config, add_pooling_layer=False, use_safetensors=True, attn_implementation="eager"
        )
        # The lowest parts hold what all English shares. Leaving them as they are saves a fifth of the work.
        self.transformer.embeddings.requires_grad_(False)
        self.transformer.encoder.layer[0].requires_grad_(False)
        self.shape = nn.Embedding(SHAPES, 32)
        self.word = nn.Linear(2 * config.hidden_size + 32, WORD_WIDTH)
        self.context = nn.LSTM(WORD_WIDTH, WORD_WIDTH // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.15)
        self.pairs = PairTable(types + 1 + len(FLAGS))
        self.concept = nn.Linear(WORD_WIDTH, 1)
        self.start, self.end = Pointer(-1), Pointer(1)

    def forward(
        self, pieces: Tensor, first_pieces: Tensor, last_pieces: Tensor, shapes: Tensor, heads: Tensor
    ) -> Scores:
        """Every argument is padded with -1."""
        padding = self.transformer.config.pad_token_id
        mask = (pieces < 0)[:, None, None].float() * IMPOSSIBLE
        if self.training:
            pieces = pieces.masked_fill((torch.rand_like(pieces.float()) < MASKED) & (pieces >= 0), self.mask_piece)
        states = self.transformer.embeddings(input_ids=pieces.masked_fill(pieces < 0, padding))
        with torch.autocast(pieces.device.type, torch.bfloat16, enabled=self.training and _has_bfloat16(pieces.device)):
            states = self.transformer.encoder(states, attention_mask=mask).last_hidden_state
        is_word = first_pieces >= 0
        parts = [_pick(states, first_pieces), _pick(states, last_pieces), self.shape(shapes.clamp(min=0))]
        words = gelu(self.word(torch.cat(parts, -1))) * is_word[..., None]
        words = self.dropout(words + self.context(words)[0])
        table = self.pairs(words, heads)
        return Scores(
            table[..., : -len(FLAGS)],
            table[..., -len(FLAGS) :],
            self.concept(_pick(words, heads))[..., 0],
            self.start(words, heads, is_word),
            self.end(words, heads, is_word),
        )


class PairTable(nn.Module):
    """Scores each ordered pair of heads by its two words, the words between them, and the pairs that compete."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.roles = nn.Linear(WORD_WIDTH, 4 * PAIR_WIDTH)
        self.salience = nn.Linear(WORD_WIDTH, 4)
        self.between = nn.Linear(WORD_WIDTH, PAIR_WIDTH)
        self.distance = nn.Embedding(2 * FARTHEST + 1, PAIR_WIDTH)
        self.mix = nn.Sequential(nn.LayerNorm(PAIR_WIDTH), nn.GELU(), nn.Linear(PAIR_WIDTH, PAIR_WIDTH))
        self.same_subject, self.same_object = nn.Linear(PAIR_WIDTH, PAIR_WIDTH), nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.output = nn.Linear(PAIR_WIDTH, outputs)
        with torch.no_grad():
            self.distance.weight *= 0.3
            self.output.bias[0] = 6.5
            self.output.bias[-len(FLAGS) :] = -2.5

    def forward(self, words: Tensor, heads: Tensor) -> Tensor:
        subject, target, left, right = self.roles(_pick(words, heads)).chunk(4, -1)
        distances = (heads[:, None] - heads[:, :, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        table = subject[:, :, None] + target[:, None] + left[:, :, None] * right[:, None]
        table = self.mix(table + self.distance(distances) + self._between(words, heads))
        absent = (heads < 0).float() * IMPOSSIBLE
        rows = self.same_subject((table + absent[:, None, :, None]).amax(2))
        columns = self.same_object((table + absent[:, :, None, None]).amax(1))
        return self.output(gelu(table + 0.5 * (rows[:, :, None] + columns[:, None])))

    def _between(self, words: Tensor, heads: Tensor) -> Tensor:
        """A weighted mean of the words from one head to the other, as a difference of running sums."""
        weights = self.salience(words).clamp(-6, 6).exp().repeat(1, 1, PAIR_WIDTH // 4)
        sums, totals = (_pick(values.cumsum(1), heads) for values in (weights * self.between(words), weights))
        return (sums[:, None] - sums[:, :, None]) / ((totals[:, None] - totals[:, :, None]).abs() + 1)


class Pointer(nn.Module):
    """Points from each head to one end of its name, which lies in the given direction."""

    def __init__(self, direction: int) -> None:
        super().__init__()
        self.direction = direction
        self.query, self.key = nn.Linear(WORD_WIDTH, 64), nn.Linear(WORD_WIDTH, 64)
        self.reach = nn.Parameter(-torch.arange(LONGEST_REACH + 1.0))

    def forward(self, words: Tensor, heads: Tensor, is_word: Tensor) -> Tensor:
        positions = is_word.long().cumsum(1) - 1
        steps = (positions[:, None] - heads[:, :, None]) * self.direction
        scores = self.query(_pick(words, heads)) @ self.key(words).transpose(1, 2) / 8
        scores = scores + self.reach[steps.clamp(0, LONGEST_REACH)]
        return scores.masked_fill((steps < 0) | (steps > LONGEST_REACH) | ~is_word[:, None], IMPOSSIBLE)


def _pick(rows: Tensor, positions: Tensor) -> Tensor:
    return rows.gather(1, positions.clamp(min=0)[..., None].expand(-1, -1, rows.size(-1)))


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
