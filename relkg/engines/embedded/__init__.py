"""Extraction with a dependency parser and the schema's cues: no API key, no network after the first run."""
