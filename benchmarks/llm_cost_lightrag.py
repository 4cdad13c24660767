"""LightRAG's side of llm_cost.py, which runs it with a Python that has lightrag-hku and openai.

    python llm_cost_lightrag.py TEXTS STORAGE BASE_URL CONCURRENCY

It prints one JSON line that says what was stored.
"""

from __future__ import annotations

import asyncio
import json
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from lightrag import LightRAG
from lightrag.llm.openai import openai_complete_if_cache
from lightrag.utils import EmbeddingFunc, Tokenizer

DIMENSIONS = 8


class FourCharacters:
    """Stands in for tiktoken, which needs a download. A token is four characters, packed into one integer."""

    def encode(self, content: str) -> list[int]:
        data = content.encode("utf-32-le")
        return [int.from_bytes(data[at : at + 16], "little") for at in range(0, len(data), 16)]

    def decode(self, tokens: list[int]) -> str:
        return b"".join(token.to_bytes(16, "little") for token in tokens).decode("utf-32-le").rstrip("\0")


async def insert(texts: Path, storage: str, base_url: str, concurrency: int) -> dict[str, Any]:
    embeddings = 0

    async def embed(batch: list[str]) -> np.ndarray:
        nonlocal embeddings
        embeddings += 1
        return np.ones((len(batch), DIMENSIONS), np.float32)

    rag = LightRAG(
        working_dir=storage,
        llm_model_func=partial(openai_complete_if_cache, "scripted", base_url=base_url, api_key="none"),
        llm_model_max_async=concurrency,
        max_parallel_insert=concurrency,
        embedding_func=EmbeddingFunc(embedding_dim=DIMENSIONS, func=embed),
        tokenizer=Tokenizer("four-characters", FourCharacters()),
    )
    await rag.initialize_storages()
    files = sorted(texts.iterdir())
    await rag.ainsert([file.read_text("utf-8") for file in files], file_paths=[file.name for file in files])
    statuses = await rag.get_processing_status()
    await rag.finalize_storages()
    return {
        "version": version("lightrag-hku"),
        "done": statuses.get("processed", 0),
        "passages": len(json.loads(Path(storage, "kv_store_text_chunks.json").read_bytes())),
        "relations": len(await rag.chunk_entity_relation_graph.get_all_edges()),
        "embeddings": embeddings,
    }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(insert(Path(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4])))))
