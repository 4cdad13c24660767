"""The usual addresses of the servers that people run or rent."""

from __future__ import annotations

from typing import NamedTuple

from relkg.engines.llm.keys import OPENAI


class Preset(NamedTuple):
    address: str
    concurrency: int
    advice: str


PRESETS = {
    "OpenAI": Preset(OPENAI, 8, "It needs a key."),
    "Azure OpenAI": Preset(
        "https://RESOURCE.openai.azure.com/openai/v1",
        8,
        "Put your resource's name in place of RESOURCE. It needs a key, and the model is your deployment's name.",
    ),
    "Ollama": Preset(
        "http://localhost:11434/v1", 1, "Start it with OLLAMA_CONTEXT_LENGTH=16384, as its default context is short."
    ),
    "llama.cpp": Preset(
        "http://localhost:8080/v1",
        1,
        "Give each slot 8,000 tokens or more, and make as many calls at once as it has slots.",
    ),
    "vLLM": Preset("http://localhost:8000/v1", 8, "It needs a key only if it was started with one."),
    "OpenRouter": Preset("https://openrouter.ai/api/v1", 8, "It needs a key."),
}


def preset_of(url: str) -> str | None:
    """The name of the preset that an address comes from."""
    if ".openai.azure.com/" in url:
        return "Azure OpenAI"
    return next((name for name, preset in PRESETS.items() if preset.address == (url or OPENAI)), None)
