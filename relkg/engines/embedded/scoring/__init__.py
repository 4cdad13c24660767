"""The learned part of the engine: mined paths add candidates, and a small model gives each its likelihood."""
