"""The engine that asks an OpenAI-compatible model."""
